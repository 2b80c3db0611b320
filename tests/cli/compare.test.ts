import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { cell, eventsOf, ladder, reportOfCells } from '../report/samples.ts';
import { crosslab, folder, root } from '../support/cli.ts';

const stored = (name) => join(root, 'tests/release/stored', name);
const cells = (dropped) => [cell('s', 'codex', ladder('a', dropped))];
const saved = (report) => folder({ 'report.json': JSON.stringify(report) });
const compare = (...args) => crosslab(['compare', ...args]);

describe('crosslab compare', () => {
  const [good, bad] = [saved(reportOfCells(cells(false))), saved(reportOfCells(cells(true)))];

  it('exits with 1 only for what is worse, and writes nothing unasked', async () => {
    const cwd = folder();
    const [worse, better] = await Promise.all([crosslab(['compare', good, bad], { cwd }), compare(bad, good)]);
    expect([worse.exitCode, better.exitCode, readdirSync(cwd)]).to.eql([1, 0, []]);
    expect(worse.stdout).to.include('s: skill:a in codex  works → broken');
    expect(better.stdout).to.include('Fixed');
  });

  it('writes a report that `merge` makes again', async () => {
    const out = folder();
    const { stdout } = await compare(good, bad, '--out', out, '--json');
    expect(JSON.parse(stdout).comparison.changes[0]).to.include({ kind: 'broken', part: 'skill:a' });
    expect(readFileSync(join(out, 'index.html'), 'utf8')).to.include('Newly broken');
    expect((await crosslab(['merge', out, '--json'])).stdout).to.equal(stdout);
  });

  it("reads the release's report, and one of its shards", async () => {
    const results = await Promise.all(['report', 'shard-1'].map((name) => compare(stored('report'), stored(name))));
    expect(results.map(({ exitCode }) => exitCode)).to.eql([0, 0]);
    expect(results[1].stdout).to.include('This is shard 1 of 2').and.not.include('Gone');
  });

  it('exits with 2 for a new run that was killed, and takes such an old one', async () => {
    const killed = folder({ 'events.jsonl': JSON.stringify(eventsOf(cells(false))[0]) });
    const [asNew, asOld] = await Promise.all([compare(bad, killed), compare(killed, good)]);
    expect([asNew.exitCode, asOld.exitCode]).to.eql([2, 0]);
    expect(asNew.stdout + asOld.stdout).not.to.include('Fixed');
  });

  const refusals = {
    'no such folder': ['nowhere', good],
    'no report.json in it': [good, folder()],
    'not JSON': [folder({ 'report.json': '{' }), good],
    'not a crosslab report (cells.0': [good, saved({ ...reportOfCells(cells(false)), cells: [{}] })],
    'would be replaced': [good, bad, '--out', `${good}/.`],
  };
  for (const [words, args] of Object.entries(refusals)) {
    it(`refuses with "${words}"`, async () => {
      const { exitCode, stderr } = await compare(...args);
      expect(exitCode).to.equal(2);
      expect(stderr)
        .to.include(words)
        .and.not.match(/^\s+at /m);
    });
  }
});
