import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { compare, fixtures, problemsOf, runsOf } from '../../scripts/fixture-matrix.ts';
import { columnsOf, SECTIONS, SUPPORT_FILE, supportTable } from '../../scripts/support-table.ts';
import { defaultIds, realIds } from '../../src/util/framework-folders.ts';
import { reportOf, root } from '../support/cli.ts';
import { needDocker, skipBecause } from '../support/needs.ts';

const isRenewing = process.env.npm_lifecycle_event === 'support';
const narrow = {
  frameworks: isRenewing ? ['all'] : process.env.CROSSLAB_TEST_FRAMEWORKS?.split(','),
  sandboxes: process.env.CROSSLAB_TEST_SANDBOXES?.split(','),
};
const reports = new Map();

/** Runs a fixture once, however many tests read its report. */
function reportFor({ args }) {
  const key = args.join(' ');
  if (!reports.has(key))
    reports.set(
      key,
      reportOf(args).then(({ report }) => report),
    );
  return reports.get(key);
}

describe('fixtures.json, on real agents', function () {
  this.timeout(3_600_000);

  for (const fixture of fixtures) {
    for (const run of runsOf(fixture, narrow)) {
      it(`${fixture.name}: ${run.sandbox}, ${run.scope} scope, ${run.frameworks.join(' ')}`, async function () {
        if (run.sandbox === 'docker') await needDocker(this);
        const { cells, problems } = await reportFor(run);
        expect(problems).to.eql(problemsOf(fixture, cells));
        for (const framework of run.frameworks) {
          const own = cells.filter((cell) => (cell.framework ?? framework) === framework);
          const { expected, actual } = compare(fixture, framework, run.scope, own);
          const notes = own.flatMap(({ checks }) =>
            checks.filter(({ status }) => status === 'fail' || status === 'error'),
          );
          expect(expected).not.to.eql({});
          expect(actual, `${framework}: ${JSON.stringify(notes, null, 1)}\n`).to.eql(expected);
        }
      });
    }
  }

  if (!narrow.frameworks) {
    it('full-plugin in the agents outside the default', async function () {
      const nodePath = process.env.CROSSLAB_TEST_NODE24 ?? skipBecause(this, 'CROSSLAB_TEST_NODE24 is not set.');
      const others = realIds().filter((id) => !defaultIds().includes(id));
      const fixture = fixtures.find(({ name }) => name === 'full-plugin');
      const { report, stdout } = await reportOf(
        ['run', fixture.name, '--framework', others.join(), '--sandbox', 'local'],
        { nodePath },
      );
      expect(report.cells.map(({ framework }) => framework)).to.eql(others);
      for (const cell of report.cells) {
        const { expected, actual } = compare(fixture, cell.framework, 'user', [cell]);
        expect(actual, `${cell.framework}\n${stdout}`).to.eql(expected);
      }
    });
  }

  it('the support table is what the agents do', async () => {
    const results = new Map();
    let agents = [];
    for (const name of Object.keys(SECTIONS)) {
      const [run] = runsOf(
        fixtures.find((fixture) => fixture.name === name),
        narrow,
      );
      results.set(name, await reportFor(run));
      agents = run.frameworks;
    }
    const table = await supportTable(results);
    if (isRenewing) writeFileSync(join(root, SUPPORT_FILE), table);
    const stored = columnsOf(readFileSync(join(root, SUPPORT_FILE), 'utf8'), agents);
    expect(stored).to.have.length.above(50);
    expect(stored, 'It is stale: run `npm run support`.').to.eql(columnsOf(table, agents));
  });
});
