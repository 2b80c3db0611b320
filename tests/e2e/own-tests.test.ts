import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { openLab } from '../../dist/src/index.js';
import { crosslab, folder, reportOf, root } from '../support/cli.ts';

const SKILL = '---\nname: greet\ndescription: Greets someone. Use when asked to say hello.\n---\nUse first names.\n';

async function run(cwd, ...args) {
  const flags = ['--sandbox', 'local', '--framework', 'claude-code', '--timeout', '600'];
  const result = await reportOf(['test', ...flags, ...args], { cwd });
  const checks = result.report.cells.flatMap((cell) => cell.checks);
  const faults = checks.filter(({ id }) => id === 'completed');
  expect(faults, JSON.stringify(faults)).to.eql([]);
  const lines = (prefix = '') =>
    checks
      .filter(({ location }) => location?.file.startsWith(prefix))
      .map(({ status, id, location }) => `${status} ${id}:${location.line}`);
  return { ...result, checks, lines };
}

describe("an author's own tests", function () {
  this.timeout(900_000);

  it('fail at the line of each expectation that does not hold', async () => {
    const cwd = folder({
      'skills/greet/SKILL.md': SKILL,
      'agent.scenario.yaml': `steps:
- prompt: xylophone
  model:
  - { shell: "echo hi; exit 3", expect: { blocked: true } }
  - { skill: greet, expect: { result: last names } }
  - { skill: absent }
  expect:
    offered: fetch
    notOffered: greet
    seen: xylophone
- run: "true"`,
      'cli.scenario.yaml': `files: { a: "x", ~/b: "y" }
env: { WHO: me }
steps:
- run: cat; echo " $WHO $FLAG" $(ls "$SUBJECT/skills")
  stdin: hi
  expect: { stdout: { equals: hi me on greet }, files: { ~/b: y } }
- run: |
    false
    echo unreached
  expect:
    stdout: { matches: unreached }
    files:
      a: false
      b: { lacks: z }`,
      'litter.scenario.yaml': `steps:
- { prompt: hi, expect: { offered: greet } }
- run: cp "$SUBJECT/skills/greet/SKILL.md" ~/stray.md
- uninstall: true`,
      'gated.scenario.yaml': 'frameworks: codex-cli\nsteps: [{ prompt: hi, expect: { offered: absent } }]',
    });
    const { lines, exitCode } = await run(cwd, '--env', 'FLAG=on');
    expect(lines('agent')).to.eql(
      ['blocked:4', 'result:5', 'offered:6', 'offered:8', 'offered:9', 'seen:10'].map((check) => `fail ${check}`),
    );
    expect(lines('cli')).to.eql([
      ...['pass exit-code:6', 'pass output:6', 'pass file:6'],
      ...['fail exit-code:10', 'fail output:11', 'fail file:13', 'fail file:14'],
    ]);
    expect(lines('litter').at(-1)).to.equal('fail removed:4');
    expect([lines('gated'), exitCode]).to.eql([['skip scenario:undefined'], 1]);
  });

  it('fail a red-proof if they pass without the subject', async () => {
    const cwd = folder({
      'skills/greet/SKILL.md': SKILL,
      'a.scenario.yaml': 'steps: [{ run: "true" }]',
      'a.feature': 'Feature: f\nScenario: s\n Given the subject is installed\n Then the file "x" does not exist',
    });
    const { lines, exitCode } = await run(cwd, '--red-proof');
    expect([lines(), exitCode]).to.eql([['fail red-proof:undefined', 'fail red-proof:2'], 1]);
  });

  it('can be features, which are linted, and whose ready steps can fail', async () => {
    const wrong = [
      'When I run "echo a; exit 2"\nThen the exit code is 0',
      'When I run "echo a"\nThen the output does not contain "a"',
      'Given a file "f":\n"""\nabc\n"""\nThen the file "f" contains "z"',
      'When the model runs "true"\nThen the command is blocked',
      'When I ask "hi"\nThen the tool "greet" is offered',
      'Given the subject is installed\nWhen I run "cp $SUBJECT/server.mjs ."\nAnd the subject is removed\nThen nothing is left',
    ];
    const cwd = folder({
      'docs/spec/behaviour-spec.md': 'BEH-1',
      'wrong.feature': `Feature: f\n${wrong.map((steps) => `Scenario: s\n${steps}`).join('\n')}`,
      'right.feature': `Feature: f\nScenario: s\nGiven the subject is installed
        When the model calls the tool "hello/greet" with:\n"""\n{ "name": "Ada" }\n"""
        Then the result contains "Well met, Ada."\nAnd the model sees "Well met"\nAnd the tool "greet" is offered`,
      'lint.feature': 'Feature: f\nScenario: s\nThen the comand is blocked\nScenario: t\nThen the command is blocked',
    });
    const subject = join(root, 'fixtures/hello-mcp');
    const { lines, checks } = await run(cwd, '--subject', subject, '--spec', 'docs/spec/behaviour-spec.md');
    const told = JSON.stringify(checks, null, 1);
    expect(lines('wrong'), told).to.eql([4, 7, 13, 16, 19, 24].map((line) => `fail scenario:${line}`));
    expect(lines('right'), told).to.eql(['pass scenario:2']);
    expect([...lines('lint'), ...lines('docs')]).to.eql(['fail step-defined:3', 'error scenario:5', 'fail traced:1']);
    expect(checks.find(({ id }) => id === 'step-defined').hint).to.contain('Did you mean "the command is blocked"?');
  });

  it('end with a report when a step lacks an await', async () => {
    const cwd = folder({
      'SKILL.md': SKILL,
      'a.feature': 'Feature: f\nScenario: s\nThen it is forgotten',
      'steps/a.js': "import { Then } from 'crosslab';\nThen('it is forgotten', ({ lab }) => { lab.run('sleep 60'); });",
    });
    const { exitCode, report } = await reportOf(['test', '--sandbox', 'local', '--framework', 'claude-code'], { cwd });
    expect([exitCode, report.problems.join()]).to.satisfy(
      ([code, text]) => code === 2 && /lacks an `await`/.test(text),
    );
  });

  it('keep the values of --env out of the report, and withhold only the subject in a red-proof', async () => {
    const cwd = folder({
      'SKILL.md': SKILL,
      'crosslab.yaml': 'env: { MODE: on-duty }',
      'a.feature': `Feature: f
        Scenario: needs it\nGiven the subject is installed\nWhen I run "ls $SUBJECT"\nThen the exit code is 0
        Scenario: does not\nGiven the subject is installed\nWhen I run "echo $MODE"\nThen the output contains "on-duty"`,
    });
    const { checks, report } = await run(cwd, '--red-proof', '--env', 'TOKEN=hunter2hunter2');
    expect(checks.filter(({ id }) => id === 'red-proof').map(({ status }) => status)).to.eql(['pass', 'fail']);
    expect(JSON.stringify(report)).to.include('--env TOKEN').and.not.include('hunter2');
  });

  it('can be mocha files, which cannot pass by ending early or by being empty', async () => {
    const cwd = folder({
      'a.test.ts': `import assert from 'node:assert'; import { openLab } from 'crosslab';\nconst n: number = 1;\nit('good', async () => (await openLab({ framework: 'codex' })).dispose());\nit('bad', () => assert.equal(n, 2));\nit('later');`,
      'exits.test.mjs': "it('quits', () => process.exit(0));",
      'empty.test.mjs': '',
      'only.test.mjs': "it.only('one', () => {}); it('other', () => { throw new Error('no'); });",
    });
    const alone = await run(cwd, 'empty.test.mjs');
    expect(alone.checks[0].message).to.equal('mocha is not installed beside this test.');
    mkdirSync(join(cwd, 'node_modules'));
    symlinkSync(root, join(cwd, 'node_modules/crosslab'));
    symlinkSync(join(root, 'node_modules/mocha'), join(cwd, 'node_modules/mocha'));
    const { lines } = await run(cwd, 'a.test.ts', 'exits.test.mjs', 'empty.test.mjs', 'only.test.mjs');
    expect(lines('a.')).to.eql(['pass test:undefined', 'fail test:4', 'skip test:undefined']);
    expect(['exits', 'empty', 'only'].map((name) => lines(name).join().split(' ')[0])).to.eql([
      'fail',
      'fail',
      'error',
    ]);
  });

  it('are refused, with the cause, when the arguments are wrong', async () => {
    const cwd = folder({ 'a.feature': 'Feature: f\n@requires:hook\nScenario: s\nThen nothing is left' });
    const cases = [
      [['nope'], 'nope: no such file'],
      [['a.feature:9'], 'no scenario starts here'],
      [[], 'Did you mean "hooks"?'],
      [['--idempotent'], 'is for shell stages'],
    ];
    for (const [args, message] of cases) {
      const { exitCode, stderr } = await crosslab(['test', '--sandbox', 'local', ...args], { cwd });
      expect(stderr).to.contain(message);
      expect(exitCode).to.equal(2);
    }
  });
});

describe('the library', function () {
  this.timeout(900_000);
  let lab;
  before(async () => {
    lab = await openLab({ framework: 'claude-code', sandbox: 'local' });
    await lab.install(join(root, 'fixtures/full-plugin'));
  });
  after(() => lab?.dispose());

  it('runs slash commands and subagents, and sees through a changed PATH', async () => {
    const turn = await lab.ask('/bump 9.9.9', [
      { subagent: 'proofreader' },
      { shell: 'PATH=/nowhere' },
      { say: 'Bye.' },
    ]);
    expect(turn.seen).to.contain('Raise the version in every manifest to');
    expect(turn.results[0].text).to.contain('You are a proofreader.');
    expect(turn.results[1].blocked).to.equal(false);
    expect(turn.stdout).to.contain('Bye.');
  });

  it('refuses a script that it cannot play', async () => {
    const messageOf = (script) => lab.ask('hi', script).catch(({ message }) => message);
    expect(await messageOf([{ shel: 'x' }])).to.contain('a list of steps');
    expect(await messageOf([{ shell: 'if' }])).to.contain('cannot parse');
    expect(await messageOf([{ say: 'a' }, { shell: 'true' }])).to.contain('after "say"');
  });
});
