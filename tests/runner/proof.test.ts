import { expect } from 'chai';
import fc from 'fast-check';
import { renderPage } from '../../src/report/html/page.ts';
import { renderMarkdown } from '../../src/report/markdown.ts';
import { renderReport } from '../../src/report/terminal/final.ts';
import { proofsOf, requiredChecks } from '../../src/runner/proof.ts';
import { cell, check, RUNGS, reportOfCells } from '../report/samples.ts';

/** `'installed advertised used:skip'` */
const checksOf = (text, part = 'skill:a', details = {}) =>
  text
    .split(' ')
    .map((word) => check(word.split(':')[0], part, word.split(':')[1], word.endsWith('skip') ? details : {}));
const proofs = (checks, more) => proofsOf(cell('s', 'one', checks, more)).map(({ proof }) => proof);
const NO_AGENT = { frameworkVersion: null };
const stopped = check('completed', 'cell', 'error');

describe("a part's proof", () => {
  const CASES = [
    ['works', checksOf('installed advertised described:warn used removed lint:warn')],
    ['works', checksOf('installed advertised removed', 'instructions:AGENTS.md')],
    ['loads', checksOf('advertised used:skip', 'tool:s/t')],
    ['loads', checksOf('advertised used:error', 'tool:s/t')],
    ['untested', checksOf('installed used:skip removed', 'hook:Stop')],
    ['untested', [...checksOf('installed'), stopped]],
    ['untested', checksOf('installed:skip', 'component:lspServers')],
    ['unsupported', checksOf('installed:skip lint:warn', 'hook:Stop', { cause: 'unsupported' })],
    ['unsupported', checksOf('installed:skip', 'hook:Stop', { message: "Continue's CLI fires no hooks." })],
    ['files-only', checksOf('installed removed'), NO_AGENT],
    ['broken', checksOf('installed advertised used removed:fail')],
  ];
  for (const [proof, checks, more] of CASES) {
    const title = checks.map(({ id, status }) => `${id} ${status}`).join(', ');
    it(`is ${proof} for ${checks[0].part} after ${title}`, () => expect(proofs(checks, more)).to.eql([proof]));
  }

  it('is works for a server only through one of its own tools', () => {
    const checks = [
      ...checksOf('advertised', 'server:a'),
      ...checksOf('advertised', 'server:ab'),
      ...checksOf('advertised used', 'tool:ab/x'),
    ];
    expect(proofs(checks)).to.eql(['loads', 'works', 'works']);
  });

  it('is never works without a use, after a failure, or with no agent', () => {
    const statuses = fc.constantFrom('pass', 'warn', 'fail', 'skip', 'error');
    const some = fc.array(fc.tuple(fc.constantFrom(...RUNGS, 'lint'), statuses), { minLength: 1 });
    const property = fc.property(some, (pairs) => {
      const checks = pairs.map(([id, status]) => check(id, 'skill:a', status));
      expect(proofs(checks.filter(({ id }) => id !== 'used'))).not.to.include('works');
      expect(proofs([...checks, check('removed', 'skill:a', 'fail')])).to.eql(['broken']);
      expect(proofs(checks, NO_AGENT)).not.to.include('works');
    });
    fc.assert(property, { seed: 1 });
  });
});

describe('a required proof', () => {
  const checks = [
    ...checksOf('advertised used', 'skill:works'),
    ...checksOf('advertised used:skip', 'tool:s/loads'),
    ...checksOf('installed used:skip', 'hook:untested'),
    ...checksOf('installed:skip', 'hook:unsupported', { cause: 'unsupported' }),
  ];
  const short = (wanted, all = checks) => requiredChecks(cell('s', 'one', all), wanted);

  it('fails each supported part that has less', () => {
    expect(short('works').map(({ part }) => part)).to.eql(['tool:s/loads', 'hook:untested']);
    expect(short('loads').map(({ part }) => part)).to.eql(['hook:untested']);
  });

  it('fails a part whose later checks were not reached, where nothing else tells of it', () => {
    const hidden = [check('advertised', 'skill:a', 'skip'), check('used', 'skill:a', 'skip', { cause: 'not-reached' })];
    expect(short('loads', hidden)).to.have.length(1);
  });

  it('changes no proof, and blames no part for a cell that could not be tested', () => {
    expect(proofs([...checks, ...short('works')])).to.eql(proofs(checks));
    expect(short('works', [...checks, stopped])).to.eql([]);
  });
});

describe('the green tick', () => {
  const screen = { width: 100, color: false, wrap: false };
  const tools = (count, text, name) =>
    Array.from({ length: count }, (_, at) => checksOf(text, `tool:s/${name}${at}`)).flat();

  it('is in no grid and no closing line where nothing was seen to work', () => {
    const report = reportOfCells([
      cell('s', 'one', tools(1, 'advertised used:skip', 't')),
      cell('s', 'two', checksOf('installed removed'), NO_AGENT),
    ]);
    expect(report.exitCode).to.equal(0);
    expect(renderReport(report, screen))
      .to.include('0 of 2 parts work, 1 only loads, 1 checked as files only')
      .and.not.include('✓');
    expect(renderMarkdown(report)).not.to.include('✅');
    expect(/<table.*<\/table>/s.exec(String(renderPage(report)))[0])
      .to.include('files only')
      .and.not.include('✓');
  });

  it('is not shared by rows that are folded, nor hidden by a warning', () => {
    const checks = [
      ...tools(20, 'advertised used', 'a'),
      ...tools(10, 'advertised used:skip', 'b'),
      ...tools(5, 'advertised described:warn used', 'c'),
    ];
    expect(renderReport(reportOfCells([cell('s', 'one', checks)]), screen)).to.match(
      /20 tools +✓ works\n +10 tools +○ only loads\n +5 tools +✓ works ! warning\n/,
    );
  });
});
