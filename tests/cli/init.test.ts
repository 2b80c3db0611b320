import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { parse } from 'yaml';
import { defaultFrameworks } from '../../src/agents/registry.ts';
import { configSchema, readConfig } from '../../src/capability/config.ts';
import { crosslab, folder, root } from '../support/cli.ts';

const SKILL = '---\nname: pdf\ndescription: Reads PDFs.\n---\nRead it.\n';
const WORKFLOW = '.github/workflows/crosslab.yml';
const read = (...path) => readFileSync(join(...path), 'utf8');
const stepsIn = (cwd) => parse(read(cwd, WORKFLOW)).jobs.crosslab.steps.slice(2);

describe('crosslab init', () => {
  it('says what it found, writes a config and a workflow, and can be run twice', async () => {
    const cwd = folder({ 'skills/pdf/SKILL.md': SKILL });
    const first = await crosslab(['init'], { cwd });
    expect(first.stdout).to.include('Found 1 skill: pdf').and.include('needs crosslab as a dev dependency');
    expect((await readConfig(cwd)).frameworks).to.eql((await defaultFrameworks()).map(({ id }) => id));
    expect(stepsIn(cwd)).to.eql([{ run: 'npm install' }, { uses: './node_modules/crosslab', with: { subjects: '.' } }]);

    const written = [read(cwd, 'crosslab.yaml'), read(cwd, WORKFLOW)];
    const second = await crosslab(['init', '--framework', 'codex'], { cwd });
    expect([first.exitCode, second.exitCode]).to.eql([0, 0]);
    expect(second.stdout).to.include('Kept crosslab.yaml').and.not.include('Wrote');
    expect([read(cwd, 'crosslab.yaml'), read(cwd, WORKFLOW)]).to.eql(written);
  });

  it('writes a weekly job for each real agent of crosslab.yaml, only if asked', async () => {
    const cwd = folder({ 'SKILL.md': SKILL, 'crosslab.yaml': 'frameworks: [codex@0.170.0, cursor, copilot@latest]' });
    expect((await crosslab(['init'], { cwd })).stdout).not.to.include('weekly');
    expect((await crosslab(['init', '--weekly', '--framework', 'cursor'], { cwd })).stderr).to.include('a real agent');
    await crosslab(['init', '--weekly'], { cwd });
    expect(parse(read(cwd, '.github/workflows/crosslab-weekly.yml')).jobs.newest.strategy.matrix.include).to.eql([
      { agent: 'codex', pinned: 'codex@0.170.0' },
      { agent: 'copilot', pinned: 'copilot' },
    ]);
  });

  it('respects files with the other extension', async () => {
    const cwd = folder({ 'SKILL.md': SKILL, 'crosslab.yml': '', '.github/workflows/crosslab.yaml': '' });
    expect((await crosslab(['init'], { cwd })).stdout)
      .to.include('Kept crosslab.yml')
      .and.not.include('Wrote');
  });

  it("puts the workflow at the repository's root, with the project's own package manager", async () => {
    const repository = folder({
      '.git/HEAD': '',
      'tools/package.json': '\ufeff{\r\n\t"devDependencies": { "crosslab": "file:../../crosslab.tgz" }\r\n}',
      'tools/pnpm-lock.yaml': '',
      'tools/my #skill/SKILL.md': SKILL,
    });
    const { stdout } = await crosslab(['init', '--framework', 'Codex-CLI'], {
      cwd: join(repository, 'tools/my #skill'),
    });
    expect(stdout).to.include('CI cannot reach file:../../crosslab.tgz');
    expect((await readConfig(join(repository, 'tools/my #skill'))).frameworks).to.eql(['codex']);
    expect(stepsIn(repository).slice(1)).to.eql([
      { run: 'pnpm install --frozen-lockfile', 'working-directory': 'tools' },
      { uses: './tools/node_modules/crosslab', with: { subjects: './tools/my #skill' } },
    ]);
  });

  const NPM = { 'package.json': '{ "workspaces": ["packages/*"] }', 'package-lock.json': '' };
  const PNPM = { 'pnpm-workspace.yaml': 'packages: [packages/*]', 'pnpm-lock.yaml': '' };
  const YARN = { 'package.json': '{ "workspaces": { "packages": ["packages/*"] } }', 'yarn.lock': '' };
  const [pnpm, yarn] = ['pnpm install --frozen-lockfile', 'yarn install --frozen-lockfile'];
  const workspaces = {
    npm: [NPM, 'npm ci', ''],
    'npm, installed in the member': [
      { ...NPM, 'packages/a/node_modules/crosslab/action.yml': '' },
      'npm ci',
      'packages/a/',
    ],
    pnpm: [PNPM, pnpm, 'packages/a/'],
    'pnpm, hoisted': [{ ...PNPM, '.npmrc': 'node-linker=hoisted' }, pnpm, ''],
    'pnpm, with no lock file': [{ 'pnpm-workspace.yaml': 'packages: [packages/*]' }, 'pnpm install', 'packages/a/'],
    Yarn: [YARN, yarn, ''],
    "Yarn, with pnpm's layout": [{ ...YARN, '.yarnrc.yml': 'nodeLinker: pnpm' }, yarn, 'packages/a/'],
  };
  for (const [name, [files, run, holder]] of Object.entries(workspaces)) {
    it(`installs at a workspace's root, and finds the action: ${name}`, async () => {
      const cwd = folder({
        '.git/HEAD': '',
        'packages/a/package.json': '{ "name": "a", "devDependencies": { "crosslab": "1" } }',
        'packages/a/SKILL.md': SKILL,
        ...files,
      });
      await crosslab(['init'], { cwd: join(cwd, 'packages/a') });
      expect(stepsIn(cwd).slice(-2)).to.eql([
        { run },
        { uses: `./${holder}node_modules/crosslab`, with: { subjects: './packages/a' } },
      ]);
      expect(read(cwd, 'packages/a/crosslab.yaml')).to.include(`$schema=${holder ? '' : '../../'}node_modules/`);
    });
  }

  it("also runs the author's own tests, and not those of another runner", async () => {
    const other = { 'SKILL.md': SKILL, 'a.test.ts': "import { it } from 'vitest';" };
    const [without, cwd] = [folder(other), folder({ ...other, 'tests/a.scenario.yaml': 'steps: []' })];
    await crosslab(['init'], { cwd: without });
    expect(stepsIn(without)).to.have.length(2);
    expect((await crosslab(['init'], { cwd })).stdout).to.include('Found 1 test of your own');
    const step = stepsIn(cwd).at(-1);
    expect(step.with).to.eql({ command: 'test', subjects: '.', 'artifact-name': 'crosslab-test-report', cache: false });
    expect(parse(read(root, 'action.yml')).inputs).to.include.keys(Object.keys(step.with));
  });

  it('offers examples that are valid once they are uncommented, whatever a server is called', async () => {
    const mcpServers = { 'a"\nb: c': { type: 'http', url: 'http://localhost:3000/mcp' } };
    const cwd = folder({
      '.mcp.json': JSON.stringify({ mcpServers }),
      'hooks/hooks.json': '{ "hooks": { "PreToolUse": [{ "hooks": [{ "type": "command", "command": "true" }] }] } }',
      'package.json': '{ "scripts": { "build": "tsc" } }',
    });
    await crosslab(['init'], { cwd });
    const config = parse(read(cwd, 'crosslab.yaml').replace(/^# (?=\w+:$| )/gm, ''));
    expect(config).to.have.keys('frameworks', 'prepare', 'env', 'start', 'calls', 'shell', 'expectedFailures');
    expect(configSchema.safeParse(config).error).to.equal(undefined);
  });

  it('writes nothing for a folder with nothing to test, or an unknown framework', async () => {
    const [empty, skill] = [folder(), folder({ 'SKILL.md': SKILL })];
    const nothing = await crosslab(['init'], { cwd: empty });
    const unknown = await crosslab(['init', '--framework', 'codx'], { cwd: skill });
    expect([nothing.exitCode, unknown.exitCode]).to.eql([2, 2]);
    expect(nothing.stderr).to.include('nothing to test');
    expect(unknown.stderr).to.include('Did you mean "codex"?');
    expect([readdirSync(empty), readdirSync(skill)]).to.eql([[], ['SKILL.md']]);
  });
});
