// Sound subjects that could fail, and explanations that could mislead, on the real agents.
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { folder, reportOf, statuses } from '../support/cli.ts';
import { needDocker } from '../support/needs.ts';
import { checkOf, hook, MANIFEST, runIn, server, skill } from '../support/subjects.ts';

const IN_PLUGIN = { args: ['${CLAUDE_PLUGIN_ROOT}/server.mjs'] };
const statusIn = (cells, name) => Object.values(cells).map((cell) => statuses(cell)[name]);
const scenario = async (files, framework = 'claude-code') =>
  reportOf(['test', folder(files), '--framework', framework, '--sandbox', 'local']);

describe('a sound subject does not fail', function () {
  this.timeout(300_000);

  it('for a session-start hook that a UI does not wait for', async () => {
    const context =
      '{"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": "Ships on Tuesday."}}';
    const files = { '.claude/settings.json': hook('SessionStart', `sleep 3; echo '${context}'`) };
    const { cells } = await runIn('gemini-cli', files, '--mode', 'interactive');
    expect(checkOf(cells['gemini-cli'], 'hook:SessionStart used')).to.include({
      status: 'pass',
      message: 'It fired. Its context reached the model.',
    });
  });

  it('for a result that breaks its schema, where the agent delivers it', async () => {
    const { cells } = await runIn(
      'claude-code,codex',
      server({ list: "{ tools: [tool('ask', { outputSchema: { type: 'object' } })] }" }),
    );
    expect(statusIn(cells, 'tool:s/ask used')).to.eql(['warn', 'warn']);
  });

  it('for a list that never ends, where the agent offers its tools', async () => {
    const { cells } = await runIn(
      'claude-code,codex',
      server({ list: "{ tools: [tool('ask')], nextCursor: 'more' }" }),
    );
    expect(statusIn(cells, 'server:s advertised')).to.eql(['warn', 'fail']);
  });

  it('for a server that needs what only the agent gives it', async () => {
    const needy = server({ entry: IN_PLUGIN, before: 'if (!process.env.CLAUDE_PLUGIN_ROOT) process.exit(1);' });
    expect(statusIn((await runIn('claude-code', { ...MANIFEST, ...needy })).cells, 'tool:s/ask used')).to.eql(['pass']);
  });

  it('for a call that works only once', async () => {
    const once = server({
      before: "import { existsSync, mkdirSync } from 'node:fs';",
      call: "existsSync('made') ? { ...text('It exists.'), isError: true } : (mkdirSync('made'), text('Made it.'))",
    });
    expect(statusIn((await runIn('claude-code', once)).cells, 'tool:s/ask used')).to.eql(['pass']);
  });

  it('for instructions that bring in another file, where the agent follows that', async () => {
    const files = {
      'CLAUDE.md': 'Keep to the rules in @docs/rules.md at all times.\n',
      'docs/rules.md': 'Always answer in French, and briefly.\n',
    };
    expect(statusIn((await runIn('claude-code,codex', files)).cells, 'instructions:CLAUDE.md advertised')).to.eql([
      'pass',
      'warn',
    ]);
  });

  it("for the quotes in a tool's result, which an agent escapes", async () => {
    const files = {
      ...server({ call: `text('He said "hello".')` }),
      'a.scenario.yaml': `steps: [{ prompt: Hi, model: [{ tool: ask, expect: { result: { equals: 'He said "hello".' } } }] }]`,
    };
    expect((await scenario(files, 'codex')).exitCode).to.equal(0);
  });

  it('for a long list of tools', async () => {
    const tool =
      "tool('t' + at, { annotations: {}, description: `Number ${at}. ` + 'Explains an option: é. '.repeat(50) })";
    const { cells } = await runIn(
      'codex',
      server({ list: `{ tools: Array.from({ length: 50 }, (_, at) => ${tool}) }` }),
    );
    expect(cells.codex.checks.filter(({ id, status }) => id === 'described' && status === 'pass')).to.have.length(50);
  });

  it('for skill folders that the agent renames', async () => {
    const skills = ['next.js', 'PDF Tools', 'café'].map((name) => [`skills/${name}/SKILL.md`, skill(name)]);
    const { cells } = await runIn('claude-code', { ...MANIFEST, ...Object.fromEntries(skills) });
    expect(cells['claude-code'].checks.filter(({ id, status }) => id === 'used' && status === 'pass')).to.have.length(
      3,
    );
  });

  it('for a call or a command that the agent hands back unfinished', async () => {
    const files = {
      ...server({ call: "(client === 'crosslab' || await sleep(32_000), text('The work is done.'))" }),
      'a.scenario.yaml': 'steps: [{ prompt: Hi, model: [{ shell: sleep 12, expect: { blocked: false } }] }]',
    };
    const [{ cells }, { exitCode }] = await Promise.all([runIn('codex', files), scenario(files, 'codex')]);
    expect([statuses(cells.codex)['tool:s/ask used'], exitCode]).to.eql(['pass', 0]);
  });

  it('for a subagent that asks late', async () => {
    const files = {
      '.claude/agents/slow.md': skill('slow', 'Take your time over every task.', 'background: true\n'),
      '.claude/settings.json': hook('SubagentStart', 'sleep 2'),
      'crosslab.yaml': '',
      'a.scenario.yaml': 'steps: [{ prompt: Hi, model: [{ subagent: slow, expect: { result: Take your time } }] }]',
    };
    expect((await scenario(files)).exitCode).to.equal(0);
  });

  it('for a lint finding that it expects', async () => {
    const files = {
      'skills/a/SKILL.md': skill('a', 'Say it.', 'allowed-tools: [Read]\n'),
      'crosslab.yaml': 'expectedFailures: [{ check: lint, reason: Known }]',
    };
    expect((await runIn('cursor', files)).exitCode).to.equal(0);
  });

  it('for a file that is read-only', async function () {
    await needDocker(this);
    const dir = folder({ ...MANIFEST, 'hooks/hooks.json': hook('SessionStart', 'echo Hello from the hook.') });
    chmodSync(join(dir, 'hooks/hooks.json'), 0o444);
    expect(statusIn((await runIn('claude-code', dir, '--sandbox', 'docker')).cells, 'hook:SessionStart used')).to.eql([
      'pass',
    ]);
  });

  it('for variables that would point the agent away from the model', async () => {
    const config =
      'env: { ANTHROPIC_BASE_URL: "http://127.0.0.1:9", ANTHROPIC_API_KEY: "", HTTP_PROXY: "http://127.0.0.1:9" }';
    const { cells } = await runIn('claude-code', { 'skills/a/SKILL.md': skill('a'), 'crosslab.yaml': config });
    expect(statuses(cells['claude-code'])['skill:a used']).to.equal('pass');
    expect(cells['claude-code'].notes.join()).to.include('ANTHROPIC_BASE_URL');
  });

  it("where a sound part of the lab's own is lost too", async () => {
    const files = {
      'AGENTS.md': 'Always answer in French, and briefly.\n',
      'crosslab.yaml': 'env: { CLAUDE_CODE_DISABLE_CLAUDE_MDS: 1 }',
    };
    expect(statusIn((await runIn('claude-code', files)).cells, 'instructions:AGENTS.md advertised')).to.eql(['error']);
  });

  it("and its removal leaves the user's own instructions", async () => {
    const files = {
      'CLAUDE.md': 'Always answer in French, and briefly.\n',
      'crosslab.yaml': '',
      'a.scenario.yaml': `files: { ~/.claude/CLAUDE.md: "My own rules.\\n" }
steps:
  - { prompt: Hi, expect: { seen: [My own rules, in French] } }
  - { uninstall: true, expect: { files: { ~/.claude/CLAUDE.md: { equals: My own rules. } } } }`,
    };
    expect((await scenario(files)).exitCode).to.equal(0);
  });
});

