import { randomBytes } from 'node:crypto';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { execa } from 'execa';
import { eventually } from '../../src/util/waiting.ts';
import { CLI, crosslab, folder } from '../support/cli.ts';

const SKILL = '---\nname: notes\ndescription: Keeps notes. Use it for notes.\n---\nKeep notes.\n';
const MB = 2 ** 20;

/** A subject whose `prepare` is this script, with a cache of its own. */
function prepared(script, files = {}) {
  const cwd = folder({
    'SKILL.md': SKILL,
    'crosslab.yaml': JSON.stringify({ prepare: [['sh', '-c', script]] }),
    ...files,
  });
  const cache = folder();
  const env = { CROSSLAB_CACHE_DIR: cache, DOCKER_HOST: `unix://${cache}/none` };
  return {
    cwd,
    cache,
    env,
    write: (name, data) => fs.writeFileSync(join(cwd, name), data),
    /** Whether it was prepared anew. */
    async run(more = {}, ...flags) {
      const args = ['run', '.', '--framework', 'cursor', '--sandbox', 'local', '--out', folder(), ...flags];
      const { stdout, stderr, exitCode } = await crosslab(args, { cwd, env: { ...env, ...more } });
      expect(exitCode, stdout + stderr).to.equal(0);
      return stdout.includes('Preparing');
    },
    /** What a cell finds. */
    async look(command) {
      const scenario = { subject: cwd, frameworks: ['cursor'], steps: [{ run: command }] };
      const at = folder({ 'a.scenario.yaml': JSON.stringify(scenario) });
      const { stdout, exitCode } = await crosslab(['test', '--sandbox', 'local'], { cwd: at, env });
      expect(exitCode, stdout).to.equal(0);
    },
  };
}

const filesIn = (dir) =>
  fs.readdirSync(dir, { recursive: true }).flatMap((it) => (fs.statSync(join(dir, it)).isFile() ? join(dir, it) : []));
const sizeOf = (dir) => filesIn(join(dir, 'prepared')).reduce((sum, file) => sum + fs.statSync(file).size, 0);

describe('the cache', function () {
  this.timeout(120_000);

  it('prepares again when an empty file is filled, a mode changes, or its entry is damaged', async () => {
    const subject = prepared('tar -cf built empty', { empty: '' });
    const stored = () => filesIn(join(subject.cache, 'prepared')).filter((file) => file.endsWith('/files'));
    const seen = [await subject.run()];
    for (const change of [
      () => subject.write('empty', 'full'),
      () => fs.chmodSync(join(subject.cwd, 'empty'), 0o600),
      () => stored().map((file) => fs.truncateSync(file)),
    ]) {
      change();
      seen.push(await subject.run());
    }
    expect(seen).to.eql([true, true, true, true]);
  });

  it('prepares again when asked, and keeps to that result', async () => {
    const subject = prepared('date +%s%N > built');
    await subject.run();
    const since = Date.now();
    expect([await subject.run({}, '--prepare-again'), await subject.run()]).to.eql([true, false]);
    await subject.look(`test $(cat "$(find /lab -name built)") -gt ${since}000000`);
  });

  it('prepares again only when a file that was read has changed, or a name', async () => {
    const subject = prepared('cp source built', { source: 'one', unread: 'one' });
    const seen = [await subject.run(), await subject.run()];
    for (const [name, text] of [
      ['unread', 'two'],
      ['source', 'two'],
      ['source', 'one'],
      ['new', ''],
    ]) {
      subject.write(name, text);
      seen.push(await subject.run());
    }
    expect(seen).to.eql([true, false, false, true, false, true]);
  });

  it('counts a file that was moved, linked or cut as read', async () => {
    for (const script of ['mv source built', 'ln source built', 'echo more >> source']) {
      const subject = prepared(script, { source: 'one' });
      await subject.run();
      subject.write('source', 'two');
      expect(await subject.run(), script).to.equal(true);
    }
  });

  it('gives a cell what was built, and the newest of all else', async () => {
    const script = 'cp source built; chmod 640 built; rm -r gone; ln -s built link; rm folder; mkdir folder';
    const subject = prepared(script, { source: 'one', unread: 'old', 'gone/file': '', folder: '' });
    await subject.run();
    subject.write('unread', 'new');
    await subject.look(
      'cd /lab/*subject/dir-* && test "$(cat link unread) $(stat -c %a built)" = "onenew 640" -a ! -e gone -a -d folder',
    );
  });

  it('holds no copy of the subject, does not grow with edits, and is for its owner alone', async () => {
    const subject = prepared('cat source > built; head -c 1M /dev/zero > big', { data: randomBytes(4 * MB) });
    for (const text of 'abcde') {
      subject.write('source', text);
      await subject.run();
    }
    expect(sizeOf(subject.cache)).to.be.below(2.5 * MB);
    expect(filesIn(subject.cache).filter((file) => fs.statSync(file).mode & 0o077)).to.eql([]);
  });

  it('keeps within its limit, by dropping what was used longest ago', async () => {
    const [first, ...others] = ['a', 'b', 'c'].map((name) => prepared(`head -c 1M /dev/zero > ${name}`));
    const env = { CROSSLAB_CACHE_DIR: first.cache, CROSSLAB_CACHE_MB: '2.5' };
    const seen = [];
    for (const subject of [first, others[0], first, others[1], first, others[0]]) seen.push(await subject.run(env));
    expect(seen).to.eql([true, true, false, true, false, true]);
    expect(sizeOf(first.cache)).to.be.below(2.5 * MB);
  });

  it('is measured by doctor and freed by sweep, but for what a run is using', async () => {
    const [idle, busy] = ['idle', 'busy'].map((name) => prepared(`head -c 3M /dev/zero > ${name}`));
    const { env, cache } = idle;
    await idle.run();
    const scenario = { subject: busy.cwd, frameworks: ['cursor'], steps: [{ run: 'sleep 100' }] };
    const cwd = folder({ 'a.scenario.yaml': JSON.stringify(scenario) });
    const running = execa(process.execPath, [CLI, 'test', '--sandbox', 'local'], { cwd, env, reject: false });
    await eventually(
      30_000,
      async () =>
        fs.existsSync(join(cwd, 'crosslab-report/events.jsonl')) &&
        fs.statSync(join(cwd, 'crosslab-report/events.jsonl')).size > 0,
    );
    const doctor = await crosslab(['doctor', '--sandbox', 'local'], { env });
    const swept = await crosslab(['sweep', '--cache'], { env });
    const left = sizeOf(cache);
    running.kill('SIGKILL');
    await running;
    expect(doctor.stdout).to.match(/prepared subjects +6 MB/);
    expect([swept.exitCode, swept.stdout]).to.eql([0, 'Freed 3 MB of the cache. 1 entry is in use, and stays.']);
    expect(left).to.be.within(3 * MB, 4 * MB);
    await crosslab(['sweep', '--cache'], { env });
    expect(filesIn(cache)).to.eql([]);
  });
});
