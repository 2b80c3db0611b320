// The one pass on every real agent that `npm test` makes. tests/e2e has the rest.
import { expect } from 'chai';
import { compare, fixtures } from '../../scripts/fixture-matrix.ts';
import { reportOf, root } from '../support/cli.ts';

describe('every real agent', function () {
  this.timeout(1_800_000);

  it('takes a plugin with every kind of part as fixtures.json says', async () => {
    const fixture = fixtures.find(({ name }) => name === 'full-plugin');
    const { report } = await reportOf(['run', fixture.name, '--sandbox', 'local']);
    expect(report.cells).to.have.length.of.at.least(7);
    for (const cell of report.cells) {
      const { expected, actual } = compare(fixture, cell.framework, 'user', [cell]);
      expect(actual, cell.framework).to.eql(expected);
      expect(cell.tools[0].parameters[0], cell.framework).to.include({ name: 'name', takes: 'string' });
    }
  });

  it('writes a file, edits it and reads it back over three prompts of one conversation', async () => {
    const args = ['test', 'examples/conversation/list.scenario.yaml', '--sandbox', 'local'];
    const { report, stdout } = await reportOf(args, { cwd: root });
    expect(report.cells).to.have.length.of.at.least(7);
    for (const { checks } of report.cells)
      expect(
        checks.map(({ status }) => status),
        stdout,
      ).to.eql(Array(7).fill('pass'));
  });
});
