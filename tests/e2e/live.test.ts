import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import claude from '../../frameworks/claude-code/driver.ts';
import codex from '../../frameworks/codex/driver.ts';
import { validateStream } from '../../src/suites/exec/validate.ts';
import { crosslab, folder, reportOf, root, statuses } from '../support/cli.ts';
import { KEY, startUpstream } from '../support/upstream.ts';

const LIVE = ['--live', '--sandbox=local'];
const SKILL = readFileSync(join(root, 'fixtures/hello-skill/SKILL.md'), 'utf8');
const subject = (evals, files = { 'SKILL.md': SKILL }) => {
  const named = Object.entries({ 'crosslab.yaml': JSON.stringify({ evals }), ...files });
  return join(folder(Object.fromEntries(named.map(([path, text]) => [`hello-skill/${path}`, text]))), 'hello-skill');
};
const allFiles = (dir) =>
  readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1'))
    .join('\n');

/** A model that makes the call which `choose` gives, if any, and then says `last`. */
const model = (choose, last) => (request) => {
  if (request.supplied.some(({ role }) => role === 'tool')) return { text: last };
  const call = choose(request, request.path.includes('/messages') ? claude : codex);
  return call ? { calls: [{ ...call, id: `call_${randomUUID()}` }] } : { text: 'I see.' };
};
const greeter = model((request, { skills }) => {
  const skill = skills.listed(request).find(({ name }) => name === 'hello-skill');
  return skill && JSON.stringify(request.supplied).includes('Greet Ada') && skills.use(skill, request);
}, 'Well met, Ada.');

