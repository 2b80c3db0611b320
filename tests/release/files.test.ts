import { join } from 'node:path';
import { expect } from 'chai';
import { crosslab, folder, reportOf, root, statuses } from '../support/cli.ts';

const stored = (path) => join(root, 'tests/release/stored', path);
const checksOf = ({ report }) => report.cells.flatMap(({ checks }) => checks);

describe("users' files of release 23ce7ec", function () {
  this.timeout(600_000);

  it('crosslab.yaml', async () => {
    const args = ['run', stored('plugin'), '--sandbox', 'local', '--framework', 'claude-code,codex'];
    const { report, exitCode, stdout } = await reportOf(args);
    expect(exitCode, stdout).to.equal(0);
    expect(statuses(report.cells[0])).to.include({
      'tool:hello/greet used': 'pass',
      'shell:git push --force used': 'pass',
      'shell:echo fine used': 'pass',
    });
    expect(report.cells[1].checks.flatMap(({ part, expected }) => (expected ? part : []))).to.eql(['server:hello']);
  });

  it('a scenario', async () => {
    const result = await reportOf(['test', stored('plugin/tests/every-key.scenario.yaml'), '--sandbox', 'local']);
    expect(
      checksOf(result).map(({ status }) => status),
      result.stdout,
    ).to.eql(Array(23).fill('pass'));
  });

  it('a feature, with a step file', async () => {
    const result = await reportOf(['test', stored('plugin/tests/every-step.feature'), '--sandbox', 'local']);
    expect(
      checksOf(result).map(({ id, status }) => `${id} ${status}`),
      result.stdout,
    ).to.eql(['lint pass', 'scenario pass', 'scenario pass']);
  });

  it('a recipe and its script', async () => {
    const { stdout, stderr } = await crosslab([
      ...['exec', '--recipe', stored('recipe'), '--script', stored('recipe/script.yaml'), '--task', 'Say hello.'],
      ...['--sandbox', 'local', '--artifacts', folder()],
    ]);
    const { result } = JSON.parse(stdout.split('\n').at(-1));
    expect(result.result.success, stderr).to.equal(true);
    expect(result.output_artifacts.join()).to.match(/hello\.txt$/);
  });

  it('an installer file', async () => {
    const args = ['installer', stored('installer.yaml'), '--framework', 'cursor', '--sandbox', 'local'];
    const result = await reportOf([...args, '--home', 'empty,lived-in']);
    const passed = checksOf(result).flatMap(({ id, status }) => (status === 'pass' ? id : []));
    expect(passed, result.stdout).to.include.members(['installs', 'removes', 'keeps-user-data']);
  });

  it('conformance.yaml', async () => {
    const { report, stdout } = await reportOf(['conformance', '--plugin', stored('conformance')]);
    expect(report.summary, stdout).to.include({ fail: 0, error: 0, skip: 0 });
    expect(report.summary.pass).to.be.above(2);
  });
});
