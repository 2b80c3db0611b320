import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { findFramework } from '../../src/agents/registry.ts';
import { loadDriver, resolveTarget } from '../../src/agents/target.ts';
import { runCell } from '../../src/runner/cell.ts';
import { localBackend } from '../../src/sandbox/local.ts';
import { readSettings } from '../../src/sandbox/settings.ts';
import { planRun } from '../../src/suites/run/plan.ts';
import { Redactor } from '../../src/util/redact.ts';
import { crosslab, errorOf, folder, reportOf, statuses } from '../support/cli.ts';
import { agentRegistry } from '../support/registry.ts';

const SECRET = 'hunter2-hunter2-42';
const LOCAL = ['--sandbox', 'local', '--jobs', '1'];

describe('other releases of an agent', function () {
  this.timeout(600_000);
  let registry;
  before(async () => {
    registry = await agentRegistry({
      '0.1.0': { dependencies: { gone: '1.0.0' } },
      '1.0.0': {},
      '1.0.1': {},
      '1.1.0-alpha.1': {},
      '1.1.0': { noProgram: true },
      '1.2.0': { drops: 'greet' },
    });
  });
  after(() => registry.close());

  it('run: a range resolves, and a release that cannot be installed is an error in its own column', async () => {
    const frameworks = ['--framework', 'continue@0.1.0,continue@1.1.0,continue@1.0'];
    const { report, exitCode } = await reportOf(['run', 'hello-skill', ...frameworks, ...LOCAL], registry);
    expect(exitCode).to.equal(2);
    for (const cell of report.cells.slice(0, 2)) expect(errorOf(cell)).to.match(/^Could not install/);
    const { frameworkVersion, parts, notes } = report.cells[2];
    expect([frameworkVersion, parts[0].proof]).to.eql(['1.0.1', 'works']);
    expect(notes.join()).to.match(/outside the driver's range/);
  });

  it('run: a version that does not exist is refused', async () => {
    const { exitCode, stderr } = await crosslab(['run', 'hello-skill', '--framework', 'continue@1.0.5'], registry);
    expect([exitCode, /Could not find .*\n.*Nearest: 1.0.1 and 1.1.0/.test(stderr)], stderr).to.eql([2, true]);
  });

  it('bisect: finds the pair, masks the diff, and leaves the cache as it was', async () => {
    await crosslab(['setup', '--framework', 'continue@1.0.1', '--sandbox', 'local'], registry);
    const cached = (dir) => readdirSync(join(registry.env.CROSSLAB_CACHE_DIR, dir));
    const before = cached('agents');
    registry.downloads.length = 0;
    const subject = folder({
      'skills/greet/SKILL.md': `---\nname: greet\ndescription: Greets with ${SECRET}.\n---\nSay hello to the user, warmly.\n`,
      'crosslab.yaml': 'expectedFailures: [{ check: advertised, reason: Known. }]',
    });
    const flags = ['--framework', 'continue', '--good', '1.0.0', '--env', `API_TOKEN=${SECRET}`, '--out', folder()];
    const { stdout, stderr, exitCode } = await crosslab(['bisect', subject, ...flags, ...LOCAL, '--json'], registry);
    expect(exitCode, stderr).to.equal(0);
    const { good, bad, skipped, requests } = JSON.parse(stdout);
    expect([good, bad, skipped.map(({ version }) => version)]).to.eql(['1.0.1', '1.2.0', ['1.1.0']]);
    expect(stderr).to.match(/^1.0.0 and 1.2.0 have 2 releases between them. This will download up to 4/);
    for (const text of [requests.excerpt.join('\n'), readFileSync(requests.file, 'utf8')])
      expect(text).to.include('-description: Greets with ***.').and.not.include(SECRET);
    expect(registry.downloads).to.eql(['1.0.0', '1.2.0', '1.1.0']);
    expect([cached('agents'), cached('temporary/local')]).to.eql([before, []]);
  });

  const refusals = {
    'one framework': ['--framework', 'continue@1.0.0', '--good', '1.0.0'],
    'config-only': ['--framework', 'cursor', '--good', '1.0.0'],
    'Could not find': ['--framework', 'continue', '--good', 'banana'],
    'both mean 1.2.0': ['--framework', 'continue', '--good', '1.2'],
  };
  for (const [words, flags] of Object.entries(refusals)) {
    it(`bisect: refuses with "${words}"`, async () => {
      const { exitCode, stderr } = await crosslab(['bisect', 'hello-skill', ...flags, ...LOCAL], registry);
      expect(stderr)
        .to.include(words)
        .and.not.match(/\n\s+at /);
      expect(exitCode).to.equal(2);
    });
  }
});

describe('a release whose tools the driver calls wrongly', function () {
  this.timeout(600_000);

  it("gives an error, since the lab's own tool fails too", async () => {
    const context = { settings: readSettings(), signal: new AbortController().signal };
    const { oldest } = (await loadDriver(await findFramework('codex'))).versions;
    const target = await resolveTarget(`codex@${oldest}`, context.settings);
    target.agent.driver.tools.call = () => ({ name: 'no_such_tool', args: {} });
    const backend = () => localBackend(context.settings);
    const [planned] = await planRun(['hello-mcp'], { scope: 'user', targets: [target] }, { ...context, backend });
    await planned.prepare(() => {}, context.signal);
    const cell = await runCell(planned, { ...context, outDir: folder(), redactor: new Redactor() });
    expect(statuses(cell)).to.include({ 'tool:hello/greet used': 'error' });
    expect(errorOf(cell)).to.match(/a sound tool part of the lab's own fares no better/);
  });
});
