import { createMcpHandler, inputRequired, McpServer } from '@modelcontextprotocol/server';
import { expect } from 'chai';
import { checkOf, findings, probe, probeUrl, resumableSdk, rpcError, sdk, serving, status } from './support.ts';

const sound = sdk();
const isModern = ({ params }) => params?._meta?.['io.modelcontextprotocol/protocolVersion'] !== undefined;
const stream = (body) => status(200, { 'content-type': 'text/event-stream' }, body);
const noon = (id) => JSON.stringify({ jsonrpc: '2.0', id, result: { content: [{ type: 'text', text: 'Noon.' }] } });

/** The official server, but for what `instead` answers. */
const except = (instead) => async (request, message) => (await instead(message, request)) || sound(request);
const initialized = (reply) => except(({ method }) => method === 'notifications/initialized' && reply());

/** The official server, but its error of this code goes through `change`. */
const erring = (code, change) => async (request, message) => {
  const reply = await sound(request);
  const isHit = isModern(message) && !reply.ok && (await reply.clone().json()).error.code === code;
  return isHit ? change(reply, message) : reply;
};
const withStatus = (code) => (reply) => status(code, reply.headers, reply.body);

/** The official server behind a proxy that mends a header, so that no mismatch in it is seen. */
const ignoring =
  (name, read, server = sound) =>
  (request, message) => {
    const value = isModern(message) && read(message, request.headers.get(name));
    if (value) request.headers.set(name, value);
    return server(request);
  };
const versionOf = ({ params }) => params._meta['io.modelcontextprotocol/protocolVersion'];

/** The official server, but its answer to the tool call begins with `first`, and each GET gets `resume`. */
function breaking(first, resume, modern = false) {
  let id;
  return except((message, { method, headers }) => {
    if (method === 'GET') return resume(id, headers.get('last-event-id'));
    const isCall = message.params?.name === 'time' && isModern(message) === modern;
    if (isCall) id = message.id;
    return isCall && stream(first());
  });
}
const answerAfter = (expected) => (id, last) => (last === expected ? stream(`data: ${noon(id)}\n\n`) : status(400));
const PRIMED = () => 'id: a\nretry: 10\ndata: \n\n';
async function* lostConnection() {
  yield Buffer.from(PRIMED());
  await new Promise((resolve) => setTimeout(resolve, 200));
  throw new Error('Lost.');
}
function eliciting() {
  const server = new McpServer({ name: 'sdk', version: '1.0.0' });
  const name = inputRequired.elicit({ message: 'Who?', requestedSchema: { type: 'object', properties: {} } });
  server.registerTool('ask', { annotations: { readOnlyHint: true } }, () => inputRequired({ inputRequests: { name } }));
  return server;
}
const asked = { calls: [{ tool: 'time', args: {}, expect: 'Noon.' }] };

