import { createHash, randomBytes } from 'node:crypto';
import { chmodSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { loadSubjects } from '../../src/capability/load.ts';
import { localBackend } from '../../src/sandbox/local.ts';
import { crosslab, folder } from '../support/cli.ts';
import { settings } from '../support/needs.ts';

const SKILL = '---\nname: atlas\ndescription: Knows maps. Use it for maps.\n---\nLook it up.\n';
const MB = 2 ** 20;
const PEAK = '--import=data:text/javascript,process.on(%22exit%22,()=>console.log(process.resourceUsage().maxRSS))';

describe('a large subject', function () {
  this.timeout(300_000);

  it('of 480 MB, which is prepared, keeps the runner under 300 MB', async () => {
    const cwd = folder({ 'SKILL.md': SKILL, 'crosslab.yaml': 'prepare: [[cp, large-0, built]]' });
    const block = randomBytes(160 * MB);
    for (const name of ['large-0', 'large-1']) writeFileSync(join(cwd, name), block);
    for (let at = 0; at < 1280; at++) writeFileSync(join(cwd, `small-${at}`), block.subarray(at, at + MB / 8));
    const { stdout, exitCode } = await crosslab(['run', '.', '--framework', 'cursor', '--sandbox', 'local'], {
      cwd,
      env: { NODE_OPTIONS: PEAK, CROSSLAB_CACHE_DIR: folder() },
    });
    expect(exitCode, stdout).to.equal(0);
    expect(Number(stdout.split('\n').at(-1)) / 1024).to.be.below(300);
  });

  it('arrives byte for byte, and is refused if it changes under the run', async () => {
    const data = randomBytes(40 * MB + 1);
    const dir = folder({ 'SKILL.md': SKILL, empty: '', large: data });
    chmodSync(join(dir, 'large'), 0o400);
    const [{ files }] = await loadSubjects(dir);
    await using sandbox = await (await localBackend(settings)).open();
    await sandbox.writeTree(sandbox.paths.project, files);
    expect((await sandbox.snapshot(sandbox.paths.project)).slice(1)).to.containSubset([
      { path: 'empty', size: 0 },
      { path: 'large', mode: 0o400, hash: createHash('sha256').update(data).digest('hex') },
    ]);
    chmodSync(join(dir, 'large'), 0o600);
    writeFileSync(join(dir, 'large'), data.reverse());
    const error = await sandbox.writeTree(sandbox.paths.project, files).catch((it) => it);
    expect(error?.message).to.match(/large changed while crosslab was running/);
  });
});
