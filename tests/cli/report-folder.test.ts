import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { execa } from 'execa';
import { eventually } from '../../src/util/waiting.ts';
import { CLI, crosslab, folder } from '../support/cli.ts';
import { scripted } from './scripted.ts';

const FILES = ['events.jsonl', 'index.html', 'junit.xml', 'report.json', 'summary.md'];
const cells = [{ id: 'a' }];
const read = (...path) => readFileSync(join(...path), 'utf8');

describe('a report folder', function () {
  this.timeout(120_000);

  async function hangingIn(cwd) {
    const running = scripted(cwd, { cells: [{ id: 'first', hangs: true }] });
    const log = join(cwd, 'out/events.jsonl');
    await eventually(30_000, async () => existsSync(log) && read(log).includes('cell.start'));
    return { running };
  }

  it('is refused to a second run, by any path, and the first keeps its log', async () => {
    const cwd = folder();
    const { running } = await hangingIn(cwd);
    symlinkSync('out', join(cwd, 'alias'));
    const second = await scripted(cwd, { cells, flags: { out: 'alias' } });
    running.kill('SIGINT');
    await running;
    expect(second.exitCode).to.equal(2);
    expect(second.stderr).to.match(new RegExp(`Another run.*${running.pid}.*alias.*\n.*--out`));
    expect(JSON.parse(read(cwd, 'out/report.json')).cells.map(({ id }) => id)).to.eql(['first']);
    expect(readdirSync(join(cwd, 'out'))).to.have.members(FILES);
  });

  it('goes to exactly one of several runs that start together', async () => {
    const cwd = folder();
    const runs = [0, 1, 2].map((id) => scripted(cwd, { cells: [{ id: `${id}`, hangs: true }] }));
    const refused = [];
    for (const run of runs) run.then(({ stderr }) => refused.push(stderr.includes('Another run')));
    await eventually(30_000, async () => refused.length === 2);
    const early = [...refused];
    for (const run of runs) run.kill('SIGKILL');
    await Promise.all(runs);
    expect([early, refused]).to.eql([
      [true, true],
      [true, true, false],
    ]);
  });

  it('is free again as soon as its run has been killed', async () => {
    const cwd = folder();
    const { running } = await hangingIn(cwd);
    running.kill('SIGKILL');
    await running;
    expect((await scripted(cwd, { cells })).exitCode).to.equal(0);
    expect(readdirSync(join(cwd, 'out'))).to.have.members(FILES);
  });

  const HAND_WRITTEN = [
    ['summary.md', '# Notes\nOur tools read crosslab.report.v1.\n'],
    ['summary.md', 'A report starts with <!-- crosslab.report.v1 -->\n'],
    ['summary.md', '<!-- crosslab.report.v1 -->\n# What that line means\n'],
    ['report.json', '{ "reads": { "schema": "crosslab.report.v1" } }'],
    ['events.jsonl', '{"note":"like crosslab.events.v1"}\n'],
    ['index.html', '<!doctype html><title>crosslab.report.v1</title>'],
  ];
  it('keeps a file that merely mentions the name of the schema', async () => {
    for (const [name, text] of HAND_WRITTEN) {
      const cwd = folder({ [`out/${name}`]: text });
      const { exitCode, stderr } = await scripted(cwd, { cells });
      expect([exitCode, read(cwd, 'out', name)], stderr).to.eql([2, text]);
      expect(readdirSync(join(cwd, 'out'))).to.eql([name]);
    }
  });

  it('has every format whole if it has report.json, wherever a SIGKILL falls', async () => {
    const killer = folder({
      'kill.cjs': `const fs = require('node:fs');
        let left = Number(process.env.STEPS);
        for (const name of ['writeFileSync', 'renameSync', 'rmSync']) {
          const real = fs[name];
          fs[name] = (path, ...rest) => {
            if (!/^out.*(json|xml|md|html)$/.test(path) || left-- > 0) return real(path, ...rest);
            if (name === 'writeFileSync') real(path, rest[0].slice(0, 10));
            process.kill(process.pid, 'SIGKILL');
          };
        }
        require('node:module').syncBuiltinESMExports();`,
    });
    const cwd = folder();
    let steps = 0;
    for (; ; steps += 2) {
      expect((await scripted(cwd, { cells })).exitCode, `after ${steps - 2} steps`).to.equal(0);
      expect(readdirSync(join(cwd, 'out'))).to.have.members(FILES);
      const env = { NODE_OPTIONS: `--require ${killer}/kill.cjs`, STEPS: `${steps}` };
      if (!(await scripted(cwd, { cells }, { env })).signal) break;
      if (!existsSync(join(cwd, 'out/report.json'))) continue;
      for (const name of FILES) expect(read(cwd, 'out', name).length, name).to.be.above(100);
    }
    expect(steps).to.be.above(8);
  });
});

describe('the line that reruns a cell', function () {
  this.timeout(120_000);
  const skill = '---\nname: dash\ndescription: Draws dashes. Use it for lines.\n---\nDraw a dash.\n';
  const local = ['--sandbox', 'local'];

  for (const [command, flags, files] of [
    ['run', ['--framework', 'cursor', ...local], { 'SKILL.md': skill }],
    ['lint', [], { 'SKILL.md': skill }],
    ['probe', local, { '.mcp.json': '{ "mcpServers": { "s": { "command": "false" } } }' }],
    ['test', local, { 'a.scenario.yaml': 'steps:\n- run: "true"\n' }],
  ]) {
    it(`of ${command} works for a folder whose name starts with a dash`, async () => {
      const cwd = folder(Object.fromEntries(Object.entries(files).map(([name, text]) => [`-dash/${name}`, text])));
      mkdirSync(join(cwd, 'out'));
      const operands = command === 'probe' ? ['./-dash'] : ['--', '-dash'];
      const first = await crosslab([command, '--json', '--out', 'out', ...flags, ...operands], { cwd });
      const [cell] = JSON.parse(first.stdout).cells;
      const line = `${cell.rerun.replace('crosslab', '"$0" "$1"')} --json`;
      const again = await execa('sh', ['-c', line, process.execPath, CLI], { cwd, reject: false });
      expect(again.exitCode, again.stderr).to.equal(first.exitCode);
      expect(JSON.parse(again.stdout).cells).to.have.length(1);
    });
  }
});