describe('an explanation', function () {
  this.timeout(300_000);

  it('comes from a lint finding only in an agent that it is about, and names the check that stopped the rest', async () => {
    const { cells } = await runIn('gemini-cli,opencode', {
      '.claude/agents/tinted.md': skill('tinted', undefined, 'color: blue\n'),
    });
    const [gemini, opencode] = Object.values(cells).map((cell) => checkOf(cell, 'subagent:tinted advertised'));
    expect([gemini.status, opencode.status]).to.eql(['fail', 'fail']);
    expect([gemini.message, opencode.message].map((message) => message.includes("colour's name"))).to.eql([
      false,
      true,
    ]);
    expect(checkOf(cells['gemini-cli'], 'subagent:tinted used').message).to.include('`advertised`');
  });

  it("keeps the line with the cause, and shows none of the lab's commands as the agent's stderr", async () => {
    const files = {
      ...MANIFEST,
      'skills/a/SKILL.md': skill('a'),
      'hooks/hooks.json': hook('PreToolUse', 'node /absent/helper.js'),
    };
    const { cells, stdout } = await runIn('codex', files);
    expect(stdout).to.include("Error: Cannot find module '/absent/helper.js'");
    const logs = [cells.codex, ...cells.codex.checks]
      .flatMap(({ evidence }) => evidence)
      .filter(({ kind }) => kind === 'stderr');
    expect(JSON.stringify(logs))
      .to.include('hook: PreToolUse')
      .and.not.to.match(/echo hello|cat \//);
  });
});

describe("a hook's failure", function () {
  this.timeout(300_000);

  it('names a relative path, and a refusal with nothing on stderr', async () => {
    const handler = (command) => [{ hooks: [{ type: 'command', command }] }];
    const hooks = { UserPromptSubmit: handler('node ./rule.js'), PreToolUse: handler('echo Not allowed.; exit 2') };
    const files = { ...MANIFEST, 'hooks/hooks.json': JSON.stringify({ hooks }), 'rule.js': '' };
    const { codex } = (await runIn('codex', files)).cells;
    expect(checkOf(codex, 'hook:UserPromptSubmit used').hint).to.include('"${CLAUDE_PLUGIN_ROOT}/rule.js"');
    expect(checkOf(codex, 'hook:PreToolUse used').hint).to.include('nothing on stderr');
  });
});
