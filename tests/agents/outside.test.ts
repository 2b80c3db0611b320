import { chmodSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { resolveTarget } from '../../src/agents/target.ts';
import { installPin } from '../../src/sandbox/pin.ts';
import { splitVersion } from '../../src/util/framework-spec.ts';
import { crosslab, errorOf, folder, reportOf, root } from '../support/cli.ts';
import { settings } from '../support/needs.ts';

const example = (name) => readFileSync(join(root, 'examples/crush', name), 'utf8');
const manifest = (crosslab, rest) => JSON.stringify({ crosslab, ...rest }, null, 2);

/** A project with the folder `mine`. Its program only stands in for an agent: these tests are of loading. */
function project(changes = {}) {
  const files = {
    'framework.yaml': example('framework.yaml'),
    'driver.ts': example('driver.ts'),
    'package.json': manifest({ bin: { crush: './build/run.sh' } }),
    'build/run.sh': '#!/bin/sh\necho "version 3.4.5"\n',
    ...changes,
  };
  const present = Object.entries(files).filter(([, text]) => text !== undefined);
  return folder(Object.fromEntries(present.map(([path, text]) => [`mine/${path}`, text])));
}

const RUN = ['run', 'hello-skill', '--framework', './mine', '--sandbox', 'local'];
const edited = (from, to) => ({ 'driver.ts': example('driver.ts').replace(from, to) });

describe("an agent's folder outside the package", function () {
  this.timeout(60_000);

  it('tells a version from an @ in its path', () => {
    expect(splitVersion('./node_modules/@acme/agent')).to.eql({
      name: './node_modules/@acme/agent',
      version: undefined,
    });
    expect(splitVersion('../@agent@1.2')).to.eql({ name: '../@agent', version: '1.2' });
    expect(splitVersion('codex@latest')).to.eql({ name: 'codex', version: 'latest' });
  });

  const FAULTS = [
    ['no framework.yaml', { 'framework.yaml': undefined }, /\.\/mine has no framework\.yaml/],
    ['no driver', { 'driver.ts': undefined }, /mine has a package\.json, and no driver\.ts/],
    ['a slip in its syntax', { 'driver.ts': '\n\nexport default {{' }, /mine\/driver\.ts:3: /],
    ['no default export', { 'driver.ts': 'export const driver = {};' }, /its default export: must be an object/],
    ['a throw as it loads', { 'driver.ts': 'throw new Error("no luck");' }, /mine\/driver\.ts: no luck/],
    ['a missing field', edited('launch:', 'start:'), /driver\.ts: launch: must be a function/],
    ['a helper that does not exist', edited(/taggedList/g, 'tagList'), /driver\.ts: .*tagList/],
    ['no program', { 'build/run.sh': undefined }, /package\.json: there is no \.\/build\/run\.sh/],
    ['no `bin`', { 'package.json': '{}' }, /package\.json.*name each program/s],
    [
      'a range for a pin',
      { 'package.json': manifest({ bin: { a: 'a/a' } }, { dependencies: { a: '^1.0.0' } }) },
      /one version/,
    ],
    [
      'no lock',
      { 'package.json': manifest({ bin: { a: 'a/a' } }, { dependencies: { a: '1.0.0' } }) },
      /--package-lock-only/,
    ],
  ];
  for (const [what, changes, message] of FAULTS) {
    it(`is refused with the cause if it has ${what}`, async () => {
      const { exitCode, stderr } = await crosslab(RUN, { cwd: project(changes) });
      expect([exitCode, stderr]).to.satisfy(() => exitCode === 2 && message.test(stderr), stderr);
      expect(stderr).not.to.match(/^\s+at |data:text/m);
    });
  }

  it('has the version that its program prints, and is blamed for its own faults', async () => {
    const broken = edited("['crush', 'run'", "[undefined.name, 'run'");
    const cwd = project({ ...broken, 'package.json': `\ufeff${manifest({ bin: { crush: 'build/run.sh' } })}\r\n` });
    const { report } = await reportOf(RUN, { cwd, env: { CROSSLAB_CACHE_DIR: folder() } });
    expect(report.cells[0]).to.include({ framework: './mine', frameworkVersion: '3.4.5' });
    expect(report.cells[0].rerun).to.include('--framework ./mine');
    expect(errorOf(report.cells[0])).to.match(/^mine\/driver\.ts: launch\(\) failed: /);
  });

  it('says so in its own cells if it needs a newer Node, and the others run', async () => {
    const cwd = project({
      'package.json': manifest({ bin: { crush: 'build/run.sh' } }, { engines: { node: '>=99' } }),
    });
    const { report } = await reportOf([...RUN, '--framework', 'cursor'], { cwd });
    const [mine, cursor] = report.cells;
    expect(mine.checks.find(({ status }) => status === 'error')).to.satisfy(
      ({ message, hint }) => /needs Node >=99/.test(message) && /--sandbox docker/.test(hint),
    );
    expect(cursor.parts).to.eql([{ part: 'skill:hello-skill', proof: 'files-only' }]);
  });

  it('is copied with what it needs, and anew when any of that changes', async () => {
    const cwd = project({
      'package.json': manifest({ bin: { a: 'build/run.sh' }, needs: ['lib'] }),
      'lib/deep/x': '1',
    });
    const pinOf = async () => (await resolveTarget(join(cwd, 'mine'), settings)).agent.pin;
    const [pin, into] = [await pinOf(), folder()];
    chmodSync(join(cwd, 'mine/build/run.sh'), 0o644);
    await installPin(pin, into, settings);
    expect(['bin/a', 'files/lib/deep/x', 'files/driver.ts'].map((it) => existsSync(join(into, it)))).to.eql([
      true,
      true,
      false,
    ]);
    expect((await pinOf()).content).to.equal(pin.content);
    writeFileSync(join(cwd, 'mine/lib/deep/x'), '2');
    expect((await pinOf()).content).not.to.equal(pin.content);
  });

  it("is never loaded on a subject's word", async () => {
    const marker = join(folder(), 'ran');
    const cwd = project({ 'driver.ts': `require('node:fs').writeFileSync(${JSON.stringify(marker)}, '');` });
    writeFileSync(join(cwd, 'SKILL.md'), '---\nname: a\ndescription: b\n---\nc\n');
    writeFileSync(join(cwd, 'crosslab.yaml'), 'frameworks: [./mine]\n');
    const { exitCode, stderr } = await crosslab(['run', '.', '--sandbox', 'local'], { cwd });
    expect([exitCode, existsSync(marker)]).to.eql([2, false]);
    expect(stderr).to.match(/crosslab\.yaml:1.*only --framework/s);
    await crosslab(RUN, { cwd });
    expect(existsSync(marker)).to.equal(true);
  });
});
