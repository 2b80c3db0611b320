import { expect } from 'chai';
import { Judge } from '../../../src/suites/run/checks/judge.ts';
import { judgeParts } from '../../../src/suites/run/checks/parts.ts';
import { recorded, replay } from '../../support/recordings.ts';

/** The statuses of a guard and of its command, which ran although the guard had decided so. */
async function statusesAfter(permissionDecision, behaviour) {
  const recording = recorded('claude-code', 'full-plugin');
  const stdout = JSON.stringify({ hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision } });
  for (const run of recording.firings['hook:PreToolUse'])
    if (run.code === 2) Object.assign(run, { code: 0, stdout, stderr: '' });
  for (const witness of recording.witnesses) witness.ran = true;
  const { driver, subject, ...seen } = await replay(recording);
  const changed = { ...driver, hookBehaviour: { ...driver.hookBehaviour, ...behaviour } };
  return [...judgeParts(seen, changed, subject, new Judge('It', subject)).values()]
    .flatMap(({ checks }) => checks)
    .filter(({ id, part }) => id === 'used' && /PreToolUse|^shell/.test(part))
    .map(({ status }) => status);
}

describe('a hook that wants the user asked about a command that then runs', () => {
  it('fails', async () => {
    expect(await statusesAfter('ask', {})).to.eql(['fail', 'fail']);
  });

  it("gets no verdict where the lab's own flag gave the answer, while a refusal still does", async () => {
    expect(await statusesAfter('ask', { grantsAsks: true })).to.eql(['skip', 'skip']);
    expect(await statusesAfter('deny', { grantsAsks: true })).to.eql(['fail', 'fail']);
  });
});
