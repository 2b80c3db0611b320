import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { createMcpHandler, McpServer, WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/server';
import { probeTarget } from '../../../src/suites/probe/probe.ts';
import { urlTarget } from '../../../src/suites/probe/target.ts';

export { checkOf, findings } from '../../e2e/mcp/support.ts';

const said = (text) => ({ content: [{ type: 'text', text }] });

function build() {
  const server = new McpServer({ name: 'sdk', version: '1.0.0' }, { capabilities: { logging: {} } });
  server.registerTool('time', { annotations: { readOnlyHint: true } }, async ({ http }) => {
    await new Promise((resolve) => setTimeout(resolve, 20));
    http?.closeSSE?.();
    return said('Noon.');
  });
  server.registerResource('note', 'note://1', {}, ({ href }) => ({ contents: [{ uri: href, text: 'A note.' }] }));
  server.registerPrompt('ask', {}, () => ({ messages: [{ role: 'user', content: said('Hi.').content[0] }] }));
  return server;
}

/** The official SDK's server of both eras, as a function from a Request to a Response. */
export const sdk = (options) => createMcpHandler(build, options).fetch;

/** The official SDK with a session and an event store. Its tool closes the stream before it answers. */
export async function resumableSdk(options) {
  const events = [];
  const eventStore = {
    storeEvent: async (stream, message) => String(events.push({ stream, message })),
    async replayEventsAfter(last, { send }) {
      const { stream } = events[last - 1];
      for (const [index, event] of events.entries())
        if (index >= last && event.stream === stream) await send(String(index + 1), event.message);
      return stream;
    },
  };
  const transport = new WebStandardStreamableHTTPServerTransport({
    sessionIdGenerator: randomUUID,
    eventStore,
    ...options,
  });
  await build().connect(transport);
  return (request) => transport.handleRequest(request);
}

/** Serves `answer(request, message)` on loopback while `use(origin, requests)` runs. */
export async function serving(answer, use, host = '127.0.0.1') {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const { method, headers, url } = incoming;
    const body = method === 'POST' ? await buffer(incoming) : undefined;
    const message = body ? JSON.parse(body) : {};
    requests.push({ method, headers, url, message });
    const reply = await answer(new Request(`http://${headers.host}${url}`, { method, headers, body }), message);
    response.writeHead(reply.status, Object.fromEntries(reply.headers));
    Readable.from(reply.body ?? [])
      .on('error', () => response.destroy())
      .pipe(response);
  });
  await once(server.listen(0, host), 'listening');
  try {
    return await use(`http://${host.includes(':') ? `[${host}]` : host}:${server.address().port}`, requests);
  } finally {
    server.close().closeAllConnections();
  }
}

export function probeUrl(url, { headers = {}, calls } = {}) {
  const target = { ...urlTarget(url, headers, '.'), calls };
  return probeTarget(target, {}, undefined, performance.now() + 50_000, new AbortController().signal);
}

export const probe = (answer, options) => serving(answer, (origin) => probeUrl(`${origin}/mcp`, options));

export const status = (code, headers = {}, body = null) => new Response(body, { status: code, headers });
export const rpcError = (id, code, httpStatus) =>
  Response.json({ jsonrpc: '2.0', id, error: { code, message: 'No.' } }, { status: httpStatus });
