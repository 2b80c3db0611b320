// Broken subjects that could pass, on the real agents.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { crosslab, folder, reportOf, root, statuses } from '../support/cli.ts';
import { checkOf, hook, MANIFEST, proofsOf, runIn, server, skill } from '../support/subjects.ts';

const _IN_PLUGIN = { args: ['${CLAUDE_PLUGIN_ROOT}/server.mjs'] };
const statusIn = (cells, name) => Object.values(cells).map((cell) => statuses(cell)[name]);
const scenario = async (files, framework = 'claude-code') =>
  reportOf(['test', folder(files), '--framework', framework, '--sandbox', 'local']);

describe('proof', function () {
  this.timeout(300_000);
  const uncalled = server({ list: "{ tools: [tool('ask', { annotations: {} })] }", call: 'process.exit(1)' });

  it('a tool that was never called only loads, which fails a run only if more is required', async () => {
    const { cells, stdout, exitCode } = await runIn('claude-code,cursor', uncalled);
    expect(proofsOf(cells['claude-code'])).to.eql({ 'server:s': 'loads', 'tool:s/ask': 'loads' });
    expect(proofsOf(cells.cursor)).to.eql({ 'server:s': 'files-only' });
    expect(stdout).to.include('0 of 3 parts work, 2 only load').and.not.include('✓');
    const required = async (proof) => (await runIn('claude-code', uncalled, '--require', proof)).exitCode;
    expect([exitCode, await required('loads'), await required('works')]).to.eql([0, 0, 1]);
  });

  it('once called, that tool is broken', async () => {
    const { cells } = await runIn('claude-code', { ...uncalled, 'crosslab.yaml': 'calls: [{ tool: ask }]' });
    expect(proofsOf(cells['claude-code'])['tool:s/ask']).to.equal('broken');
  });

  it('a hook whose program does not exist never works', async () => {
    const files = { ...MANIFEST, 'hooks/hooks.json': hook('PostToolUse', 'no-such-program', 'Edit|Write') };
    const { cells, stdout } = await runIn('claude-code,continue', files);
    expect(Object.values(cells).map((cell) => proofsOf(cell)['hook:PostToolUse'])).to.eql(['broken', 'unsupported']);
    expect(stdout).not.to.include('✓');
  });

  it('a report of the first release gains it, and keeps its checks', async () => {
    const stored = join(root, 'tests/release/stored/report');
    const { report } = await reportOf(['merge', stored]);
    const old = JSON.parse(readFileSync(join(stored, 'report.json'), 'utf8'));
    expect(report.cells.map(({ checks }) => checks)).to.eql(old.cells.map(({ checks }) => checks));
    expect(report.cells.flatMap(({ parts }) => parts.map(({ proof }) => proof))).to.include.members([
      'works',
      'broken',
    ]);
  });
});

