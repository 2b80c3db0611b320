import { expect } from 'chai';
import { renderAnswer, shownChange } from '../../../src/suites/bisect/answer.ts';
import { narrow } from '../../../src/suites/bisect/narrow.ts';
import { outcome, used } from './support.ts';

const STATUSES = { p: 'pass', w: 'warn', f: 'fail', e: 'error' };

/** Each skill has a letter for each release, and releases are named by their place. */
function narrowed(history, { part, later = [] } = {}) {
  const at = (skills, version) =>
    outcome(Object.entries(skills).flatMap(([name, letters]) => used(`skill:${name}`, STATUSES[letters[version]])));
  const names = [...Object.values(history)[0]].map((_, place) => `${place}`);
  return narrow({ ends: { good: '0', bad: names.at(-1) }, between: names.slice(1, -1) }, part, {
    run: async (version) => at(history, version),
    async confirm({ good, bad }) {
      const now = later.shift() ?? history;
      return { good: at(now, good), bad: at(now, bad) };
    },
    say() {},
  });
}

const brief = ({ good, bad, changes, elsewhere }) => [
  `${good}-${bad}`,
  ...[changes, elsewhere].map((some) => some.map((it) => it.good.part.slice(6)).join()),
];
const refusal = (...args) =>
  narrowed(...args).then(
    () => 'an answer',
    ({ message }) => message,
  );

describe('narrowing two ends', () => {
  it('finds a break, and a fix', async () => {
    expect(brief(await narrowed({ a: 'ppfffff' }))).to.eql(['1-2', 'a', '']);
    expect(brief(await narrowed({ a: 'fffffpp' }))).to.eql(['4-5', 'a', '']);
  });

  it('gives the change nearest to the good end, and names the parts that change later', async () => {
    expect(brief(await narrowed({ a: 'pppppff', b: 'ppfffff', c: 'ppwwfff' }))).to.eql(['1-2', 'b,c', 'a,c']);
  });

  it('follows what got worse before what got better, unless told otherwise', async () => {
    const history = { a: 'fpppppp', b: 'pppppff' };
    expect(brief(await narrowed(history))).to.eql(['4-5', 'b', 'a']);
    expect(brief(await narrowed(history, { part: 'skill:a' }))).to.eql(['0-1', 'a', 'b']);
  });

  it('is not led astray by a part that is the same at both ends', async () => {
    expect(brief(await narrowed({ a: 'pppppff', b: 'pffeppp' }))).to.eql(['4-5', 'a', '']);
  });

  it('steps over errors, and its text names them', async () => {
    const found = await narrowed({ a: 'ppeefff', b: 'ppppppf' });
    expect(brief(found)).to.eql(['1-4', 'a', 'b']);
    const [changes, elsewhere] = [found.changes, found.elsewhere].map((some) => some.map(shownChange));
    const requests = { added: 0, removed: 0 };
    expect(renderAnswer({ ...found, framework: 'agent', changes, elsewhere, notes: [], requests })).to.match(
      /Stepped over.*\n {2}2: The used check gave error.\n {2}3: .*skill:b: works → broken/s,
    );
  });

  it('gives no answer where the ends are alike, or one has no verdict', async () => {
    expect(await refusal({ a: 'pfp' })).to.match(/give the same verdicts/);
    expect(await refusal({ a: 'ppe' })).to.match(/^--bad 2 could not be tested/);
    expect(await refusal({ a: 'eff' })).to.match(/^--good 0 could not be tested/);
    expect(await refusal({ a: 'ppp', b: 'ppe' })).to.match(/only one of them gave one on skill:b/);
    expect(await refusal({ a: 'ppf' }, { part: 'skill:z' })).to.match(/no verdict on skill:z/);
  });

  it('gives no answer that later runs do not bear out', async () => {
    expect(await refusal({ a: 'ppfpf' }, { later: [{ a: 'ppppf' }] })).to.match(/skill:a did not/);
    expect(await refusal({ a: 'pf' }, { later: [{ a: 'pf' }, { a: 'pf' }, { a: 'ff' }] })).to.match(/skill:a did not/);
    expect(await refusal({ a: 'pf', b: 'pf' }, { later: [{ a: 'pf', b: 'pp' }] })).to.match(/skill:b did not/);
  });

  it('does not say of an unsteady part that it changes at another release', async () => {
    const found = await narrowed({ a: 'pf', b: 'pf' }, { part: 'skill:a', later: [{ a: 'pf', b: 'pp' }] });
    expect(brief(found)).to.eql(['0-1', 'a', '']);
  });
});
