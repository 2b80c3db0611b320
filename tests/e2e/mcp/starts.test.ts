import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { folder, reportOf } from '../../support/cli.ts';
import { server } from '../../support/subjects.ts';
import { findings, subject } from './support.ts';

const COUNT = "import { appendFileSync } from 'node:fs'; appendFileSync('starts', '.');";

async function probe(edit = (source) => source) {
  const files = server({ before: COUNT });
  const dir = folder({ ...files, 'server.mjs': edit(files['server.mjs']) });
  const { report } = await reportOf(['probe', dir]);
  return { found: findings(report.cells[0]), starts: readFileSync(join(dir, 'starts'), 'utf8').length };
}

describe('how often the probe starts a server', () => {
  it('once, if it merely refuses server/discover', async () => {
    expect(await probe()).to.eql({ found: [], starts: 1 });
  });

  it('twice, if it speaks both eras', async () => {
    const dir = subject(
      { s: { command: 'node', args: ['count.mjs', 'none'] } },
      { 'count.mjs': `${COUNT} await import('./faulty.mjs');` },
    );
    expect((await reportOf(['probe', dir])).exitCode).to.equal(0);
    expect(readFileSync(join(dir, 'starts'), 'utf8')).to.equal('..');
  });

  it('again, and with no blame, if that refusal spoils its handshake', async () => {
    const spoilt = (source) =>
      source.replace('const known =', "if (method === 'server/discover') delete methods.initialize;\n  const known =");
    const { found, starts } = await probe(spoilt);
    expect(found).to.eql([]);
    expect(starts).to.be.above(1);
  });
});
