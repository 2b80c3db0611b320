// A sound MCP server of both eras, but for the one fault that its first argument names. A second, `http`, serves HTTP.
import { spawn } from 'node:child_process';
import { appendFileSync, closeSync, openSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';

const [fault = 'none', transport = 'stdio', port = '0', host = '127.0.0.1'] = process.argv.slice(2);
const VERSION = 'io.modelcontextprotocol/protocolVersion';
const SILENCE = Symbol('no answer');

const object = (properties = {}) => ({ type: 'object', properties });
const tool = (name, inputSchema = object(), more = {}) => ({ name, description: 'A tool.', inputSchema, ...more });
const readOnly = { annotations: { readOnlyHint: true } };
const error = (code, message = 'No.', data = undefined) => ({ error: { code, message, data } });
const said = (text) => ({ content: [{ type: 'text', text }] });
const crash = () => {
  console.error('TypeError: the widget is undefined');
  process.exit(3);
};
const flood = (chunk, stream = process.stdout) => {
  stream.write(chunk, (failure) => failure || setTimeout(flood, 1, chunk, stream));
  return SILENCE;
};
const listing = (...more) => ({ 'tools/list': () => ({ tools: [...tools, ...more] }) });
const calling = (answer) => ({
  'tools/call': (params) => (params.name === 'count' ? answer() : sound['tools/call'](params)),
});
const page = (index) => ({ tools: [tool(`t${index}`)], nextCursor: `${index + 1}` });

const tools = [
  tool('echo', object({ text: { type: 'string' } })),
  tool('count', object(), { ...readOnly, outputSchema: { ...object({ n: { type: 'integer' } }), required: ['n'] } }),
  tool('erase'),
];
const capabilities = { tools: {}, resources: {}, prompts: {} };
const hello = { protocolVersion: '2025-11-25', capabilities, serverInfo: { name: 'faulty', version: '1' } };
const sound = {
  initialize: () => hello,
  'server/discover': () => ({ supportedVersions: ['2026-07-28'], capabilities }),
  ping: () => ({}),
  // An empty cursor is a cursor.
  'tools/list': ({ cursor }) =>
    cursor === '' ? { tools: tools.slice(1) } : { tools: tools.slice(0, 1), nextCursor: '' },
  'resources/list': () => ({ resources: [{ uri: 'note://1', name: 'note' }] }),
  'resources/read': ({ uri }) => ({ contents: [{ uri, text: 'A note.' }] }),
  'prompts/list': () => ({ prompts: [{ name: 'ask' }] }),
  'prompts/get': () => ({ messages: [{ role: 'user', content: { type: 'text', text: 'Hi.' } }] }),
  'tools/call'({ name, arguments: args }) {
    if (process.env.CALL_LOG) appendFileSync(process.env.CALL_LOG, `${name}\n`);
    if (name === 'echo') return args.text ? said(args.text) : { ...said('text is needed'), isError: true };
    if (name === 'count') return { ...said('1'), structuredContent: { n: 1 } };
    return name === 'erase' ? said(`Erased ${process.cwd()} for ${process.env.WHO}.`) : error(-32602);
  },
  unknown: () => error(-32601),
  unknownVersion: () => error(-32022, 'Unsupported protocol version', { supported: ['2026-07-28'] }),
};

/** Each replaces some methods, or does its harm at the start. */
const faults = {
  none: {},
  'legacy-only': { 'server/discover': sound.unknown },
  'legacy-silent': { 'server/discover': () => SILENCE },
  'legacy-dies': { 'server/discover': crash },
  'modern-only': { initialize: sound.unknownVersion },
  exclusive() {
    closeSync(openSync('exclusive.lock', 'wx'));
    process.on('exit', () => rmSync('exclusive.lock'));
    return { 'prompts/list': () => new Promise((resolve) => setTimeout(resolve, 500, sound['prompts/list']())) };
  },

  crash,
  leak() {
    console.error(`Bad key ${process.env.SHOP_API_KEY} or ${process.argv.at(-1)}`);
    process.exit(1);
  },
  hang: { initialize: () => SILENCE, 'server/discover': () => SILENCE },
  flood: { initialize: () => flood('{\n'.repeat(2000)), 'server/discover': () => SILENCE },
  'endless-line': { initialize: () => flood('x'.repeat(2 ** 20)), 'server/discover': () => SILENCE },
  'no-newline': {
    initialize: () => process.stdout.write('{"jsonrpc":"2.0"}') && SILENCE,
    'server/discover': () => SILENCE,
  },
  banner: () => console.log('Server started!'),
  'no-era': { initialize: sound.unknown, 'server/discover': sound.unknown },
  'no-server-info': { initialize: () => ({ ...hello, serverInfo: undefined }) },
  'odd-version': { initialize: () => ({ ...hello, protocolVersion: '1.0' }) },
  'answers-twice': { ping: () => console.log('{"jsonrpc":"2.0","id":1,"result":{}}') ?? {} },
  'text-code': { unknown: () => error('NOT_FOUND') },
  'asks-client': {
    'prompts/list': () => console.log('{"jsonrpc":"2.0","id":"r","method":"roots/list"}') ?? { prompts: [] },
  },
  'false-capability': { 'prompts/list': sound.unknown },
  undeclared: { initialize: () => ({ ...hello, capabilities: {} }) },
  'list-hangs': { 'resources/list': () => SILENCE },
  'list-loops': { 'tools/list': () => page(0) },
  'list-endless': { 'tools/list': ({ cursor = 0 }) => page(Number(cursor)) },
  'list-huge': { 'tools/list': ({ cursor = 0 }) => ({ ...page(Number(cursor)), padding: 'x'.repeat(2 ** 22) }) },
  'list-deep': listing(tool('deep', JSON.parse(`${'{"not":'.repeat(300)}{}${'}'.repeat(300)}`))),
  'nameless-resource': { 'resources/list': () => ({ resources: [{ uri: 'note://1' }] }) },
  'no-ttl': { 'prompts/list': () => ({ prompts: [], ttlMs: undefined }) },
  'twin-prompts': { 'prompts/list': () => ({ prompts: [{ name: 'ask' }, { name: 'ask' }] }) },
  'no-ping': { ping: sound.unknown },
  'ping-kills': { ping: crash },
  'bad-read': { 'resources/read': () => ({ contents: [{ uri: 'note://1' }] }) },
  'bad-prompt': { 'prompts/get': () => ({ messages: [{ role: 'system', content: { type: 'text', text: '' } }] }) },
  'any-version': { unknownVersion: () => ({}) },
  'any-tool': { 'tools/call': () => ({ ...said('Done.'), structuredContent: { n: 1 } }) },
  'tool-kills': { 'tools/call': (params) => (params.name === 'count' ? sound['tools/call'](params) : crash()) },
  'any-method': { unknown: () => ({ resourceTemplates: [] }) },
  'method-kills': { unknown: ({ method }) => (method.startsWith('crosslab') ? crash() : error(-32601)) },
  'method-ignored': { unknown: ({ method }) => (method.startsWith('crosslab') ? SILENCE : error(-32601)) },
  lingers: () => void setInterval(() => {}, 1000),
  orphan: () => spawn('sleep', ['300'], { detached: true, stdio: 'ignore' }).unref(),

  'bad-tools': listing(
    tool('rootless', { properties: {} }),
    tool('mistyped', object({ a: { type: 'text' } })),
    tool('dangling', object({ a: { $ref: '#/$defs/gone' } })),
    tool('twin'),
    tool('twin'),
    tool('two words'),
    tool(''),
  ),
  'bad-header': listing(tool('mirrored', object({ a: { type: 'number', 'x-mcp-header': 'A' } }))),
  refused: listing(
    tool('files.read'),
    tool('x'.repeat(130)),
    tool('root_any_of', { ...object(), anyOf: [{ required: ['a'] }, { required: ['b'] }] }),
    tool('no_items', object({ rows: { type: 'array', items: { type: 'array' } } })),
    tool('no_properties', { type: 'object' }),
    tool('bracketed', object({ 'ids[]': { type: 'string' } })),
  ),
  'many-tools': listing(...Array.from({ length: 130 }, (_, index) => tool(`t${index}`))),
  'wrong-output': calling(() => ({ ...said('one'), structuredContent: { n: 'one' } })),
  'no-output': calling(() => said('1')),
  'bad-content': calling(() => ({ content: 'one' })),
};

const methods = { ...sound, ...(typeof faults[fault] === 'function' ? faults[fault]() : faults[fault]) };

async function answer({ id, method, params = {} }) {
  if (id === undefined || !method) return SILENCE;
  const version = params._meta?.[VERSION];
  const unsupported = version && version !== '2026-07-28';
  const outcome = await (unsupported ? methods.unknownVersion : (methods[method] ?? methods.unknown))({
    ...params,
    method,
  });
  if (outcome === SILENCE) return SILENCE;
  const modern = version && { resultType: 'complete', ttlMs: 0, cacheScope: 'public' };
  return JSON.stringify({ jsonrpc: '2.0', id, ...(outcome.error ? outcome : { result: { ...modern, ...outcome } }) });
}

/** Faults of HTTP itself are chosen by the path. */
const paths = {
  '/moved': (_, response) => response.writeHead(307, { location: '/mcp' }).end(),
  '/elsewhere': (request, response) =>
    response.writeHead(307, { location: `http://localhost:${request.socket.localPort}/mcp` }).end(),
  '/page': (_, response) => response.writeHead(200, { 'content-type': 'text/html' }).end('<h1>Hi</h1>'),
  '/endless': (_, response) =>
    flood(`data: ${'x'.repeat(2 ** 20)}`, response.writeHead(200, { 'content-type': 'text/event-stream' })),
  '/hang': () => {},
  '/private': ({ headers }, response) =>
    response.writeHead(401).end(`Unknown token ${headers.authorization?.split(' ')[1]}`),
};

const STATUSES = { [-32601]: 404, [-32022]: 400 };

function malformed({ method, params: { name, uri, _meta } }, headers) {
  const mirrored = { 'mcp-protocol-version': _meta[VERSION], 'mcp-method': method, 'mcp-name': name ?? uri };
  if (Object.entries(mirrored).some(([header, value]) => headers[header] !== value)) return error(-32020);
  return !_meta['io.modelcontextprotocol/clientCapabilities'] && error(-32602);
}

if (transport === 'stdio') {
  createInterface({ input: process.stdin }).on('line', async (line) => {
    const reply = await answer(JSON.parse(line));
    if (reply !== SILENCE) console.log(reply);
  });
} else {
  const server = createServer(async (request, response) => {
    const path = request.url.split('?')[0];
    if (paths[path] && request.headers.authorization !== 'Bearer open-sesame') return paths[path](request, response);
    if (request.method !== 'POST') return response.writeHead(405).end();
    const message = JSON.parse(await text(request));
    if (path === '/private-calls' && message.method === 'tools/call') return response.writeHead(401).end();
    const isModern = message.params?._meta?.[VERSION] !== undefined;
    const refusal = isModern && malformed(message, request.headers);
    const reply = refusal ? JSON.stringify({ jsonrpc: '2.0', id: message.id, ...refusal }) : await answer(message);
    if (reply === SILENCE) return response.writeHead(202).end();
    const status = refusal ? 400 : isModern && STATUSES[JSON.parse(reply).error?.code];
    response.writeHead(status || 200, { 'content-type': 'application/json' }).end(reply);
  }).listen(Number(port), host, () => console.log(server.address().port));
}
