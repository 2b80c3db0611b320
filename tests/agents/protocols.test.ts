import { setImmediate as tick } from 'node:timers/promises';
import { expect } from 'chai';
import { appServer } from '../../frameworks/codex/app-server.ts';
import { acp, acpIn } from '../../src/agents/protocols/acp.ts';
import { streamJson } from '../../src/agents/protocols/stream-json.ts';

/** Connects to a peer that answers the opening requests from `results`, and whose user refuses everything. */
async function connected(protocol, results = {}) {
  const sent = [];
  const link = {
    project: '/workspace',
    approve: () => false,
    send(message) {
      sent.push(message);
      const result = results[message.method];
      if (result) link.receive({ id: message.id, ...result });
    },
  };
  return { link, sent, prompt: await protocol.connect(link) };
}

describe('ACP', () => {
  const opening = { initialize: { result: {} }, 'session/new': { result: { sessionId: 's' } } };

  it('chooses an option by its kind, and refuses a request that it does not know', async () => {
    const { link, sent } = await connected(acp, opening);
    const options = ['allow_always', 'reject_always', 'reject_once'].map((kind, optionId) => ({ kind, optionId }));
    link.receive({ id: 0, method: 'session/request_permission', params: { options } });
    link.receive({ id: 1, method: 'vendor/other' });
    link.receive({ method: 'session/update' });
    expect(sent.slice(2).map(({ id, result, error }) => [id, result?.outcome.optionId, error?.code])).to.eql([
      [0, 2, undefined],
      [1, undefined, -32601],
    ]);
  });

  it('sets the mode before the first prompt, where a driver names one', async () => {
    const { sent } = await connected(acpIn('auto'), { ...opening, 'session/set_mode': { result: {} } });
    expect(sent.at(-1).params).to.eql({ sessionId: 's', modeId: 'auto' });
  });

  it('passes on why a session was refused', async () => {
    const refusal = { ...opening, 'session/new': { error: { message: 'Authentication required' } } };
    expect(await connected(acp, refusal).catch(({ message }) => message)).to.include('Authentication required');
  });
});

describe('stream-json', () => {
  it('ends a turn at its result, with the error if it is one', async () => {
    const { link, prompt } = await connected(streamJson);
    const turn = prompt('Hello.');
    link.receive({ type: 'assistant' });
    link.receive({ type: 'result', is_error: true, result: 'No credit' });
    expect(await turn).to.include('No credit');
  });
});

describe("Codex's app-server", () => {
  it("does not take the end of a subagent's turn for its own", async () => {
    const opening = { initialize: { result: {} }, 'thread/start': { result: { thread: { id: 'main' } } } };
    const { link, prompt } = await connected(appServer('never').protocol, opening);
    const ends = [];
    prompt('Hello.').then(() => ends.push('ended'));
    for (const threadId of ['child', 'main']) {
      link.receive({ method: 'turn/completed', params: { threadId, turn: {} } });
      await tick();
      ends.push(threadId);
    }
    expect(ends).to.eql(['child', 'ended', 'main']);
  });
});
