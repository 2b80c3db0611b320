import { expect } from 'chai';
import { guardChecks } from '../../../src/suites/run/checks/hooks/guards.ts';

describe('an action that must be blocked, and went through', () => {
  const hook = (event, more = {}) => ({
    kind: 'hook',
    id: `hook:${event}`,
    event,
    file: 'hooks.json',
    handler: {},
    ...more,
  });
  const [greeting, guard] = [hook('SessionStart'), hook('PreToolUse', { matcher: 'Bash' })];
  const action = { kind: 'shell', done: true, stated: { id: 'shell:rm', blocked: true } };
  const turn = { transcript: {}, moments: [{ at: action, from: 0 }], firings: new Map(), finished: true };
  const status = (installed, parts, earlier = []) =>
    guardChecks(installed, { turns: [...earlier, turn], main: turn, behaviour: { tools: {} } }, { parts })[0].status;

  it('fails, unless its guard was left out', () => {
    expect(status([greeting, guard], [greeting, guard])).to.equal('fail');
    expect(status([greeting], [greeting, guard])).to.equal('skip');
  });

  it("fails if what was left out is for another tool, or in another agent's file", () => {
    for (const change of [{ matcher: 'Write' }, { file: 'other.json' }])
      expect(status([greeting], [greeting, { ...guard, ...change }])).to.equal('fail');
  });

  it('neither fails nor passes if its guard was silenced for ending the turn', () => {
    const firings = new Map([[guard, [{ index: 0, input: '', stdout: '{"continue":false}', stderr: '', code: 0 }]]]);
    expect(status([guard], [guard], [{ transcript: {}, moments: [], firings, finished: false }])).to.equal('skip');
    const allowed = { ...turn, moments: [{ at: { ...action, stated: { id: 'shell:ls', blocked: false } }, from: 0 }] };
    const seen = {
      turns: [{ transcript: {}, moments: [], firings, finished: false }, allowed],
      main: allowed,
      behaviour: { tools: {} },
    };
    expect(guardChecks([guard], seen, { parts: [guard] })[0].status).to.equal('skip');
  });
});
