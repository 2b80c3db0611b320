/** By default Pi puts no MCP tool in the request. The model finds and calls them from JavaScript, in the tool `codemode`. */

import type { InstalledServer } from '../../src/agents/driver.ts';
import { promptText } from '../../src/agents/listing.ts';
import { type Call, type ModelRequest, type OfferedTool, records } from '../../src/model/dialect.ts';
import type { Talk } from '../../src/model/script.ts';
import { asRecord, parseJson } from '../../src/util/json.ts';

/** For lists of tools alone. A tool's result is cut where Pi cuts it by default. */
const UNCUT = '// @options: {"max_output_tokens": 4000000}\n';
const HEADING = /^Script (completed|failed)\nWall time .*\nOutput:\n\n?/;
/** What scripts print before a tool's result, and before a resource that is still to be read. */
const [RESULT, UNREAD] = ['= ', 'unread: '];
const PRINTED = new RegExp(`^(?:\\[Image .*\n)*${RESULT}([^\n]*)([^]*)`);

const script = (code: string): Call => ({ name: 'codemode', args: { code } });
const offers = ({ tools }: ModelRequest, name: string) => tools.some((tool) => tool.name === name);
const isOfServer = ({ name }: OfferedTool) => name.startsWith('mcp__');

const listing = (
  servers: string[],
) => `${UNCUT}const servers = await Promise.all(${JSON.stringify(servers)}.map((name) => describeNamespace(name)));
text({ servers, tools: ALL_TOOLS.filter(({ name }) => name.startsWith("mcp__")) })`;

export async function discover(talk: Talk): Promise<OfferedTool[]> {
  const servers = [...new Set(promptText(talk.first).match(/(?<=^- )mcp__\w+/gm))];
  if (!offers(talk.first, 'codemode')) {
    // An author's own entry may ask for its tools to be declared, at once or after a search.
    if (offers(talk.first, 'tool_search') && servers.length > 0)
      await talk.call(servers.map((query) => ({ name: 'tool_search', args: { query, limit: 1000 } })));
    return talk.last.tools.filter(isOfServer);
  }
  // The first script only waits for the servers, since a script knows only the tools that there were at its start.
  await talk.call([script(`for (const name of ${JSON.stringify(servers)}) await describeNamespace(name)`)]);
  const { results } = await talk.call([script(listing(servers))]);
  const declared = talk.last.tools.filter(isOfServer);
  const listed = asRecord(parseJson(/^\{"servers":[^\n]*/m.exec(results[0]?.text ?? '')?.[0] ?? ''));
  const instructionsOf = (name: unknown) =>
    records(listed.servers).find(({ tools }) => Array.isArray(tools) && tools.includes(name))?.instructions;
  const found = records(listed.tools)
    // The model gets a server's instructions when it looks up the server's tools, and not before.
    .map(({ name, description }) => ({
      name: String(name),
      description: [description, instructionsOf(name) ?? []].flat().join('\n\n'),
    }))
    .filter(({ name }) => !declared.some((tool) => tool.name === name));
  return [...declared, ...found];
}

export function callTool({ name, schema }: OfferedTool, args: Record<string, unknown>): Call {
  if (schema !== undefined) return { name, args };
  // The tool's description tells a model to hand on images in this way. It has no such way for sounds.
  return script(`const result = await tools[${JSON.stringify(name)}](${JSON.stringify(args)});
const shown = (block) => { try { image(block); return true; } catch { return false; } };
const content = result.content.filter((block) => block.type !== "image" || !shown(block));
text("${RESULT}" + JSON.stringify({ ...result, content }))`);
}

const reading = (args: string) => `const { contents } = await tools.read_mcp_resource(${args});
const shown = ({ blob, mimeType }) => { try { image({ type: "image", data: blob, mimeType }); return true; } catch { return false; } };
text(contents.filter((it) => !shown(it)).map((it) => it.text ?? JSON.stringify(it)).join("\\n"))`;

/** While the server connects, scripts have no tool for resources. So that script only waits, and `waitFor` reads. */
export function readResource({ name: server }: InstalledServer, uri: string, request: ModelRequest): Call {
  if (!offers(request, 'codemode')) return { name: 'read_mcp_resource', args: { server, uri } };
  const waiting = `await describeNamespace(${JSON.stringify(server)})`;
  return script(`${waiting};\ntext(${JSON.stringify(UNREAD + JSON.stringify({ server, uri }))})`);
}

export function waitFor(result: string): Call | undefined {
  const args = new RegExp(`${HEADING.source}${UNREAD}(\\{"server":.*\\})`).exec(result)?.[2];
  return args ? script(reading(args)) : undefined;
}

/** A script's output stands under a heading, and a tool's result is printed there as JSON. */
export function unwrap(result: string): { text: string; isError: boolean } {
  const [heading = '', status] = HEADING.exec(result) ?? [];
  const text = result.slice(heading.length);
  // A hook may have added lines after it.
  const [, json = '', added] = (heading && PRINTED.exec(text)) || [];
  const { content, structuredContent, isError } = asRecord(parseJson(json));
  if (!Array.isArray(content)) return { text, isError: status === 'failed' };
  const blocks = [...records(content).map((block) => (block.type === 'text' ? block.text : block)), structuredContent];
  const texts = blocks.flatMap((block) => (typeof block === 'string' ? block : (JSON.stringify(block) ?? [])));
  return { text: texts.join('\n') + added, isError: isError === true };
}
