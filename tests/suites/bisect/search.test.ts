import { expect } from 'chai';
import fc from 'fast-check';
import { MAX_SKIPS, search, stepsFor } from '../../../src/suites/bisect/search.ts';

/** Releases are named by their place. `sides` has a letter for each: good, bad, or x for no verdict. */
async function searchIn(sides) {
  const names = [...sides].map((_, at) => `${at}`);
  const tried = [];
  const found = await search({ good: '0', bad: names.at(-1) }, names.slice(1, -1), async (version) => {
    tried.push(version);
    return { g: 'good', b: 'bad', x: { skip: 'No build.' } }[sides[version]];
  });
  return { ...found, tried };
}

describe('the search', () => {
  it('finds the change wherever it is, in no more steps than it announces', async () => {
    for (let count = 0; count < 40; count++) {
      for (let at = 0; at <= count; at++) {
        const { good, bad, skipped, tried } = await searchIn(`${'g'.repeat(at + 1)}${'b'.repeat(count - at + 1)}`);
        expect([good, bad, skipped]).to.eql([`${at}`, `${at + 1}`, []]);
        expect(tried.length).to.be.at.most(stepsFor(count));
      }
    }
  });

  it('names the releases that it stepped over only if they lie between the two', async () => {
    expect((await searchIn('gxxgxbxb')).skipped).to.eql([{ version: '4', reason: 'No build.' }]);
  });

  it('finds a lone release with a verdict among others', async () => {
    expect(await searchIn('gxxgxxxxb')).to.include({ good: '3', bad: '8' });
  });

  it('does not download all of a long run with no verdict, and says which it left', async () => {
    const { good, bad, skipped, tried } = await searchIn(`${'g'.repeat(20)}${'x'.repeat(100)}${'b'.repeat(20)}`);
    expect([good, bad, skipped.length]).to.eql(['19', '120', 100]);
    expect(tried.length).to.be.below(20);
    for (const { version, reason } of skipped) expect(/^Not tried/.test(reason)).to.equal(!tried.includes(version));
  });

  it('ends on a good and a bad release with all between them named, whatever the history', () =>
    fc.assert(
      fc.asyncProperty(fc.array(fc.constantFrom('g', 'b', 'x'), { maxLength: 60 }), async (middle) => {
        const sides = `g${middle.join('')}b`;
        const { good, bad, skipped, tried } = await searchIn(sides);
        expect(sides[good] + sides[bad]).to.equal('gb');
        expect(skipped).to.have.length(bad - good - 1);
        expect(new Set(tried).size).to.equal(tried.length);
        if (skipped.length <= MAX_SKIPS) for (const { version } of skipped) expect(sides[version]).to.equal('x');
      }),
    ));
});
