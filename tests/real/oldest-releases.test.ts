// `npm run versions` covers every agent, month by month. These two are the quick ones.
import { expect } from 'chai';
import { findFramework } from '../../src/agents/registry.ts';
import { loadDriver } from '../../src/agents/target.ts';
import { reportOf } from '../support/cli.ts';

describe('the oldest release in its range', function () {
  this.timeout(600_000);

  for (const id of ['claude-code', 'codex']) {
    it(`of ${id} runs a skill and a server`, async () => {
      const { oldest } = (await loadDriver(await findFramework(id))).versions;
      const flags = ['--framework', `${id}@${oldest}`, '--require', 'works', '--sandbox', 'local'];
      const { report, exitCode, stdout } = await reportOf(['run', 'hello-skill', 'hello-mcp', ...flags]);
      expect(exitCode, stdout).to.equal(0);
      expect(report.cells.map(({ frameworkVersion }) => frameworkVersion)).to.eql([oldest, oldest]);
    });
  }
});
