import { expect } from 'chai';
import { asTyped, typeAsUser } from '../../../src/suites/run/typing.ts';
import { verdicts } from '../../../src/util/checks.ts';

const on = verdicts('used', 'command:a');

/** `worksIn` lists for each item where it works. Returns what was typed where, and which turn counts. */
async function typing(worksIn, { mode = 'headless', ui = {}, needsUi = false } = {}) {
  const typed = [];
  const turns = await typeAsUser({ mode, driver: { ui } }, Object.keys(worksIn), {
    needsUi,
    hasWorked: (item, turn) => worksIn[item].includes(turn.mode),
    async type(items, mode) {
      const turn = { mode };
      typed.push(`${items} ${turn.mode}`);
      return new Map(items.map((item) => [item, turn]));
    },
  });
  return [typed, [...turns].map(([item, turn]) => `${item} ${turn.inUi ?? turn.mode}`)];
}

describe('what a user types', () => {
  it('goes to the UI only where a headless run has lost it, and counts there only if it works', async () => {
    expect(await typing({ a: ['headless'] })).to.eql([['a headless'], ['a headless']]);
    expect(await typing({ a: ['headless'], b: ['interactive'], c: [] })).to.eql([
      ['a,b,c headless', 'b,c interactive'],
      ['a headless', 'b lost', 'c headless'],
    ]);
    expect(await typing({ a: [] }, { ui: null })).to.eql([['a headless'], ['a headless']]);
    expect(await typing({ a: [] }, { needsUi: true })).to.eql([['a interactive'], ['a needed']]);
  });

  it('is a warning if it fails headless alone', () => {
    const check = asTyped(on.pass('Fine.'), { mode: 'interactive', inUi: 'lost' }, 'Agent', 'Why.');
    expect(check).to.include({ status: 'warn', cause: 'headless', mode: 'interactive', hint: 'Why.' });
  });

  it('is never a failure where the UI could not be driven, and shows the screen', () => {
    const turn = { mode: 'interactive', stuck: 'it hung', screen: 'Sign in?' };
    const checks = ['lost', 'needed'].map((inUi) => asTyped(on.fail('Not expanded.'), { ...turn, inUi }, 'Agent'));
    expect(checks.map(({ status, evidence }) => [status, evidence[0].text])).to.eql([
      ['error', 'Sign in?'],
      ['skip', 'Sign in?'],
    ]);
  });
});
