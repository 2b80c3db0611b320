import { expect } from 'chai';
import { reportOf } from '../../support/cli.ts';
import { subject } from './support.ts';

describe('crosslab run on a server that wants credentials', function () {
  this.timeout(180_000);

  for (const [path, part] of Object.entries({ private: 'server:web', 'private-calls': 'tool:web/count' })) {
    it(`blames nobody, and leaves ${part} untried`, async () => {
      const start = { web: ['node', 'faulty.mjs', 'none', 'http', '38421'] };
      const web = { type: 'http', url: `http://127.0.0.1:38421/${path}` };
      const dir = subject({ web }, { 'crosslab.yaml': JSON.stringify({ start }) });
      const { report, exitCode } = await reportOf(['run', dir, '--framework', 'claude-code', '--sandbox', 'local']);
      const stopped = report.cells[0].checks.filter(({ status }) => status === 'fail' || status === 'error');
      expect(stopped.map((check) => [check.part, check.status, check.cause])).to.eql([[part, 'error', 'unauthorized']]);
      expect(exitCode).to.equal(2);
    });
  }
});