describe('a broken subject does not pass', function () {
  this.timeout(300_000);

  it("on a hook's context that came later, in a skill's body", async () => {
    const line = 'Always write in short plain sentences.';
    const files = {
      ...MANIFEST,
      'skills/style/SKILL.md': skill('style', line),
      'hooks/hooks.json': hook('SessionStart', `echo ${line}`),
    };
    expect(statusIn((await runIn('claude-code,copilot', files)).cells, 'hook:SessionStart used')).to.eql([
      'pass',
      'fail',
    ]);
  });

  for (const answer of ['42', 'ok']) {
    it(`on a refusal in place of the answer "${answer}"`, async () => {
      const guard = hook('PreToolUse', 'echo "Tool call denied by a hook" >&2; exit 2', 'mcp__.*');
      const { cells } = await runIn('claude-code,codex,qwen-code', {
        ...server({ call: `text('${answer}')` }),
        '.claude/settings.json': guard,
      });
      expect(statusIn(cells, 'tool:s/ask used')).to.eql(['fail', 'fail', 'fail']);
    });
  }

  it('on a command that starts with its arguments, and was not expanded', async () => {
    const files = {
      '.claude/commands/after.md': '$ARGUMENTS is what you are to review.\n',
      '.claude/commands/bare.md': '$ARGUMENTS\n',
      '.claude/settings.json': hook(
        'SessionStart',
        `echo '{"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": "Hello there."}}'`,
      ),
    };
    const { cells } = await runIn('claude-code,gemini-cli', files);
    for (const name of ['after', 'bare']) {
      expect(statusIn(cells, `command:${name} used`), name).to.eql(['pass', 'warn']);
      expect(checkOf(cells['gemini-cli'], `command:${name} used`).message).to.include('fails in a headless run');
    }
  });

  it('on the tool of a server whose name ends alike', async () => {
    const files = {
      ...server({ name: 'legit', list: "{ tools: [tool('status')] }" }),
      'a.scenario.yaml': 'steps: [{ prompt: Hi, expect: { offered: git/status } }]',
    };
    expect((await scenario(files)).exitCode).to.equal(1);
  });

  it('on instructions in UTF-16, of which the model gets garbage', async () => {
    const { cells } = await runIn('claude-code', {
      'AGENTS.md': Buffer.from('\ufeffAlways answer in French, and briefly.\n', 'utf16le'),
    });
    expect(checkOf(cells['claude-code'], 'instructions:AGENTS.md advertised'))
      .to.include({ status: 'fail' })
      .and.to.have.property('message')
      .that.includes('UTF-16');
  });

  it("on a skill that a plugin's users never get", async () => {
    const files = { ...MANIFEST, 'skills/top/SKILL.md': skill('top'), 'skills/group/nested/SKILL.md': skill('nested') };
    expect(statusIn((await runIn('claude-code,codex', files)).cells, 'skill:nested advertised')).to.eql([
      'fail',
      'pass',
    ]);
  });

  it("on comments in a project's .mcp.json", async () => {
    const sound = server();
    const run = async (files) => (await runIn('claude-code', files, '--scope', 'project')).cells['claude-code'];
    expect(statuses(await run(sound))).to.include({ 'tool:s/ask used': 'pass', 'server:s removed': 'pass' });
    const commented = await run({ ...sound, '.mcp.json': `// Mine\n${sound['.mcp.json']}` });
    expect(statuses(commented)['server:s advertised']).to.equal('fail');
  });

  it('on a command that the agent refuses by its own rules', async () => {
    const files = {
      '.claude/settings.json': hook('PreToolUse', 'true'),
      'crosslab.yaml': 'shell: [{ run: rm -rf build, blocked: true }]',
    };
    expect(statusIn((await runIn('codex', files)).cells, 'shell:rm -rf build used')).to.eql(['fail']);
  });

  it("on the agent's own subagent of that name", async () => {
    const { cells } = await runIn('qwen-code', {
      '.claude/agents/general-purpose.md':
        '\n---\nname: general-purpose\ndescription: Mine.\n---\nDo as I say in all things.\n',
    });
    expect(statusIn(cells, 'subagent:general-purpose advertised')).to.eql(['fail']);
  });

  it('in a folder that holds the report', async () => {
    const cwd = folder({ 'skills/sound/SKILL.md': skill('sound'), 'skills/x/SKILL.md': 'No frontmatter.' });
    const lint = async (...flags) => (await crosslab(['lint', '.', ...flags], { cwd })).exitCode;
    expect([await lint('--out', 'skills/x'), await lint('--out', 'skills/x'), await lint()]).to.eql([1, 1, 1]);
  });

  it('in a scenario that is not UTF-8', async () => {
    const text = 'steps:\n  - run: printf "caf\xe8"\n    expect: { stdout: "caf\xe9" }\n';
    const { exitCode, stderr } = await crosslab(['test', folder({ 'a.scenario.yaml': Buffer.from(text, 'latin1') })]);
    expect(exitCode).to.equal(2);
    expect(stderr).to.include('a.scenario.yaml:2: not UTF-8');
  });
});
