import { expect } from 'chai';
import { changesBetween } from '../../../src/suites/bisect/verdicts.ts';
import { check } from '../../report/samples.ts';
import { outcome, used } from './support.ts';

const changes = (good, bad) =>
  changesBetween(outcome(good), outcome(bad)).map((it) => `${it.good.part}: ${it.good.verdict} > ${it.bad.verdict}`);

describe('a change of verdict', () => {
  const works = used('skill:a', 'pass');

  it('is a new warning, or another check that fails', () => {
    expect(changes(works, used('skill:a', 'warn'))).to.eql(['skill:a: works > works (used warn)']);
    expect(changes([check('advertised', 'skill:a', 'fail')], used('skill:a', 'fail'))).to.eql([
      'skill:a: broken (advertised fail) > broken (used fail)',
    ]);
  });

  it('is never an error, of the part or of its cell', () => {
    expect(changes(works, used('skill:a', 'error'))).to.eql([]);
    expect(changes(works, [...used('skill:a', 'fail'), check('completed', 'cell', 'error')])).to.eql([]);
  });

  it("is not a server's whose tool had an error", () => {
    const server = (status) => [check('advertised', 'server:s'), ...used('tool:s/t', status)];
    expect(changes(server('pass'), server('error'))).to.eql([]);
  });

  it('is not a lint finding, or a part that was not tested', () => {
    expect(changes(works, [...works, check('lint', 'skill:a', 'warn')])).to.eql([]);
    expect(changes(works, [check('installed', 'skill:a', 'skip')])).to.eql([]);
  });
});
