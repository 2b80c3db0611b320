import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { crosslab, folder, reportOf, root } from '../support/cli.ts';

const stored = (...path) => join(root, 'tests/release/stored', ...path);
const oldReport = JSON.parse(readFileSync(stored('report/report.json'), 'utf8'));

/** `now`, with only the fields that `old` has: a later release may add some. */
function fieldsOf(old, now) {
  if (Array.isArray(old) && Array.isArray(now)) return now.map((item, at) => fieldsOf(old[at], item));
  if (!old || !now || typeof old !== 'object') return now;
  return Object.fromEntries(Object.keys(old).map((key) => [key, fieldsOf(old[key], now[key])]));
}

describe('the reports of release 23ce7ec', () => {
  it('a report folder opens whole', async () => {
    const { report, exitCode } = await reportOf(['merge', stored('report')]);
    expect(fieldsOf(oldReport, report)).to.eql(oldReport);
    expect(exitCode).to.equal(oldReport.exitCode);
  });

  it('two shards merge into all of their cells', async () => {
    const cells = ['shard-1', 'shard-2']
      .flatMap((shard) => readFileSync(stored(shard, 'events.jsonl'), 'utf8').trim().split('\n'))
      .flatMap((line) => JSON.parse(line).cell ?? []);
    const inOrder = oldReport.cells.map(({ id }) => cells.find((cell) => cell.id === id));
    const { report } = await reportOf(['merge', stored('shard-2'), stored('shard-1')]);
    expect(fieldsOf(inOrder, report.cells)).to.eql(inOrder);
    expect([report.schema, report.exitCode, report.summary]).to.eql(['crosslab.report.v1', 1, oldReport.summary]);
  });

  it("a report folder is still known as crosslab's own, and replaced by the next run", async () => {
    const out = folder();
    cpSync(stored('report'), out, { recursive: true });
    expect((await crosslab(['lint', 'hello-skill', '--out', out])).exitCode).to.equal(0);
    expect(JSON.parse(readFileSync(join(out, 'report.json'), 'utf8')).cells).to.have.length(1);
  });
});
