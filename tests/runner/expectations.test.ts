import { expect } from 'chai';
import { applyExpectations } from '../../src/runner/expectations.ts';
import { verdicts } from '../../src/util/checks.ts';

const failing = (part, id = 'used') => verdicts(id, part).fail('no');
const outcome = (checks, entry) =>
  applyExpectations(checks, [{ ...entry, reason: 'known' }]).map(({ id, expected }) =>
    id === 'expected-failure' ? 'stale' : expected !== undefined,
  );

describe('expected failures with patterns', () => {
  it('cover each part and check that they match, and no other', () => {
    const checks = [failing('hook:Stop'), failing('hook:Stop#2', 'input'), failing('skill:hook:a')];
    expect(outcome(checks, { part: 'hook:*' })).to.eql([true, true, false]);
    expect(outcome(checks, { part: '*:Stop*', check: 'in*' })).to.eql([false, true, false]);
  });

  it('take only * as special', () => {
    const checks = [failing('shell:a.b (c)\nd'), failing('shell:axb (c)')];
    expect(outcome(checks, { part: 'shell:a.b (*' })).to.eql([true, false]);
    expect(outcome([failing('a')], { part: 'a*a' })).to.eql([false, 'stale']);
  });

  it("mean one part alone where that is the part's very name", () => {
    expect(outcome([failing('shell:rm *'), failing('shell:rm -r /')], { part: 'shell:rm *' })).to.eql([true, false]);
  });

  it('are stale where they match no failure', () => {
    expect(outcome([verdicts('used', 'hook:Stop').pass('yes')], { part: 'hook:*' })).to.eql([false, 'stale']);
  });

  it('match a lint finding by its rule, though not by * alone', () => {
    const finding = verdicts('lint', 'skill:a').warn('odd', { cause: 'manifest-unknown' });
    expect(outcome([finding], { check: 'manifest-*' })).to.eql([true]);
    expect(outcome([finding], { check: '*' })).to.eql([false, 'stale']);
  });
});
