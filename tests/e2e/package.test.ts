import { cpSync, existsSync, lstatSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from 'chai';
import { execa } from 'execa';
import { parse } from 'yaml';
import { realFrameworks } from '../../src/agents/registry.ts';
import { readPin } from '../../src/sandbox/pin.ts';
import { folder, root, statuses } from '../support/cli.ts';
import { needDocker, skipBecause } from '../support/needs.ts';
import { actionRunner } from './action.ts';

const skill = (name) =>
  `---\nname: ${name}\ndescription: Helps with ${name} files.\n---\nOpen the ${name} file first.\n`;
const SKILLS = { 'skills/pdf/SKILL.md': skill('pdf'), 'skills/csv/SKILL.md': `\ufeff${skill('csv')}` };
const OUTSIDE_CI = { GITHUB_ACTIONS: undefined, GITHUB_STEP_SUMMARY: undefined };

/** The checkout as it is now, in a repository of its own: packing builds, and must not replace the dist/ under test. */
async function snapshot() {
  const { stdout } = await execa('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    cwd: root,
  });
  const files = stdout.split('\0').filter((file) => file && lstatSync(join(root, file), { throwIfNoEntry: false }));
  const cwd = folder();
  for (const file of files) cpSync(join(root, file), join(cwd, file), { verbatimSymlinks: true });
  await execa({ cwd })`git init -q`;
  await execa({ cwd })`git add --force .`;
  await execa({ cwd })`git -c user.name=test -c user.email=test@localhost -c commit.gpgsign=false commit -qm snapshot`;
  return { source: cwd, files };
}

const SPECS = {
  async 'a tarball'(source) {
    const destination = folder();
    symlinkSync(join(root, 'node_modules'), join(source, 'node_modules'));
    await execa({ cwd: source })`npm pack --pack-destination ${destination}`;
    rmSync(join(source, 'node_modules'));
    return join(destination, readdirSync(destination)[0]);
  },
  'a git URL': async (source) => `git+${pathToFileURL(source)}`,
};

