import { expect } from 'chai';
import { ScriptedModel } from '../../../src/lab/conversation/scripted-model.ts';

describe('an agent that takes no subagent of a subject', () => {
  const request = { body: {}, tools: [{ name: 'spawn' }], supplied: [{ role: 'user', text: 'Go.' }] };
  const firstReply = (subagents) =>
    new ScriptedModel({ subagents }, async (actions) => {
      for (const subagent of actions.subagents()) await actions.delegate(subagent, 'Work.');
      return 'There is none.';
    }).reply(request);

  it('still runs its own', async () => {
    const own = { name: 'general', spawn: ({ name }) => [{ name: 'spawn', args: { name } }] };
    const { calls } = await firstReply({ lacks: 'No choice.', own });
    expect(calls.map(({ args }) => args)).to.eql([{ name: 'general' }]);
  });

  it('runs none if it has none', async () => {
    expect(await firstReply({ lacks: 'None.' })).to.eql({ text: 'There is none.' });
  });
});