describe('the probe over Streamable HTTP', () => {
  const CASES = {
    'the official server': [sound, []],
    'the official server of 2026-07-28 alone': [sdk({ legacy: 'reject' }), []],
    '500 for notifications/initialized': [initialized(() => status(500)), ['fail handshake'], 'HTTP 500'],
    'a JSON-RPC error for it': [initialized(() => rpcError(null, -32601, 400)), ['fail handshake'], '-32601'],
    '200 for it': [initialized(() => Response.json({})), ['fail transport'], 'HTTP 200'],
    'a body with its 202': [initialized(() => status(202, {}, 'Accepted')), ['fail transport'], 'a body'],
    '200 for an unknown method': [erring(-32601, withStatus(200)), ['fail transport'], 'HTTP 404'],
    'another code for an unknown method': [
      erring(-32601, (_, { id }) => rpcError(id, -32600, 404)),
      ['warn unknown-method', 'fail transport'],
    ],
    '200 for an unknown version': [erring(-32022, withStatus(200)), ['fail transport'], 'HTTP 400'],
    '200 for a missing client capability': [
      except(
        (message) => isModern(message) && message.method === 'resources/read' && rpcError(message.id, -32021, 200),
      ),
      ['warn result', 'fail transport'],
    ],
    'the official server, which has begun its stream when a tool finds a capability missing': [
      createMcpHandler(eliciting, { responseMode: 'sse' }).fetch,
      ['warn result ask'],
      '-32021',
    ],
    'a request without capabilities is served': [
      (request, message) => {
        if (isModern(message)) message.params._meta['io.modelcontextprotocol/clientCapabilities'] = {};
        return sound(new Request(request, { body: JSON.stringify(message) }));
      },
      ['fail transport'],
      'clientCapabilities',
    ],
    '200 for a header mismatch': [erring(-32020, withStatus(200)), ['fail headers'], 'HTTP 200'],
    'another code for it': [erring(-32020, (_, { id }) => rpcError(id, -32600, 400)), ['fail headers'], '-32600'],
    'a bare 400 for it, as from a gateway': [erring(-32020, () => status(400)), ['warn headers'], 'HTTP 400'],
    'Mcp-Method is not compared': [
      ignoring('mcp-method', ({ method }, sent) => sent && method),
      ['fail headers'],
      'a wrong Mcp-Method',
    ],
    'Mcp-Method is not required': [
      ignoring('mcp-method', ({ method }, sent) => sent ?? method),
      ['fail headers'],
      'no Mcp-Method',
    ],
    'Mcp-Name is ignored': [ignoring('mcp-name', ({ params }) => params.name ?? params.uri), ['fail headers'], 'Name'],
    'the version header is ignored': [ignoring('mcp-protocol-version', versionOf), ['fail headers'], 'Version'],
    'a server of both eras does without the version header': [
      ignoring('mcp-protocol-version', (message, sent) => sent ?? versionOf(message)),
      [],
    ],
    'a server of 2026-07-28 alone does without it': [
      ignoring('mcp-protocol-version', (message, sent) => sent ?? versionOf(message), sdk({ legacy: 'reject' })),
      ['fail headers'],
      'no MCP-Protocol-Version',
    ],
    'a rate limit': [except(({ method }) => method === 'ping' && status(429)), ['error ping'], 'HTTP 429'],
    'a stream is resumed': [breaking(PRIMED, answerAfter('a')), []],
    'its id comes with no data': [breaking(() => 'id: a\r\nretry: 10\r\n\r\n', answerAfter('a')), []],
    'it is resumed twice': [
      breaking(PRIMED, (id, last) => (last === 'a' ? stream('id: b\ndata: \n\n') : answerAfter('b')(id, last))),
      [],
    ],
    'its connection is lost': [breaking(() => ReadableStream.from(lostConnection()), answerAfter('a')), []],
    'it is closed with no retry': [breaking(() => 'id: a\ndata: \n\n', answerAfter('a')), ['warn transport'], 'retry'],
    'it cannot be resumed': [breaking(PRIMED, () => rpcError(null, -32000, 405)), ['warn result time'], 'resume'],
    'it is closed with no id': [breaking(() => ': bye\n\n', answerAfter(null)), ['warn result time'], 'without'],
    'it is closed under 2026-07-28': [breaking(PRIMED, answerAfter('a'), true), ['warn result time'], 'without'],
    'its retry is longer than the probe waits': [
      breaking(() => 'id: a\nretry: 600000\ndata: \n\n', answerAfter('a')),
      ['error result time'],
      '600 s',
    ],
  };
  for (const [name, [answer, expected, words]] of Object.entries(CASES)) {
    it(`${name}: ${expected.join(', ') || 'nothing to report'}`, async () => {
      const cell = await probe(answer);
      expect(findings(cell), JSON.stringify(cell.checks.filter(({ status }) => status !== 'pass'))).to.eql(expected);
      if (words) expect(checkOf(cell, expected[0].split(' ')[1]).message).to.include(words);
    });
  }

  it('gets a result from the event store of the official server', async () => {
    await serving(await resumableSdk({ retryInterval: 10 }), async (origin, requests) => {
      const cell = await probeUrl(origin, asked);
      expect(findings(cell)).to.eql([]);
      expect(cell.notes).to.include('time returned: Noon.');
      expect(requests.filter(({ headers }) => headers['last-event-id'])).to.have.length(1);
    });
  });

  it('warns of a stream that is closed early before 2025-11-25', async () => {
    const server = breaking(PRIMED, answerAfter('a'));
    const cell = await probe((request, message) => {
      if (message.method !== 'initialize') return server(request, message);
      message.params.protocolVersion = '2025-06-18';
      return sound(new Request(request, { body: JSON.stringify(message) }));
    }, asked);
    expect(findings(cell)).to.eql(['warn transport']);
    expect(checkOf(cell, 'transport').message).to.include('2025-06-18');
  });

  it("sends a User-Agent, or the user's", async () => {
    const agentsWith = (headers) =>
      serving(sound, async (origin, requests) => {
        await probeUrl(origin, { headers });
        return [...new Set(requests.map((request) => request.headers['user-agent']))].join();
      });
    expect(await agentsWith({})).to.match(/^crosslab\/[\d.]+$/);
    expect(await agentsWith({ 'User-Agent': 'mine' })).to.equal('mine');
  });
});
