/** Grok names only the servers to its model, which finds their tools by a search. */
import { setTimeout as pause } from 'node:timers/promises';
import { promptText } from '../../src/agents/listing.ts';
import { LabError } from '../../src/contract/errors.ts';
import { type ModelRequest, type OfferedTool, offered, records } from '../../src/model/dialect.ts';
import type { Talk } from '../../src/model/script.ts';
import { asRecord, parseJson } from '../../src/util/json.ts';

const MOST_RESULTS = 255;
/** Together they outlast the 30 seconds after which Grok gives up on a server. */
const PAUSES_MS = [500, 1000, 2000, 4000, 8000, 8000, 12_000];

function serversIn(request: ModelRequest): string[] {
  const text = promptText(request);
  const connecting = text.match(/^MCP servers? currently connecting.*\n(- .+\n)+/gm)?.join('') ?? '';
  const names = [text.match(/(?<=^- )\S+(?= \(\d+ tools?\))/gm), connecting.match(/(?<=^- )\S+/gm)];
  return [...new Set(names.flatMap((it) => it ?? []))];
}

async function search(talk: Talk, queries: string[]) {
  const calls = queries.map((query) => ({ name: 'search_tool', args: { query, limit: MOST_RESULTS } }));
  const { results } = await talk.call(calls);
  // Grok may add a reminder to the JSON.
  const answers = results.map((it) => asRecord(parseJson(it?.text.match(/^\{$.*?^\}/ms)?.[0] ?? '')));
  const found = answers.flatMap((it) => records(it.results)).flatMap(({ tools }) => records(tools));
  return {
    tools: [
      ...new Map(found.map((it) => [it.tool_name, offered({ ...it, name: it.tool_name }, it.input_schema)])).values(),
    ],
    total: Math.max(0, ...answers.map(({ total_hidden_tools }) => Number(total_hidden_tools ?? 0))),
    isConnecting: answers.some(({ status }) => status === 'partial'),
  };
}

export async function discover(talk: Talk): Promise<OfferedTool[]> {
  let found = await search(talk, serversIn(talk.last));
  for (const ms of PAUSES_MS) {
    if (!found.isConnecting) break;
    await pause(ms);
    found = await search(talk, serversIn(talk.last));
  }
  // The others would be taken for lost, although a model that knows what it wants can find them.
  if (found.tools.length < found.total)
    throw new LabError(`Grok has ${found.total} tools, and the lab's searches found only ${found.tools.length}.`);
  return found.tools;
}
