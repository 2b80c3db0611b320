import { expect } from 'chai';
import fc from 'fast-check';
import { healedCheck, worseChecks } from '../../../../src/suites/run/explain/outcome.ts';
import { proveRepairs } from '../../../../src/suites/run/explain/repair.ts';
import { Search, smallest } from '../../../../src/suites/run/explain/search.ts';

const check = (status, id = 'used', part = 'hook:a', more = {}) => ({
  id,
  part,
  status,
  message: '',
  evidence: [],
  ...more,
});
const variation = (cause, keepsMeaning = true) => ({
  cause,
  change: cause,
  file: 'f',
  line: 1,
  keepsMeaning,
  apply() {},
});
const causesOf = (variations) => variations.map(({ cause }) => cause);

describe('a failure is healed', () => {
  it('only if the same check was made, and held with proof', () => {
    const healedBy = (...checks) => healedCheck(check('fail'), checks) !== undefined;
    expect([healedBy(check('pass')), healedBy(check('warn'))]).to.eql([true, true]);
    for (const other of [check('skip'), check('error'), check('pass', 'installed'), check('pass', 'used', 'hook:b')])
      expect(healedBy(other)).to.equal(false);
    expect(healedBy(check('pass', 'used', 'hook:a', { cause: 'unproven' }))).to.equal(false);
  });
});

describe('a check is worse', () => {
  for (const [what, before, after, count] of [
    ['if it now fails', [check('pass')], [check('fail')], 1],
    ['if it now warns', [check('pass')], [check('warn')], 1],
    ['if its part is gone', [check('pass')], [], 1],
    ['if it is no longer tried', [check('warn')], [check('skip')], 1],
    ['if an effect is lost', [{ ...check('pass'), effects: ['context'] }], [{ ...check('pass'), effects: [] }], 1],
    ['if the cell now ends in an error', [], [check('error', 'completed', 'cell')], 1],
    [
      'not if a broken part gets further',
      [check('fail', 'advertised')],
      [check('pass', 'advertised'), check('fail')],
      0,
    ],
  ])
    it(what, () => expect(worseChecks(before, after)).to.have.length(count));
});

describe('the search for a cause', () => {
  const suspect = { part: { id: 'hook:a', kind: 'hook', file: 'f' }, check: check('fail'), pathOf: (file) => file };
  const searching = (variations, heals, mostRuns = 30) =>
    new Search(
      suspect,
      { own: [], others: [], around: [], ...variations },
      async (given) => [check(heals(causesOf(given)) ? 'pass' : 'fail')],
      mostRuns,
    );
  const own = ['a', 'b', 'c'].map((cause) => variation(cause));

  it('names the one change that helps', async () => {
    const { variations, before, after } = await searching({ own }, (it) => it.includes('b')).next();
    expect([causesOf(variations), before.status, after.status]).to.eql([['b'], 'fail', 'pass']);
  });

  it('names two where it takes both', async () => {
    const { variations } = await searching({ own }, (it) => it.includes('a') && it.includes('c')).next();
    expect(causesOf(variations)).to.eql(['a', 'c']);
  });

  it('names none for a failure that does not come again', async () => {
    const search = searching({ own }, () => true);
    expect([await search.next(), search.isFlaky]).to.eql([undefined, true]);
  });

  it('seldom blames a change for a failure that comes by chance', async () => {
    const tosses = fc.sample(fc.noBias(fc.boolean()), { seed: 7, numRuns: 5000 });
    let blamed = 0;
    for (let count = 0; count < 200; count++)
      blamed += Number(Boolean(await searching({ own }, () => tosses.pop()).next()));
    expect(blamed).to.be.below(6);
  });

  it('stops at its limit', async () => {
    const search = searching({ own }, (it) => it.includes('c'), 2);
    expect([await search.next(), search.runs, search.isCutShort, search.isFlaky]).to.eql([undefined, 2, true, false]);
  });

  it('is left with just the changes that are needed', () =>
    fc.assert(
      fc.asyncProperty(fc.subarray([...'abcdefgh'], { minLength: 1 }), async (needed) => {
        const cure = async (variations) =>
          needed.every((it) => causesOf(variations).includes(it)) ? { variations } : undefined;
        const { variations } = await smallest({ variations: [...'abcdefgh'].map((it) => variation(it)) }, cure);
        expect(causesOf(variations)).to.eql(needed);
      }),
      { seed: 7, numRuns: 40 },
    ));
});

describe('a patch', () => {
  /** Each repair heals the first agent. `harmful` ones break the second. */
  async function prove(offered, harmful) {
    const cures = offered.map((it) => ({ variations: [it] }));
    const inquiry = {
      framework: 'one',
      part: 'hook:a',
      check: check('fail'),
      cure: cures.shift(),
      harms: [],
      search: { next: async () => cures.shift() },
    };
    const run = async (given) =>
      new Map([
        ['one', [check(given.length > 0 ? 'pass' : 'fail')]],
        ['two', [check(causesOf(given).some((it) => harmful.includes(it)) ? 'fail' : 'pass')]],
      ]);
    const { repairs } = await proveRepairs([inquiry], await run([]), run);
    return [causesOf(repairs), inquiry.isMended, inquiry.harms.map(({ framework }) => framework).join()];
  }

  it('takes the first repair that harms no agent', async () =>
    expect(await prove([variation('a'), variation('b')], ['a'])).to.eql([['b'], true, 'two']));
  it('is empty where each repair harms another agent', async () =>
    expect(await prove([variation('a')], ['a'])).to.eql([[], undefined, 'two']));
  it("never takes a change to the author's meaning", async () =>
    expect(await prove([variation('a', false)], [])).to.eql([[], undefined, '']));
});
