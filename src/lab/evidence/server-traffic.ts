/** What an agent and an MCP server said to each other, read from a tap on their wire. */
import { type McpTool, namedTools } from '../../mcp/calls.ts';
import { asRecord, isRecord, parseJson } from '../../util/json.ts';

export interface TappedCall {
  tool: string;
  args: unknown;
  /** The server's JSON-RPC response. Undefined if it never gave one. */
  response?: Record<string, unknown> | undefined;
}

export interface ServerTraffic {
  /** As the server listed them to the agent, each name once. */
  tools: McpTool[];
  calls: TappedCall[];
  stderr: string;
}

function messagesIn(stream: string): Record<string, unknown>[] {
  return stream.split('\n').flatMap((line) => [parseJson(line)].flat().filter(isRecord));
}

/** `starts` holds the streams of each process of the server. An agent may start it more than once. */
export function trafficOf(starts: { input: string; output: string; stderr: string }[]): ServerTraffic {
  const tools = new Map<string, McpTool>();
  const calls: TappedCall[] = [];
  for (const { input, output } of starts) {
    const responses = new Map(messagesIn(output).flatMap((it) => ('method' in it ? [] : [[it.id, it] as const])));
    for (const { id, method, params } of messagesIn(input)) {
      const response = responses.get(id);
      const { name, arguments: args = {} } = asRecord(params);
      if (method === 'tools/call') calls.push({ tool: String(name), args, response });
      if (method !== 'tools/list') continue;
      for (const tool of namedTools([asRecord(response?.result).tools].flat())) tools.set(tool.name, tool);
    }
  }
  return { tools: [...tools.values()], calls, stderr: starts.map(({ stderr }) => stderr).join('') };
}
