import { connect } from 'node:net';
import { expect } from 'chai';
import { inspectServer } from '../../../src/mcp/inspect.ts';
import { judgeCall } from '../../../src/suites/run/checks/calls.ts';
import { obstacleOf } from '../../../src/suites/run/servers.ts';
import { verdicts } from '../../../src/util/checks.ts';
import { probe, rpcError, sdk, serving, status } from './support.ts';

const sound = sdk();
const REFUSALS = { 401: () => status(401), '403 with a JSON-RPC error': (id) => rpcError(id, -32001, 403) };
const refusing = (methods, refusal) => (request, message) => {
  if (request.method !== 'POST') return status(404);
  return methods.test(message.method) ? refusal(message.id) : sound(request);
};

describe('a server that wants credentials', () => {
  const STAGES = {
    'every request': [/./, 'starts'],
    'all but initialize': [/^(?!initialize$)/, 'capabilities'],
    'notifications/initialized': [/^notifications/, 'handshake'],
    'a list': [/^prompts\/list/, 'capabilities'],
    ping: [/^ping/, 'ping'],
    'a log level': [/^logging/, 'capabilities'],
    'a resource': [/^resources\/read/, 'result'],
    'a call': [/^tools\/call/, 'result'],
    'an unknown method': [/^crosslab/, 'unknown-method'],
    'server/discover': [/^server/, 'handshake'],
  };
  const expectNoBlame = ({ checks }, id) => {
    const unsound = checks.filter((check) => !['pass', 'skip'].includes(check.status) && !/^auth-/.test(check.id));
    expect(unsound.map((check) => check.id)).to.include(id);
    for (const check of unsound) {
      expect(check, check.message).to.include({ status: 'error', cause: 'unauthorized' });
      expect(check.message).to.include('wants credentials');
    }
  };
  for (const [answer, refusal] of Object.entries(REFUSALS)) {
    for (const [stage, [methods, id]] of Object.entries(STAGES))
      it(`is not blamed by the probe for ${answer} to ${stage}`, async () =>
        expectNoBlame(await probe(refusing(methods, refusal)), id));
  }

  it('is not blamed for a call that the user named, a later page, or the stream of HTTP+SSE', async () => {
    const calls = [{ tool: 'time', args: {} }];
    expectNoBlame(await probe(refusing(/^tools\/call/, REFUSALS[401]), { calls }), 'result');
    const paged = (request, { id, method, params }) => {
      if (method !== 'tools/list' || params._meta) return sound(request);
      return params.cursor
        ? status(401)
        : Response.json({ jsonrpc: '2.0', id, result: { tools: [], nextCursor: '2' } });
    };
    expectNoBlame(await probe(paged), 'lists');
    expectNoBlame(await probe(({ method }) => status(method === 'GET' ? 401 : 405)), 'starts');
  });

  describe('in run', () => {
    const entry = (url) => ({ name: 's', transport: 'http', url, args: [], env: {}, headers: {} });
    const options = { timeoutMs: 30_000, calls: () => [{ tool: 'time', args: {} }] };
    const sandbox = { connect: async (port) => connect(port, '127.0.0.1') };
    const inspect = (answer) => serving(answer, (origin) => inspectServer(sandbox, entry(origin), options));

    for (const [answer, refusal] of Object.entries(REFUSALS)) {
      for (const methods of [/./, /^notifications/, /^tools\/list/]) {
        it(`is an obstacle after ${answer} to ${methods.source}`, async () => {
          const inspection = await inspect(refusing(methods, refusal));
          expect(inspection).to.include({ ok: false, wantsCredentials: true });
          const obstacle = obstacleOf(entry('http://localhost/mcp'), inspection, { hosts: [], started: true });
          expect(obstacle.cause).to.equal('unauthorized');
          expect(obstacle.message).to.include('wants credentials');
        });
      }

      it(`leaves a call untested after ${answer}, whatever the agent makes of it`, async () => {
        const [direct] = (await inspect(refusing(/^tools\/call/, refusal))).results;
        for (const outcome of [undefined, { result: 'Log in first.' }, { result: 'Error', isError: true }]) {
          const check = judgeCall(verdicts('used', 't'), { hosts: [], direct, outcome });
          expect(check).to.include({ status: 'error', cause: 'unauthorized' });
        }
      });
    }

    it('is asked in the other era when initialize gets 400', async () => {
      const answer = (_, { method }) => status(method === 'initialize' ? 400 : 401);
      expect(await inspect(answer)).to.include({ wantsCredentials: true });
    });

    it('differs from one that fails notifications/initialized, which is its own fault', async () => {
      const { listFault } = await inspect(refusing(/^notifications/, () => status(500)));
      expect(listFault).to.include('notifications/initialized, the server answered HTTP 500');
    });
  });
});
