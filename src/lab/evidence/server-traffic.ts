/** What an agent and an MCP server said to each other, read from a tap on their wire. */

import { type McpTool, namedTools } from '../../mcp/calls.ts';
import { asRecord, isRecord, parseJson } from '../../util/json.ts';
import { unique } from '../../util/lists.ts';

type Message = Record<string, unknown>;

export interface TappedCall {
  tool: string;
  args: unknown;
  /** The server's JSON-RPC response. Undefined if it never gave one. */
  response?: Message | undefined;
  /** How many notices of progress the server sent for it, if any. */
  progress?: number;
}

/** How the agent started the server's process. */
export interface ServerStart {
  cwd: string;
  /** The names of its variables. */
  variables: string[];
  /** What still reads like `${NAME}` in its arguments and variables. */
  placeholders: string[];
}

export interface ServerTraffic {
  /** As the server listed them to the agent, each name once. */
  tools: McpTool[];
  calls: TappedCall[];
  /** The answers to `prompts/get` and `resources/read`, by the prompt's name or the resource's address. */
  fetched?: Record<string, Message | undefined>;
  /** Whether it answered the agent's handshake, and whether it said that its tools had changed. */
  greeted?: boolean;
  listChanged?: boolean;
  start?: ServerStart | undefined;
  stderr: string;
}

/** What went over one process's stdio, or one HTTP request. Messages are lines. */
export interface TappedStreams {
  input: string;
  output: string;
  stderr?: string;
  /** The folder, the arguments, an empty entry and the variables, each ended by NUL. */
  start?: string | undefined;
}

function messagesIn(stream: string): Message[] {
  return stream.split('\n').flatMap((line) => [parseJson(line)].flat().filter(isRecord));
}

function startOf(record: string): ServerStart {
  const [cwd = '', ...rest] = record.split('\0');
  const variables = rest.slice(rest.indexOf('') + 1).flatMap((entry) => /^\w+(?==)/.exec(entry)?.[0] ?? []);
  return { cwd, variables, placeholders: unique(rest.flatMap((entry) => entry.match(/\$\{[\w.:-]+\}/g) ?? [])) };
}

/** An agent may start a server more than once. */
export function trafficOf(all: TappedStreams[]): ServerTraffic {
  const tools = new Map<string, McpTool>();
  const calls: TappedCall[] = [];
  const fetched = new Map<string, Message | undefined>();
  const streams = all.map(({ input, output }) => ({ asked: messagesIn(input), said: messagesIn(output) }));
  const paramsOf = (messages: Message[], method: string) =>
    messages.flatMap((it) => (it.method === `notifications/${method}` ? [asRecord(it.params)] : []));
  let greeted = false;
  for (const { asked, said } of streams) {
    const responses = new Map(said.flatMap((it) => ('method' in it ? [] : [[it.id, it] as const])));
    const tokens = paramsOf(said, 'progress').map(({ progressToken }) => progressToken);
    for (const { id, method, params } of asked) {
      const response = responses.get(id);
      const { name, uri, arguments: args = {}, _meta } = asRecord(params);
      if (method === 'initialize' || method === 'server/discover') greeted ||= isRecord(response?.result);
      if (method === 'prompts/get' || method === 'resources/read') fetched.set(String(name ?? uri), response);
      if (method === 'tools/list')
        for (const tool of namedTools([asRecord(response?.result).tools].flat())) tools.set(tool.name, tool);
      if (method !== 'tools/call') continue;
      const progress = tokens.filter((token) => token === asRecord(_meta).progressToken).length;
      calls.push({
        tool: String(name),
        args,
        response,
        ...(progress > 0 && { progress }),
      });
    }
  }
  // An answer that comes after the agent has given up is no handshake.
  greeted &&= streams.some(({ asked }) => asked.some(({ method }) => method && method !== 'initialize'));
  const record = all.findLast(({ start }) => start)?.start;
  return {
    ...{ tools: [...tools.values()], calls, fetched: Object.fromEntries(fetched), greeted },
    listChanged: streams.some(({ said }) => paramsOf(said, 'tools/list_changed').length > 0),
    start: record ? startOf(record) : undefined,
    stderr: all.map(({ stderr = '' }) => stderr).join(''),
  };
}
