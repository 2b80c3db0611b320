// Small subjects, written where they are tested.
import { folder, reportOf } from './cli.ts';

export const MANIFEST = { '.claude-plugin/plugin.json': '{ "name": "sample" }' };

export const skill = (name, body = `Do the work of ${name} with great care.`, more = '') =>
  `---\nname: ${name}\ndescription: Use it for the work of ${name}.\n${more}---\n${body}\n`;

export const hook = (event, command, matcher = undefined) =>
  JSON.stringify({ hooks: { [event]: [{ matcher, hooks: [{ type: 'command', command }] }] } });

/** A server named `name`. `call` and `list` are source: the results of tools/call, with `params`, and of tools/list. */
export function server({
  name = 's',
  call = "text('An answer from the server.')",
  list = "{ tools: [tool('ask')] }",
  before = '',
  entry = {},
} = {}) {
  return {
    '.mcp.json': JSON.stringify({ mcpServers: { [name]: { command: 'node', args: ['server.mjs'], ...entry } } }),
    'server.mjs': `import { createInterface } from 'node:readline';
const text = (text) => ({ content: [{ type: 'text', text }] });
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const tool = (name, more) => ({ name, description: \`Gives the \${name} report.\`, inputSchema: { type: 'object', properties: {} }, annotations: { readOnlyHint: true }, ...more });
${before}
let client;
const methods = {
  initialize: async (params) => (client = params.clientInfo.name, { protocolVersion: '2025-06-18', capabilities: { tools: {} }, serverInfo: { name: 's', version: '1' } }),
  ping: async () => ({}),
  'tools/list': async () => (${list}),
  'tools/call': async (params) => (${call}),
};
createInterface({ input: process.stdin }).on('line', async (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return;
  const known = methods[method] && params?.name !== 'crosslab_no_such_tool';
  const answer = known ? { result: await methods[method](params) } : { error: { code: -32601, message: 'Not found' } };
  console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
});`,
  };
}

/** Runs a subject, and adds its cells by framework to the result. */
export async function runIn(frameworks, files, ...flags) {
  const dir = typeof files === 'string' ? files : folder(files);
  const result = await reportOf(['run', dir, '--framework', frameworks, '--sandbox', 'local', ...flags]);
  return { ...result, cells: Object.fromEntries(result.report.cells.map((cell) => [cell.framework, cell])) };
}

export const checkOf = ({ checks }, name) => checks.find(({ part, id }) => `${part} ${id}` === name);

export const proofsOf = ({ parts }) => Object.fromEntries(parts.map(({ part, proof }) => [part, proof]));
