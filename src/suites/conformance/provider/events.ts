import * as z from 'zod';
import type { Notice } from '../session.ts';

/** What a provider streams, in the shape of the JSON report's `notification_log`. */
export type AgentEvent = { session_id: string } & (
  | { kind: 'output'; text: string; is_final: boolean }
  | { kind: 'thinking'; text: string }
  | { kind: 'toolCall'; name: string; arguments: unknown; server?: string }
  | { kind: 'toolResult'; name: string; output: unknown; success: boolean }
  | { kind: 'error'; message: string; recoverable: boolean }
);

export const runResultSchema = z.looseObject({
  session_id: z.string(),
  exit_code: z.int(),
  output: z.string(),
  duration_ms: z.int(),
  backend: z.string(),
});
export type AgentResult = z.infer<typeof runResultSchema>;

const text = (value: unknown) => (typeof value === 'string' ? value : '');

/** Undefined for a notification that is not one of a provider's five. */
export function agentEvent({ method, params }: Notice): AgentEvent | undefined {
  const session_id = text(params.session_id);
  const name = text(params.name);
  switch (method) {
    case 'agent/output':
      return { kind: 'output', session_id, text: text(params.text), is_final: params.final === true };
    case 'agent/thinking':
      return { kind: 'thinking', session_id, text: text(params.text) };
    case 'agent/toolCall': {
      const server = text(params.server);
      return { kind: 'toolCall', session_id, name, arguments: params.arguments ?? null, ...(server && { server }) };
    }
    case 'agent/toolResult':
      return { kind: 'toolResult', session_id, name, output: params.output ?? null, success: params.success !== false };
    case 'agent/error':
      return { kind: 'error', session_id, message: text(params.message), recoverable: params.recoverable === true };
    default:
      return undefined;
  }
}

export function eventsOf<Kind extends AgentEvent['kind']>(events: AgentEvent[], kind: Kind) {
  return events.filter((event): event is Extract<AgentEvent, { kind: Kind }> => event.kind === kind);
}