describe('the package', function () {
  this.timeout(900_000);
  let checkout;
  const projects = [];
  before(async () => {
    checkout = await snapshot();
  });

  for (const [way, specOf] of Object.entries(SPECS)) {
    describe(`installed from ${way}`, () => {
      const cwd = folder({ 'package.json': '{ "type": "module" }', ...SKILLS });
      const installed = join(cwd, 'node_modules/crosslab');
      projects.push(cwd);
      before(async () => {
        await execa({ cwd })`npm install --save-dev --prefer-offline --no-audit ${await specOf(checkout.source)}`;
      });

      for (const sandbox of ['local', 'docker']) {
        it(`finds the one broken skill of a repository in the ${sandbox} sandbox`, async function () {
          if (sandbox === 'docker') await needDocker(this);
          const args = ['run', '.', '--framework', 'codex', '--sandbox', sandbox, '--json'];
          const result = await execa(join(cwd, 'node_modules/.bin/crosslab'), args, {
            cwd,
            reject: false,
            env: OUTSIDE_CI,
          });
          expect(result.exitCode, result.stderr).to.equal(1);
          const [cell] = JSON.parse(result.stdout).cells;
          expect(cell.sandbox.kind).to.equal(sandbox);
          expect(statuses(cell)).to.include({ 'skill:pdf used': 'pass', 'skill:csv advertised': 'fail' });
          expect(readFileSync(join(cwd, 'crosslab-report/index.html'), 'utf8')).to.match(/byte-order mark/);
        });
      }

      it('holds every fixture, pin and asset, and no agent', async () => {
        const wanted = checkout.files.filter((file) =>
          /^(fixtures|assets|schemas|frameworks(?!.*(\.ts|\/expected\.json)$))\//.test(file),
        );
        // npm packs no links.
        const packable = wanted.filter((file) => lstatSync(join(root, file)).isFile());
        expect(packable.filter((file) => !existsSync(join(installed, file)))).to.eql([]);
        const packages = Object.keys(JSON.parse(readFileSync(join(cwd, 'package-lock.json'), 'utf8')).packages).join(
          '\n',
        );
        for (const { id, dir } of await realFrameworks()) {
          expect(packages).not.to.include(`node_modules/${readPin(id, dir).package}`);
          expect(readdirSync(join(installed, 'frameworks', id))).not.to.include('node_modules');
        }
      });
    });
  }

  describe('as a dev dependency', () => {
    const [cwd] = projects;

    it('exports the library with types', async () => {
      const program = [
        "import { LabError } from 'crosslab';",
        '// @ts-expect-error: only real types refuse this',
        'new LabError(1);',
        "console.log(new LabError('what', 'next').hint);",
      ];
      writeFileSync(join(cwd, 'use.ts'), program.join('\n'));
      const tsc = join(root, 'node_modules/typescript/bin/tsc');
      await execa({
        cwd,
      })`node ${tsc} --strict --module nodenext --skipLibCheck --typeRoots ${join(root, 'node_modules/@types')} --types node use.ts`;
      expect((await execa({ cwd })`node use.js`).stdout).to.equal('next');
    });

    it("runs the example of an agent's folder, whose driver has the package's types", async function () {
      const env = process.env.CROSSLAB_TEST_CRUSH_ENV ?? skipBecause(this, 'CROSSLAB_TEST_CRUSH_ENV is not set.');
      await needDocker(this);
      cpSync(join(cwd, 'node_modules/crosslab/examples/crush'), join(cwd, 'crush'), { recursive: true });
      symlinkSync(env, join(cwd, 'crush/env'));
      const types = ['--strict', '--module', 'nodenext', '--skipLibCheck', '--noEmit', '--types', 'node'];
      const tsc = join(root, 'node_modules/typescript/bin/tsc');
      await execa({ cwd })`node ${tsc} ${types} --typeRoots ${join(root, 'node_modules/@types')} crush/driver.ts`;
      const cli = async (...args) =>
        JSON.parse(
          (
            await execa(join(cwd, 'node_modules/.bin/crosslab'), [...args, '--json'], {
              cwd,
              env: OUTSIDE_CI,
              reject: false,
            })
          ).stdout,
        );

      expect((await cli('check-driver', './crush', '--sandbox', 'local')).exitCode).to.equal(0);
      const { cells } = await cli('run', 'skills/pdf', '--framework', './crush', '--sandbox', 'docker');
      expect(cells[0]).to.include({ framework: './crush', frameworkVersion: '0.46.1' });
      expect(cells[0].parts).to.eql([{ part: 'skill:pdf', proof: 'works' }]);

      const driver = join(cwd, 'crush/driver.ts');
      writeFileSync(
        driver,
        readFileSync(driver, 'utf8').replace('file_path: path } })', 'path } })').replace("'bash'", "'sh'"),
      );
      const wrong = await cli('check-driver', './crush', '--sandbox', 'local');
      const failed = wrong.cells.filter(({ checks }) => checks.some(({ status }) => status === 'fail'));
      expect(failed.map(({ subject }) => subject)).to.eql(['hello-skill', 'actions']);
      rmSync(join(cwd, 'crush'), { recursive: true });
    });

    it('holds the action that the workflow from `init` names, which annotates the broken file', async () => {
      await execa({ cwd })`${join(cwd, 'node_modules/.bin/crosslab')} init --framework codex`;
      const step = parse(readFileSync(join(cwd, '.github/workflows/crosslab.yml'), 'utf8')).jobs.crosslab.steps.at(-1);
      const run = actionRunner(join(cwd, step.uses), cwd, { ...step.with, sandbox: 'local', args: '--jobs 1' });
      const { outputs } = await run('setup');
      const result = await run('run');
      expect([result.exitCode, result.outputs['exit-code']], result.all).to.eql([1, '1']);
      expect(result.stdout).to.match(/^::error title=skill%3Acsv in codex,file=skills\/csv\/SKILL.md/m);
      expect(result.summary).to.include('crosslab: Failed').and.include('skill:csv in codex');
      expect(readdirSync(outputs.report)).to.include('index.html');
      expect((await run('run')).stdout).to.match(/(\d+) cells?, \1 reused/);
      expect((await run('pack')).exitCode).to.equal(0);
    });
  });
});
