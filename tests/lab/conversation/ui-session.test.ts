// The waiting is tested here on a pretended UI. tests/e2e/interactive.test.ts has the real ones.
import { PassThrough } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import { expect } from 'chai';
import { Approver } from '../../../src/lab/conversation/approvals.ts';
import { Stuck, UiSession } from '../../../src/lab/conversation/ui-session.ts';

const UI = { box: /^> ?(.*)$/m, busy: /working/, refusal: /unknown/, question: /^may I.*/m };

/** `onPrompt` plays the agent. `ignores` says which keys are lost. */
function pretend(onPrompt, ignores = () => false) {
  const [stdin, stdout] = [new PassThrough(), new PassThrough()];
  const ended = {};
  ended.promise = new Promise((resolve) => Object.assign(ended, { resolve }));
  const agent = {
    ...{ box: '', status: '', requests: 0, hasEnded: false, keys: [], end: ended.resolve },
    show(status = agent.status) {
      agent.status = status;
      stdout.write(`\x1b[2J\x1b[H${status}\r\n> ${agent.box}`);
    },
  };
  stdin.on('data', (data) => {
    for (const key of String(data)) {
      if (ignores(key)) continue;
      agent.keys.push(key);
      if (key === '\r' && agent.box) void onPrompt(agent, agent.box);
      else if (key === '\x7f') agent.box = agent.box.slice(0, -1);
      else if (key >= ' ') agent.box += key;
    }
    agent.show();
  });
  agent.show();
  const session = new UiSession({ stdin, stdout, exited: ended.promise }, UI);
  const approver = new Approver();
  const model = {
    requests: () => agent.requests,
    isAnswering: () => false,
    hasEnded: () => agent.hasEnded,
    hold: (wait) => Object.assign(agent, { held: wait }),
  };
  return { agent, session, approver, turn: (text) => session.turn({ text, approver, model }, async () => {}) };
}

async function answer(agent) {
  agent.box = '';
  agent.requests++;
  await delay(60);
  agent.show('working');
  await agent.held();
  agent.hasEnded = true;
}

describe('driving a terminal UI', function () {
  this.timeout(20_000);

  it('presses again a key that was lost, and sends the prompt as it is', async () => {
    const prompts = [];
    const toLose = new Set(['q', '\r']);
    const { session, turn } = pretend(
      async (agent, prompt) => {
        prompts.push(prompt);
        await answer(agent);
        agent.show('');
      },
      (key) => toLose.delete(key),
    );
    await session.start();
    await turn('Hello.');
    expect([prompts, toLose.size]).to.eql([['Hello.'], 0]);
  });

  it("waits past the model's last word while the UI is at work, as for a hook", async () => {
    let isOver = false;
    const { turn } = pretend(async (agent) => {
      await answer(agent);
      await delay(400);
      isOver = true;
      agent.show('');
    });
    await turn('Hello.');
    expect(isOver).to.equal(true);
  });

  it('gives the answer of its user to a question', async () => {
    const { agent, approver, turn } = pretend(async (it) => {
      await answer(it);
      it.show('may I run it?');
      while (!it.keys.includes('\x1b')) await delay(10);
      it.show('');
    });
    await approver.during(false, () => turn('Hello.'));
    expect(approver.asked).to.eql([{ tool: 'may I run it?', input: 'may I run it?', allowed: false }]);
    expect(agent.keys.filter((key) => key === '\r')).to.have.length(1);
  });

  it('sends a command only once the UI has taken keys after the paste', async () => {
    const { agent, turn } = pretend((it) => it.show('unknown'));
    await turn('/mine');
    expect(agent.keys.slice(0, 8).join('')).to.equal('/mineq\x7f\r');
  });

  it('empties a box that a refused command stays in', async () => {
    const { agent, turn } = pretend((it) => it.show('unknown'));
    await turn('/nothing');
    expect([agent.box, agent.requests]).to.eql(['', 0]);
  });

  it('stops waiting when the program ends', async () => {
    const { turn } = pretend((agent) => agent.end({ code: 1 }));
    expect(await turn('Hello.').catch((error) => error)).to.be.instanceOf(Stuck);
  });
});
