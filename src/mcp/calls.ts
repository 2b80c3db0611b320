import { isRecord } from '../util/json.ts';
import type { McpSession } from './session.ts';
import type { McpReply } from './wire.ts';

/** A tool as the server listed it. Only the name is certain; `toolFaults` says what is wrong with the rest. */
export interface McpTool {
  name: string;
  description?: string;
  inputSchema: Record<string, unknown>;
  outputSchema?: Record<string, unknown>;
  annotations?: { readOnlyHint?: boolean; destructiveHint?: boolean; [other: string]: unknown };
}

export function namedTools(items: unknown[]): McpTool[] {
  return items.filter((item): item is McpTool => isRecord(item) && typeof item.name === 'string');
}

export interface ToolCall {
  tool: string;
  args: Record<string, unknown>;
}

export function callTool(
  session: McpSession,
  { tool, args }: ToolCall,
  tools: McpTool[],
  timeoutMs?: number,
): Promise<McpReply> {
  const inputSchema = tools.find(({ name }) => name === tool)?.inputSchema;
  return session.request('tools/call', { name: tool, arguments: args }, { inputSchema, timeoutMs });
}
