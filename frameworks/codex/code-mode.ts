/** In code mode, Codex's default, the model has one tool that runs JavaScript, and calls all others from there. */

import type { InstalledServer } from '../../src/agents/driver.ts';
import { promptText } from '../../src/agents/listing.ts';
import type { Call, ModelRequest, OfferedTool } from '../../src/model/dialect.ts';
import { records } from '../../src/model/dialect.ts';
import type { Talk } from '../../src/model/script.ts';
import { asRecord, parseJson } from '../../src/util/json.ts';

const OUTPUT_TOKENS = 200_000;
/** Whatever a script asks for, Codex cuts its output at about 40 KB. */
const PAGE_BYTES = 30_000;
/** Tells a tool's result from a command that prints JSON. */
const RESULT = '= ';
const WAIT_MS = 30_000;
/** A command gets about two minutes, as in other agents. */
const COMMAND_WAITS = 4;

function inExec(request: ModelRequest, name: string, args: Call['args']): Call | undefined {
  const exec = request.tools.find((tool) => tool.name === 'exec');
  return exec && { name, namespace: exec.namespace, args };
}

function script(request: ModelRequest, source: string): Call | undefined {
  return inExec(request, 'exec', `// @exec: {"max_output_tokens": ${OUTPUT_TOKENS}}\n${source}`);
}

/** A script that takes over 30 s is handed back unfinished. */
export function waitFor(result: string, request: ModelRequest): Call | undefined {
  const id = /^Script running with cell ID (\w+)/.exec(result)?.[1];
  return id ? inExec(request, 'wait', { cell_id: id, yield_time_ms: WAIT_MS, max_tokens: OUTPUT_TOKENS }) : undefined;
}

/** A script's output stands under a heading, and a tool's result is printed there as JSON. */
export function unwrap(result: string): { text: string; isError: boolean } {
  const [heading = '', status] = /^Script (completed|failed)\nWall time .*\nOutput:\n\n?/.exec(result) ?? [];
  const text = result.slice(heading.length);
  // Its own notices, as of a sound that it leaves out, come first.
  const [, notices, json = ''] = new RegExp(`^((?:.*omitted.*\n)*)${RESULT}(.*)s*$`).exec(text) ?? [];
  const { content, structuredContent, isError } = asRecord(parseJson(json));
  if (!Array.isArray(content)) return { text, isError: status === 'failed' };
  const blocks = [
    notices || undefined,
    ...records(content).map((block) => (block.type === 'text' ? block.text : block)),
    structuredContent,
  ];
  const texts = blocks.flatMap((block) => (typeof block === 'string' ? block : (JSON.stringify(block) ?? [])));
  return { text: texts.join('\n'), isError: isError === true };
}

/** A command that takes over 10 s is handed back unfinished too. */
export function shell(cmd: string, request: ModelRequest): Call {
  const args = { cmd, login: false };
  const source = `let run = await tools.exec_command(${JSON.stringify(args)}), output = run.output;
for (let waits = 0; run.session_id != null && waits < ${COMMAND_WAITS}; waits++) {
  run = await tools.write_stdin({ session_id: run.session_id, chars: "", yield_time_ms: ${WAIT_MS} });
  output += run.output;
}
text(output)`;
  return script(request, source) ?? { name: 'exec_command', args };
}

export function applyPatch(patch: string, request: ModelRequest): Call {
  const source = `text(await tools.apply_patch(${JSON.stringify(patch)}))`;
  return script(request, source) ?? { name: 'apply_patch', args: patch };
}

export function callTool({ name, namespace }: OfferedTool, args: Record<string, unknown>, request: ModelRequest): Call {
  // The tool's description tells a model to hand on images and sounds in this way.
  const source = `const result = await tools[${JSON.stringify(name)}](${JSON.stringify(args)});
const shown = (block) => { try { ({ image, audio })[block.type](block); return true; } catch { return false; } };
const content = Array.isArray(result?.content) ? result.content : undefined;
text("${RESULT}" + JSON.stringify(content ? { ...result, content: content.filter((block) => !shown(block)) } : result))`;
  return script(request, source) ?? { name, namespace, args };
}

export function readResource({ name: server }: InstalledServer, uri: string, request: ModelRequest): Call {
  const [name, args] = ['read_mcp_resource', { server, uri }];
  return script(request, `text(await tools.${name}(${JSON.stringify(args)}))`) ?? { name, args };
}

/** Prints the number of pages that the list of MCP tools fills, and one of them. */
const listPage = (page: number) => `const found = ALL_TOOLS.filter(({ name }) => name.startsWith("mcp__"));
const all = found.map((tool) => JSON.stringify(tool) + "\\n").join("").replace(/[^\\0-~]/g, (it) => "\\\\u" + it.charCodeAt(0).toString(16).padStart(4, "0"));
text("pages " + Math.ceil(all.length / ${PAGE_BYTES}) + " <<<" + all.slice(${page * PAGE_BYTES}, ${(page + 1) * PAGE_BYTES}) + ">>>")`;

export const namespacesIn = (request: ModelRequest): string[] => promptText(request).match(/\bmcp__\w+/g) ?? [];

/** `queriesIn` says what to search for, outside code mode. */
export async function discover(talk: Talk, queriesIn = namespacesIn): Promise<OfferedTool[]> {
  if (!script(talk.first, '')) return search(talk, queriesIn(talk.first));
  const read = async (pages: number[]) => {
    const { results } = await talk.call(pages.flatMap((page) => script(talk.first, listPage(page)) ?? []));
    return results.map((result) => /pages (\d+) <<<(.*)>>>/s.exec(result?.text ?? '') ?? []);
  };
  const first = await read([0]);
  const rest = await read(Array.from({ length: Number(first[0]?.[1] ?? 0) }, (_, page) => page).slice(1));
  const listing = [...first, ...rest].map(([, , text = '']) => text).join('');
  return (listing.match(/^\{"name":.*\}$/gm) ?? []).map((line) => JSON.parse(line));
}

/** Outside code mode. */
async function search(talk: Talk, queries: string[]): Promise<OfferedTool[]> {
  const canSearch = talk.first.tools.some(({ name }) => name === 'tool_search');
  const searches = [...new Set(canSearch ? queries : [])].map((query) => ({
    name: 'tool_search',
    args: { query, limit: 1000 },
  }));
  const { request } = await talk.call(searches);
  return request.tools.filter(({ name, namespace = name }) => namespace.startsWith('mcp__'));
}
