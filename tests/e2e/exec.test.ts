import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { resolveTarget } from '../../src/agents/target.ts';
import { chooseBackend } from '../../src/sandbox/choose.ts';
import { openHost } from '../../src/sandbox/host.ts';
import { imageTag } from '../../src/sandbox/image-tag.ts';
import { descendantsOf, orphansOf } from '../../src/suites/exec/battery/orphans.ts';
import { validateStream } from '../../src/suites/exec/validate.ts';
import { crosslab, folder, reportOf } from '../support/cli.ts';
import { needDocker, settings } from '../support/needs.ts';
import { UNARMED } from '../support/upstream.ts';

const HELLO = ['--recipe', 'claude-hello', '--task', 'Go.'];
const exec = (args, options) => crosslab(['exec', ...args], { env: UNARMED, ...options });
const notPassed = ({ cells }) =>
  cells.flatMap(({ checks }) => checks).filter(({ id, status }) => status !== 'pass' && id !== 'latency');

describe('crosslab exec', function () {
  this.timeout(900_000);

  it('exits with 2 on bad usage and 1 on a bad recipe, with no event', async () => {
    const runs = await Promise.all([
      ...['0', '-1', 'NaN', 'inf'].map((seconds) => exec([...HELLO, '--timeout', seconds])),
      exec([...HELLO, '--json', 'yes']),
      exec(['--recipe', folder(), '--task', 'Go.']),
    ]);
    expect(runs.map(({ exitCode, stdout }) => `${exitCode}${stdout}`)).to.eql(['2', '2', '2', '2', '2', '1']);
  });

  it('answers with a line of text when there is no script, and prints one line with --json false', async () => {
    const { exitCode, stdout } = await exec([...HELLO, '--sandbox', 'local', '--json', 'false']);
    expect([exitCode, stdout]).to.eql([0, 'success: Claude Code finished after 1 model request']);
  });

  it("prints nothing of a model's that GitHub's runner would obey", async () => {
    const cwd = folder({ said: '[{ say: "##[error]forged" }]', failed: '[{ skill: "##[error]forged" }]' });
    const [events, line] = await Promise.all([
      exec([...HELLO, '--sandbox=local', '--script=said'], { cwd }),
      exec([...HELLO, '--sandbox=local', '--script=failed', '--json=false'], { cwd }),
    ]);
    for (const { stdout, stderr } of [events, line])
      expect(stdout + stderr)
        .to.include('forged')
        .and.not.include('##[');
    expect(JSON.stringify(events.stdout.split('\n').map((it) => JSON.parse(it)))).to.include('##[error]forged');
  });

  for (const agent of ['claude', 'codex']) {
    it(`installs a recipe's skill and subagent in ${agent}, and fails a step that it cannot take`, async () => {
      const cwd = folder({
        'recipe.yaml': 'name: crew\nversion: 1.0.0\ndefault_agent: main',
        'agents/main.yaml': `name: main\nagent: ${agent}\nskills: [knots]\nsubagents: [bosun]`,
        'agents/bosun.yaml': `name: bosun\nagent: ${agent}`,
        'skills/knots/SKILL.md': '---\nname: knots\ndescription: Ties knots.\n---\nUse a bowline.',
        script:
          '[{ skill: knots }, { subagent: bosun }, { shell: "echo x > made; ln -s /etc link" }, { skill: ghost }]',
      });
      const { exitCode, stdout } = await exec(['--recipe=.', '--task=Go.', '--script=script', '--sandbox=local'], {
        cwd,
      });
      const { violation, result } = validateStream(stdout);
      expect([exitCode, violation]).to.eql([3, undefined]);
      expect(result.result.summary).to.match(/^run failed: .* did not offer .*"ghost"/);
      expect(result.output_artifacts.map((path) => readFileSync(path, 'utf8'))).to.eql(['x\n']);
    });
  }

  it('passes the local battery where it is stopped or killed', async () => {
    const { report } = await reportOf(['eval', '--battery', '--sandbox=local', '--case=E4-graceful,E8'], {
      env: UNARMED,
    });
    expect([report.cells.length, notPassed(report)]).to.eql([2, []]);
  });

  it('is swept by a sweep that sees a process', async () => {
    const host = await openHost(settings, folder());
    const child = await host.spawn({ argv: ['sh', '-c', 'sleep 600 & echo started; wait'] });
    await new Promise((resolve) => child.stdout.once('data', resolve));
    const started = new Set(await descendantsOf(host, child.pid));
    const orphans = await orphansOf(host, { kind: 'local' }, undefined, started, 0).finally(() => host.dispose());
    expect(orphans).to.have.length(1);
  });

  describe('in Docker', () => {
    let backend;
    before(async function () {
      await needDocker(this);
      backend = await chooseBackend('docker', settings);
    });
    after(() => backend?.close());

    it('passes the acceptance battery without a key', async () => {
      const { report, exitCode } = await reportOf(['eval', '--battery', '--sandbox=docker', '--jobs=2'], {
        env: UNARMED,
      });
      expect(notPassed(report)).to.eql([]);
      expect(report.cells.map(({ checks }) => checks.at(-1).id)).to.eql(Array(10).fill('swept'));
      expect(exitCode).to.equal(0);
    });

    it('takes --image, and leaves no container when its stdout is closed', async () => {
      const { pin } = (await resolveTarget('claude', settings)).agent;
      await backend.prepare(pin, () => {});
      const cwd = folder();
      const child = exec([...HELLO, '--image', imageTag(pin), '--result-file', 'result.json'], { cwd });
      let seen = '';
      child.stdout.on('data', (chunk) => {
        seen += chunk;
        if (seen.includes('"launch"')) child.stdout.destroy();
      });
      expect((await child).exitCode).to.equal(3);
      expect(readFileSync(join(cwd, 'result.json'), 'utf8')).to.contain('cancelled (hard) by a closed stdout');
      expect(await orphansOf(undefined, backend, /"run-([\w-]+)"/.exec(seen)[1], new Set())).to.eql([]);
    });

    it("is swept by a sweep that sees that run's container, and no other", async () => {
      await backend.prepare(undefined, () => {});
      const sandbox = await backend.open();
      const sweep = (runId) => orphansOf(undefined, backend, runId, new Set(), 0);
      expect(await sweep('another-run')).to.eql([]);
      expect(await sweep(backend.labels()['crosslab.run'])).to.have.length(1);
      await sandbox.dispose();
    });
  });
});
