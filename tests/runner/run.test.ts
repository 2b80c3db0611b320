import { expect } from 'chai';
import { LabError } from '../../src/contract/errors.ts';
import { buildReport } from '../../src/report/build.ts';
import { runCases } from '../../src/runner/run.ts';
import { verdicts } from '../../src/util/checks.ts';
import { Redactor } from '../../src/util/redact.ts';

const used = verdicts('used', 'skill:a');
const caseOf = (id, run, more = {}) => ({
  id,
  suite: 's',
  subject: id,
  framework: null,
  rerun: ['run', `it's ${id}`],
  run,
  ...more,
});
const passing = (id, more) => caseOf(id, async (cell) => cell.check(used.pass('ok')), more);

async function run(cases, options = {}) {
  const events = [];
  const signal = new AbortController().signal;
  await runCases(cases, {
    jobs: 1,
    outDir: '.',
    redactor: new Redactor(),
    signal,
    progress() {},
    sweep: async () => [],
    emit: (event) => events.push(event),
    ...options,
  });
  return buildReport(events);
}

describe('the runner', () => {
  it('ends a hung cell as an error, keeps its checks, cleans up and goes on', async () => {
    let cleaned = false;
    const hung = (cell) => {
      cell.check(used.pass('so far'));
      cell.defer(() => (cleaned = true));
      return new Promise((_, reject) => cell.signal.addEventListener('abort', reject));
    };
    const report = await run([caseOf('a', hung, { timeoutMs: 5 }), passing('b')]);
    expect(report.cells.map(({ checks }) => checks.map(({ status }) => status))).to.eql([['pass', 'error'], ['pass']]);
    expect([report.exitCode, cleaned, report.cells[0].rerun]).to.eql([2, true, "crosslab run 'it'\\''s a'"]);
  });

  it('lets no cell pass without a check, and no run without a cell', async () => {
    expect((await run([caseOf('a', async () => {})])).exitCode).to.equal(2);
    expect(await run([]).catch((error) => error)).to.be.instanceOf(LabError);
  });

  it('fails the run on a leak, and on a sweep that cannot list', async () => {
    for (const sweep of [async () => ['abc'], () => Promise.reject(new Error('cannot list abc'))]) {
      const report = await run([passing('a')], { sweep });
      expect([report.exitCode, report.problems.join().includes('abc')]).to.eql([2, true]);
    }
  });

  it('excuses an expected failure, and fails one that now passes', async () => {
    const expectedFailures = [{ check: 'used', reason: 'known' }];
    const failing = await run([caseOf('a', async (cell) => cell.check(used.fail('no')), { expectedFailures })]);
    expect([failing.exitCode, failing.cells[0].checks[0].expected]).to.eql([0, 'known']);
    const passed = await run([passing('a', { expectedFailures })]);
    expect([passed.exitCode, passed.cells[0].checks[1].id]).to.eql([1, 'expected-failure']);
  });

  it('excuses an outcome of the subject, but never a fault of the lab', async () => {
    const expectedFailures = [{ reason: 'remote' }];
    const outcome = async (cell) => cell.check(used.error('no', { cause: 'needs-network' }));
    expect((await run([caseOf('a', outcome, { expectedFailures })])).exitCode).to.equal(0);
    expect(
      (await run([caseOf('a', () => Promise.reject(new LabError('gone')), { expectedFailures })])).exitCode,
    ).to.equal(2);
  });
});
