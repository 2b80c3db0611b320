/** The stream of `itmux run`. Its readers refuse any other type or field, so none may be added. */

import * as z from 'zod';
import { inert } from '../../util/printable.ts';

export const PHASES = ['provision', 'launch', 'submit', 'await', 'capture'] as const;
export type Phase = (typeof PHASES)[number];

const tokens = z.int().nonnegative();
const outcomeSchema = z.strictObject({ success: z.boolean(), summary: z.string() });
export type ExecOutcome = z.infer<typeof outcomeSchema>;

export const resultSchema = z.strictObject({
  result: outcomeSchema,
  session_log: z.string(),
  output_artifacts: z.array(z.string()).default([]),
  observability: z.strictObject({ name: z.string(), data: z.unknown() }).nullish(),
});
export type ExecResult = z.infer<typeof resultSchema>;

const envelope = { run_id: z.string(), seq: z.int().nonnegative(), ts: z.string() };
const event = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.strictObject({ ...envelope, type: z.literal(type), ...shape });

export const execEventSchema = z.discriminatedUnion('type', [
  event('tool_start', { tool_name: z.string(), tool_input: z.unknown().optional() }),
  event('tool_end', {
    tool_name: z.string(),
    success: z.boolean().default(false),
    output_summary: z.string().nullish(),
  }),
  event('token_usage', { input_tokens: tokens, output_tokens: tokens, cost_usd: z.number().nullish() }),
  event('session_end', { outcome: outcomeSchema }),
  event('result', { result: resultSchema }),
]);
export type ExecEvent = z.infer<typeof execEventSchema>;

type Bare<Event> = Event extends unknown ? Omit<Event, keyof typeof envelope> : never;
export type Emit = (event: Bare<ExecEvent>) => void;

/** Numbers and stamps events. Time is taken from a monotonic clock, so stamps never go backwards. */
export function stamper(runId: string, write: (event: ExecEvent) => void): Emit {
  let seq = 0;
  return (event) => {
    const ts = new Date(performance.timeOrigin + performance.now()).toISOString().replace(/\.\d+Z$/, 'Z');
    write({ run_id: runId, seq: seq++, ts, ...event });
  };
}

/** Mends half a surrogate pair, which cutting a text can leave and which strict JSON parsers refuse. */
export function strictJson(value: unknown, indent?: number): string {
  return inert(JSON.stringify(value, (_, it) => (typeof it === 'string' ? Buffer.from(it).toString() : it), indent));
}