describe('live runs, against an upstream on loopback', function () {
  this.timeout(900_000);
  let upstream;
  afterEach(() => upstream.close());

  it('send nothing and pass nothing with half of the gate', async () => {
    upstream = await startUpstream(greeter);
    const { env } = upstream;
    const unarmed = { env: { ...env, CROSSLAB_LIVE_EVAL: undefined } };
    const evaluate = ['eval', subject([{ prompt: 'Greet Ada' }]), '--framework=claude'];
    const runs = await Promise.all([
      crosslab(evaluate, { env }),
      crosslab([...evaluate, '--live'], unarmed),
      crosslab(['eval', '--battery', '--live'], unarmed),
      crosslab(['exec', '--recipe=claude-hello', '--task=Go.', '--live'], unarmed),
    ]);
    expect(runs.map(({ exitCode, stdout }) => `${exitCode}${stdout}`)).to.eql(['2', '2', '2', '1']);
    for (const { stderr } of runs) expect(stderr).to.contain('Nothing was sent');
    expect(upstream.requests).to.eql([]);
  });

  it("keep the key out of the sandbox's files and environment, and out of the events", async () => {
    const dump = 'env > env.txt; tar -cf lab.tar -C "$HOME/.." . 2>/dev/null; true';
    upstream = await startUpstream(model((request, { shell }) => shell(dump, request), `The key was ${KEY}`));
    const cwd = folder();
    const run = await crosslab(['exec', '--recipe=claude-hello', '--task=Go.', ...LIVE], { cwd, env: upstream.env });
    const { violation, events } = validateStream(run.stdout);
    expect([run.exitCode, violation]).to.eql([0, undefined]);
    expect(events.find(({ type }) => type === 'token_usage')).to.include({ input_tokens: 2000, output_tokens: 100 });
    const everything = [run.stdout, run.stderr, allFiles(cwd)].join('\n');
    for (const sign of ['ANTHROPIC_BASE_URL=http', './home/.claude', 'The key was [key]'])
      expect(everything.includes(sign), sign).to.equal(true);
    expect(everything.includes(KEY)).to.equal(false);
  });

  it('keep the log of an agent that is waiting for the model when SIGINT comes', async () => {
    const first = model((request, { shell }) => shell('echo partial | tee half.txt', request));
    upstream = await startUpstream((request) =>
      upstream.requests.length === 1 ? first(request) : void child.kill('SIGINT'),
    );
    const child = crosslab(['exec', '--recipe=codex-hello', '--task=Go.', ...LIVE], { env: upstream.env });
    const { result } = validateStream((await child).stdout);
    expect(result.result.summary).to.equal('cancelled (graceful)');
    expect(result.session_log).to.match(/\[result\][^[]*partial/);
    expect(result.output_artifacts).to.have.length(1);
  });

  it('pass the battery, and take a refused key for an error', async () => {
    upstream = await startUpstream(
      model((request, { shell }) => shell('echo hello > hello.txt', request), 'EXPERIMENT_OK'),
    );
    const battery = (env) =>
      reportOf(['eval', '--battery', '--case=E2', ...LIVE], { env: { ...upstream.env, ...env } });
    expect((await battery()).exitCode).to.equal(0);
    expect(upstream.requests).to.have.length(2);
    const { exitCode, report, out } = await battery({ CROSSLAB_LIVE_KEY: 'sk-the-wrong-key' });
    expect([exitCode, statuses(report.cells[0])]).to.eql([2, { 'case:E2 upstream': 'error', 'case:E2 swept': 'pass' }]);
    expect(allFiles(out).includes('sk-the-wrong-key')).to.equal(false);
  });

  it('measure a skill with and without it, and keep the key out of the report', async () => {
    upstream = await startUpstream(greeter);
    const dir = subject([
      { name: 'asked', prompt: 'Greet Ada', trigger: true, text: 'well met' },
      { name: 'other', prompt: 'Add 2 and 2', trigger: false, files: { 'sum.txt': 4 } },
      { name: 'typo', prompt: 'Greet Ada', part: 'skill:helo-skill' },
    ]);
    const run = await reportOf(['eval', dir, '--framework=claude,codex', '--trials=1', ...LIVE], { env: upstream.env });
    expect(run.report.cells).to.have.length(2);
    expect(run.stdout).to.contain('eval:asked: The model used the subject in 1/1');
    for (const cell of run.report.cells) {
      expect(statuses(cell)).to.include({
        'skill:hello-skill used': 'pass',
        'eval:asked triggered': 'pass',
        'eval:other not-triggered': 'pass',
        'eval:other expected-output': 'fail',
        'eval:typo trials': 'error',
      });
      const measured = (id) => cell.checks.find((check) => check.part === 'eval:asked' && check.id === id).measured;
      expect(measured('expected-output')).to.nested.include({ 'with.hits': 1, 'without.hits': 0 });
      expect(measured('trials')).to.nested.include({ 'with.input': 2000, 'without.input': 1000 });
    }
    expect((run.stdout + run.stderr + allFiles(run.out)).includes(KEY)).to.equal(false);
  });

  it("see a tool's use, and stop at the cap with an error", async () => {
    const greet = (request, { tools }) => tools.call({ name: 'mcp__hello__greet' }, {}, request);
    upstream = await startUpstream(model(greet, 'Done.'));
    const files = Object.fromEntries(
      ['.mcp.json', 'server.mjs'].map((it) => [it, readFileSync(join(root, 'fixtures/hello-mcp', it))]),
    );
    const dir = subject([{ prompt: 'Greet Ada', part: 'tool:hello/greet' }], files);
    const args = ['eval', dir, '--framework=codex', '--trials=2', '--no-baseline', '--max-requests=2', ...LIVE];
    const { report, exitCode } = await reportOf(args, { env: upstream.env });
    expect(statuses(report.cells[0])).to.include({ 'eval:1 triggered': 'pass', 'eval:1 trials': 'error' });
    expect([exitCode, upstream.requests.length]).to.eql([2, 2]);
  });

  it('go on past an error that the author expects of another part', async () => {
    upstream = await startUpstream(greeter);
    const dir = subject([], {
      'SKILL.md': SKILL,
      '.mcp.json': JSON.stringify({ web: { type: 'http', url: 'https://mcp.invalid/mcp' } }),
      'crosslab.yaml': JSON.stringify({
        evals: [{ prompt: 'Greet Ada', part: 'skill:hello-skill' }],
        expectedFailures: [{ part: 'server:web', reason: 'It is remote.' }],
      }),
    });
    const args = ['eval', dir, '--framework=codex', '--trials=1', '--no-baseline', ...LIVE];
    const { report } = await reportOf(args, { env: upstream.env });
    expect(statuses(report.cells[0])).to.include({ 'server:web advertised': 'error', 'eval:1 triggered': 'pass' });
  });

  it('do not pay for what does not load', async () => {
    upstream = await startUpstream(greeter);
    const dir = subject([{ prompt: 'Greet Ada' }], { 'SKILL.md': '# No frontmatter, so Codex leaves it out' });
    const { report, exitCode } = await reportOf(['eval', dir, '--framework=codex', ...LIVE], { env: upstream.env });
    expect(statuses(report.cells[0])).to.include({ 'skill:hello-skill advertised': 'fail', 'eval:1 trials': 'skip' });
    expect([exitCode, upstream.requests]).to.eql([1, []]);
  });
});
