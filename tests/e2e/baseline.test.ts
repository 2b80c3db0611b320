import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { crosslab, folder } from '../support/cli.ts';

const skill = (name) => `---\nname: ${name}\ndescription: Reads ${name} files.\n---\nRead it.\n`;
const FILES = {
  "Jo's/skills/pdf/SKILL.md": skill('pdf'),
  "Jo's/skills/csv/SKILL.md": skill('csv'),
  'zip/SKILL.md': skill('zip'),
};

// Config-only clients, so that no agent is needed.
describe('run --baseline', () => {
  const first = folder(FILES);
  const run = async (cwd, ...args) => {
    const frameworks = args.includes('--framework') ? [] : ['--framework', 'cursor,windsurf'];
    const result = await crosslab(['run', ...args, ...frameworks, '--sandbox', 'local', '--json'], { cwd });
    return { ...result, comparison: result.stdout && JSON.parse(result.stdout).comparison };
  };
  const without = (...paths) => {
    const cwd = folder();
    cpSync(first, cwd, { recursive: true });
    for (const path of paths) rmSync(join(cwd, path), { recursive: true });
    return cwd;
  };
  before(async () => expect((await run(first, "Jo's", 'zip', '--out', 'old')).exitCode).to.equal(0));

  it('passes over what the command line leaves out, but not a subject that has vanished', async () => {
    const [narrow, vanished] = await Promise.all([
      run(without(), 'zip', '--framework', 'cursor', '--baseline', 'old'),
      run(without("Jo's"), 'zip', '--baseline', 'old'),
    ]);
    expect([narrow.exitCode, narrow.comparison.changes, vanished.exitCode]).to.eql([0, [], 1]);
    expect(narrow.comparison.notes.join()).to.include("not asked for Jo's in cursor");
  });

  it('stays red when it replaces its own baseline and is run again', async () => {
    const cwd = without("Jo's/skills/csv");
    const again = async () => (await run(cwd, "Jo's", 'zip', '--baseline', 'old', '--out', 'old')).exitCode;
    expect([await again(), await again()]).to.eql([1, 1]);
    cpSync(join(first, "Jo's"), join(cwd, "Jo's"), { recursive: true });
    expect(await again()).to.equal(0);
  });

  it('gives shards that merge into the comparison of one run', async () => {
    const cwd = without("Jo's/skills/csv");
    const [whole] = await Promise.all([
      run(cwd, "Jo's", 'zip', '--baseline', 'old'),
      ...[1, 2].map((n) => run(cwd, "Jo's", 'zip', '--baseline', 'old', '--shard', `${n}/2`, '--out', `s${n}`)),
      run(cwd, "Jo's", 'zip', '--shard', '2/2', '--out', 'bare'),
    ]);
    const merged = await crosslab(['merge', 's1', 's2', '--json'], { cwd });
    expect([merged.exitCode, JSON.parse(merged.stdout).comparison]).to.eql([1, whole.comparison]);
    expect((await crosslab(['merge', 's1', 'bare'], { cwd })).stderr).to.include('same baseline');
  });

  it('refuses a baseline that is missing, or of another command', async () => {
    const cwd = without();
    await crosslab(['lint', 'zip', '--out', 'linted'], { cwd });
    const results = await Promise.all(['nowhere', 'linted'].map((dir) => run(cwd, 'zip', '--baseline', dir)));
    expect(results.map(({ exitCode }) => exitCode)).to.eql([2, 2]);
    expect(results[1].stderr).to.include('not a report of `crosslab run`');
  });
});
