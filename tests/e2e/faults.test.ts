import { once } from 'node:events';
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect } from 'chai';
import { execa } from 'execa';
import { CLI, crosslab, errorOf, folder, reportOf, statuses } from '../support/cli.ts';
import { hangingSubject, until } from '../support/hanging.ts';
import { skipBecause } from '../support/needs.ts';

const CLAUDE = ['--framework', 'claude-code'];
const skill = (name, body) => `---\nname: ${name}\ndescription: A skill called ${name}.\n---\n${body}\n`;

describe('bad input to `run`', () => {
  const closedPort = async () => {
    const server = createServer().listen(0, '127.0.0.1');
    await once(server, 'listening');
    const { port } = server.address();
    server.close();
    return port;
  };
  const refuses = async (args, message, env) => {
    const { exitCode, stderr } = await crosslab(['run', ...args], { env });
    expect(stderr)
      .to.match(message)
      .and.not.match(/\n\s+at /);
    expect([exitCode, stderr.match(/^crosslab: /gm).length]).to.eql([2, 1]);
  };

  it('a missing path', () => refuses(['helo-skill'], /no such file.*\n.*Did you mean "hello-skill"/));
  it('a folder with nothing to test', () => refuses([folder({ 'a.txt': '' })], /nothing to test/));
  it('an unknown framework', () => refuses(['hello-skill', '--framework', 'codx'], /Did you mean "codex"/));
  it('no engine', () =>
    refuses(['hello-skill', '--sandbox', 'docker'], /No Docker engine/, { DOCKER_HOST: `unix://${folder()}/none` }));
  it('a missing agent with no network', async () => {
    const env = {
      CROSSLAB_CACHE_DIR: folder(),
      npm_config_cache: folder(),
      npm_config_registry: `http://127.0.0.1:${await closedPort()}/`,
    };
    await refuses(
      ['hello-skill', '--sandbox', 'local', '--framework', 'codex,claude-code'],
      /Could not install .*ECONNREFUSED/,
      env,
    );
  });
});

describe('faults in mid-run', function () {
  this.timeout(600_000);
  before(function () {
    if (process.platform !== 'linux') skipBecause(this, 'these tests read /proc');
  });

  it('ends a hung agent at the timeout, and goes on', async () => {
    const subject = hangingSubject();
    const { report, exitCode } = await reportOf([
      'run',
      subject.dir,
      'lowercase-skill',
      ...CLAUDE,
      '--sandbox',
      'local',
      '--timeout',
      '5',
      '--jobs',
      '1',
    ]);
    expect([exitCode, errorOf(report.cells[0]), report.cells[1].checks[0].status]).to.eql([
      2,
      'Timed out after 5 s.',
      'fail',
    ]);
    expect(subject.hooks()).to.eql([]);
  });

  it('stops an agent that loops on the model', async () => {
    const hooks = { Stop: [{ hooks: [{ type: 'command', command: 'echo Go on. >&2; exit 2' }] }] };
    const dir = folder({ '.claude/settings.json': JSON.stringify({ hooks }) });
    const { report, exitCode } = await reportOf([
      'run',
      dir,
      'hello-skill',
      '--framework',
      'codex',
      '--sandbox',
      'local',
      '--jobs',
      '1',
    ]);
    expect(report.cells[0].checks.find(({ status }) => status === 'fail').cause).to.equal('endless');
    expect([exitCode, statuses(report.cells[1])['skill:hello-skill used']]).to.eql([1, 'pass']);
  });

  it("shows the finished cells when the report's disk fills up, and works again once there is room", async function () {
    const out = folder();
    const script = `mount -t tmpfs -o size=1m tmpfs "$0" || exit 77
      head -c 1020k /dev/zero > "$0/filler"
      "$@"; echo "first: $?"
      rm "$0/filler"
      "$@" > /dev/null; echo "second: $?"`;
    const command = [
      process.execPath,
      CLI,
      'run',
      'hello-skill',
      'bom-skill',
      ...CLAUDE,
      '--sandbox',
      'local',
      '--jobs',
      '1',
      '--out',
      out,
    ];
    const { stdout, stderr, exitCode } = await execa('unshare', ['-rm', 'sh', '-c', script, out, ...command], {
      reject: false,
      env: { GITHUB_ACTIONS: undefined, GITHUB_STEP_SUMMARY: undefined },
    });
    if (exitCode !== 0) skipBecause(this, `no small disk can be mounted here: ${stderr}`);
    expect(stdout).to.match(/skill:hello-skill +✓ works.*first: 2\nsecond: 0$/s);
    expect(stderr).to.match(/^crosslab: Could not write .*ENOSPC.*\nFree some space/);
  });

  it('recovers from an interrupted download, also with two runs on the one cold cache', async () => {
    const env = { CROSSLAB_CACHE_DIR: folder() };
    const agents = join(env.CROSSLAB_CACHE_DIR, 'agents');
    const args = ['run', 'hello-skill', ...CLAUDE, '--sandbox', 'local'];
    const first = crosslab(args, { env });
    await until(
      'the download starts',
      () => existsSync(agents) && readdirSync(agents).some((name) => existsSync(join(agents, name, 'node_modules'))),
    );
    first.kill('SIGKILL');
    await first;
    const both = await Promise.all([reportOf(args, { env }), reportOf(args, { env })]);
    expect(both.map(({ exitCode }) => exitCode)).to.eql([0, 0]);
    expect(both.filter(({ stdout, stderr }) => `${stdout}${stderr}`.includes('Installing'))).to.have.length(1);
    expect(readdirSync(agents)).to.have.length(1);
  });

  it('with --watch, reruns only the subject that changed', async () => {
    const [one, two] = ['one', 'two'].map((name) =>
      join(folder({ [`${name}/SKILL.md`]: skill(name, 'Old text here.') }), name),
    );
    const child = crosslab(['run', one, two, '--framework', 'cursor', '--sandbox', 'local', '--watch', '--json']);
    let printed = '';
    child.stdout.on('data', (chunk) => (printed += chunk));
    const reports = () => printed.match(/^\{$.*?^\}$/gms) ?? [];
    await until('the first run ends', () => reports().length === 1);
    writeFileSync(join(two, 'SKILL.md'), skill('two', 'New text here.'));
    await until('the second run ends', () => reports().length === 2);
    child.kill('SIGINT');
    await child;
    expect(reports().map((text) => JSON.parse(text).cells.map(({ subject }) => subject))).to.eql([
      ['one', 'two'],
      ['two'],
    ]);
  });
});
