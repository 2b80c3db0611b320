import { expect } from 'chai';
import { agentProcesses } from '../../scripts/agent-processes.ts';
import { compare, fixtures } from '../../scripts/fixture-matrix.ts';
import { reportOf } from '../support/cli.ts';

const fixture = fixtures.find(({ name }) => name === 'full-plugin');

describe('--mode interactive', function () {
  this.timeout(900_000);

  it("checks every kind of part in each agent's own UI, shows the screen at a failure, and leaves nothing running", async () => {
    const before = agentProcesses();
    const { report, stdout } = await reportOf(['run', fixture.name, '--mode', 'interactive', '--sandbox', 'local']);
    expect(report.cells).to.have.length(7);
    for (const cell of report.cells) {
      const { expected, actual } = compare(fixture, cell.framework, 'user', [cell], 'interactive');
      expect(actual, `${cell.framework}\n${stdout}`).to.eql(expected);
      expect(cell.checks.find(({ id }) => id === 'used')).to.include({ mode: 'interactive' });
      expect(cell.rerun).to.include('--mode interactive');
    }
    const failures = report.cells.flatMap(({ checks }) => checks.filter(({ status }) => status === 'fail'));
    expect(failures).to.have.length.above(0);
    for (const { evidence } of failures)
      expect(evidence.find(({ label }) => label === "The agent's screen").text).to.include('Done.');
    expect(agentProcesses().filter((pid) => !before.includes(pid))).to.eql([]);
  });
});
