import { chmodSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { crosslab, folder, reportOf, statuses } from '../support/cli.ts';

const skill = (name, body = 'Do it.') =>
  `---\nname: ${name}\ndescription: Does ${name}. Use it for that.\n---\n${body}\n`;
const NAMES = Array.from({ length: 40 }, (_, index) => `p${index}`);

/** Runs in `cwd` with a cache of its own. Returns the report, with the subjects of the cells that really ran. */
function runner(cwd) {
  const cache = folder();
  const run = async (...flags) => {
    const args = ['run', '.', '--framework', 'cursor', '--sandbox', 'local', ...flags];
    const result = await reportOf(args, { cwd, env: { CROSSLAB_CACHE_DIR: cache } });
    return {
      ...result,
      ran: result.report.cells.flatMap(({ reused, subject }) => (reused ? [] : subject.split('/').at(-1))),
    };
  };
  return Object.assign(run, { cache, write: (path, text) => writeFileSync(join(cwd, path), text) });
}

describe('run --reuse', function () {
  this.timeout(300_000);

  it('runs only the edited plugin of a marketplace of 40, and marks the others', async () => {
    const plugins = NAMES.map((name) => ({ name, source: `./plugins/${name}` }));
    const run = runner(
      folder({
        '.claude-plugin/marketplace.json': JSON.stringify({ name: 'shop', owner: { name: 'shop' }, plugins }),
        ...Object.fromEntries(NAMES.map((name) => [`plugins/${name}/skills/${name}/SKILL.md`, skill(name)])),
      }),
    );
    const first = await run('--reuse');
    run.write('plugins/p7/skills/p7/SKILL.md', skill('p7', 'Do it twice.'));
    run.write('README.md', 'Part of no plugin.');
    const second = await run('--reuse');
    expect([first.ran, second.ran]).to.eql([NAMES, ['p7']]);
    expect(second.report.cells.map(statuses)).to.eql(first.report.cells.map(statuses));
    expect(second.stdout).to.include('40 cells, 39 reused');
    for (const file of ['summary.md', 'junit.xml', 'index.html'])
      expect(readFileSync(join(second.out, file), 'utf8'), file).to.include('Not run again');
  });

  it('runs again after a change of an option, a variable, a mode or the config, and without the flag', async () => {
    const cwd = folder({ 'SKILL.md': skill('one') });
    const run = runner(cwd);
    const ran = async (...flags) => (await run('--reuse', ...flags)).ran.length === 1;
    await run();
    expect(await ran('--jobs', '1'), 'nothing that counts').to.equal(false);
    expect((await run()).ran, 'no flag').to.have.length(1);
    for (const flags of [
      ['--scope', 'project'],
      ['--env', 'A=value-one'],
      ['--env', 'A=value-two'],
      ['--timeout', '99'],
    ])
      expect(await ran(...flags), flags.join(' ')).to.equal(true);
    await run();
    chmodSync(join(cwd, 'SKILL.md'), 0o400);
    expect(await ran(), 'mode').to.equal(true);
    run.write('crosslab.yaml', 'ignore: [name-folder]');
    expect(await ran(), 'config').to.equal(true);
  });

  it('runs again when preparing has fetched something else', async () => {
    const run = runner(
      folder({ 'SKILL.md': skill('one'), 'crosslab.yaml': 'prepare: [[sh, -c, "date +%N > fetched"]]' }),
    );
    await run();
    expect((await run('--reuse')).ran).to.eql([]);
    const results = join(run.cache, 'results');
    const kept = readdirSync(results).map((name) => [join(results, name), readFileSync(join(results, name))]);
    await crosslab(['sweep', '--cache'], { env: { CROSSLAB_CACHE_DIR: run.cache } });
    for (const [file, data] of kept) writeFileSync(file, data);
    expect((await run('--reuse')).ran).to.have.length(1);
  });

  it('never reuses an error or a damaged result, and stores no secret', async () => {
    const server = { mcpServers: { s: { command: 'node', args: ['-e', ''], env: { API_KEY: '${API_KEY}' } } } };
    const run = runner(folder({ 'SKILL.md': skill('one'), '.mcp.json': JSON.stringify(server) }));
    for (const _ of [1, 2])
      expect(await run('--reuse', '--timeout', '0.001')).to.deep.nested.include({ exitCode: 2, 'ran.length': 1 });
    await run('--env', 'API_KEY=hunter2-hunter2');
    const [file, ...others] = readdirSync(join(run.cache, 'results')).map((name) => join(run.cache, 'results', name));
    const text = readFileSync(file, 'utf8');
    expect(others).to.eql([]);
    expect(text).to.include('API_KEY').and.not.include('hunter2');
    writeFileSync(file, text.replace('"checks"', '"other"'));
    expect((await run('--reuse', '--env', 'API_KEY=hunter2-hunter2')).ran).to.have.length(1);
  });
});
