import { expect } from 'chai';
import { resolveTargets } from '../../src/agents/target.ts';
import { loadSubjects } from '../../src/capability/load.ts';
import { subjectFor } from '../../src/lab/install/own-build.ts';
import { filesLeftOut } from '../../src/suites/run/untested.ts';
import { CLAUDE, CODEX, demo, hooks, ids, load, MARKETPLACE, marketplace, refusal, skill } from './support.ts';

const built = (who) => skill('a', '', `For ${who}.`);
const targets = Object.fromEntries((await resolveTargets(undefined, {})).map((it) => [it.label, it]));
const given = (subject, id) => subjectFor(subject, targets[id]);
const filesFor = (subject, id) => given(subject, id).parts.map(({ file }) => file);

describe("each agent's own build", () => {
  const two = { '.claude/skills/a/SKILL.md': built('one'), '.agents/skills/a/SKILL.md': built('two') };

  it('is the copy that it reads, or each of them where it reads several', async () => {
    const subject = await load(two);
    expect(filesFor(subject, 'claude-code')).to.eql(['.claude/skills/a/SKILL.md']);
    expect(filesFor(subject, 'codex')).to.eql(['.agents/skills/a/SKILL.md']);
    expect(filesFor(subject, 'opencode')).to.have.members(Object.keys(two));
  });

  it("is its own folder alone, where it has one beside another agent's", async () => {
    const subject = await load({ ...two, '.opencode/skills/a/SKILL.md': built('three') });
    expect(given(subject, 'opencode').copies).to.eql([{ from: '.opencode', to: '.opencode' }]);
  });

  it('has the skills of all its own places, and the rest of a repository that is only a project', async () => {
    const subject = await load({
      ...two,
      '.codex/skills/b/SKILL.md': skill('b'),
      'lib/text.js': '',
      'AGENTS.md': 'A.',
    });
    expect(ids(given(subject, 'codex'))).to.eql(['skill:a', 'skill:b']);
    expect(given(subject, 'codex').copies.map(({ to }) => to)).to.eql(['.agents', '.codex', 'lib']);
  });

  it("is its own config, where that starts a server otherwise than another agent's does", async () => {
    const subject = await load({
      '.mcp.json': { s: { command: 'node' } },
      '.codex/config.toml': '[mcp_servers.s]\ncommand = "nod"',
    });
    expect(filesFor(subject, 'codex')).to.eql(['.codex/config.toml']);
  });

  it('has the config that lists its script, and what that script imports', async () => {
    const subject = await load({
      'crosslab.yaml': 'builds: { opencode: { source: out } }',
      'skills/a/SKILL.md': built('all'),
      'out/opencode.json': { plugin: ['./.opencode/p.mjs'] },
      'out/.opencode/p.mjs': "import { hook } from '../lib/hook.js';\nexport default () => ({ 'chat.message': hook });",
      'out/lib/hook.js': '',
    });
    expect(given(subject, 'opencode').copies.map(({ to }) => to)).to.have.members([
      '.opencode',
      'lib',
      'opencode.json',
    ]);
  });

  it('adds to the skills of the product, where it has only others', async () => {
    const helpers = { 'more/claude/skills/b/SKILL.md': skill('b'), 'more/codex/skills/b/SKILL.md': skill('b') };
    expect(ids(given(await load({ 'skills/a/SKILL.md': skill('a'), ...helpers }), 'codex'))).to.eql([
      'skill:a',
      'skill:b',
    ]);
  });

  it('is not needed where the copies are alike', async () => {
    const subject = await load({
      '.claude/skills/a/SKILL.md': built('all'),
      '.agents/skills/a/SKILL.md': built('all'),
    });
    expect(subject.builds).to.equal(undefined);
  });

  it("is never contributors' settings beside a product", async () => {
    const product = { [CLAUDE]: { name: 'p' }, 'skills/a/SKILL.md': built('all') };
    const settings = { '.codex/hooks.json': hooks(), '.agents/skills/release/SKILL.md': skill('release') };
    const subject = await load({ ...product, ...settings, '.claude/skills/a/SKILL.md': built('all') });
    expect(subject.builds).to.equal(undefined);
    const { reason, hint } = subject.otherFiles.find(({ file }) => file === '.codex/hooks.json').explain();
    expect(reason).to.include('contributors');
    expect(hint).to.include('builds: { codex: { source: .codex } }');
  });

  it('may hold one skill of many, where three agents have such a copy', async () => {
    const product = Object.fromEntries(['a', 'b', 'c'].map((name) => [`skills/${name}/SKILL.md`, skill(name)]));
    expect((await load({ ...product, ...two })).builds).to.equal(undefined);
    const subject = await load({ ...product, ...two, '.gemini/skills/a/SKILL.md': built('three') });
    expect(filesFor(subject, 'gemini-cli')).to.eql(['.gemini/skills/a/SKILL.md']);
  });

  it("may be the plugin's commands alone, beside which the agent gets the skills", async () => {
    const subject = await load({
      [CLAUDE]: { name: 'p', commands: './.claude/commands' },
      'skills/a/SKILL.md': built('all'),
      '.claude/commands/go.md': 'Go.',
      '.gemini/commands/go.toml': 'prompt = "Go."',
    });
    expect(filesFor(subject, 'gemini-cli')).to.eql(['skills/a/SKILL.md', '.gemini/commands/go.toml']);
  });

  it("gives way to a plugin in the agent's own format, and says what it lacks", async () => {
    const subject = await load({
      ...two,
      [MARKETPLACE]: marketplace({ name: 'p', source: './plugin' }),
      [CLAUDE]: { name: 'p', skills: './.claude/skills' },
      [`plugin/${CLAUDE}`]: { name: 'p' },
      'plugin/skills/a/SKILL.md': built('plugin'),
      'plugin/commands/go.md': 'Go.',
    });
    expect(given(subject, 'claude-code')).to.equal(subject);
    expect(filesFor(subject, 'codex')).to.eql(['.agents/skills/a/SKILL.md']);
    expect(given(subject, 'codex').untested).to.eql([
      { id: 'command:go', reason: 'The build for Codex does not have it.', unsupported: true },
    ]);
  });

  it('is a folder named for it, with what its commands name', async () => {
    const subject = await load({
      'skills/a/SKILL.md': built('all'),
      'dist/codex/hooks.json': hooks({ command: 'sh ~/.codex/bin/start.sh' }),
      'dist/codex/bin/start.sh': '',
      'dist/gemini/.gemini/commands/go.toml': 'prompt = "Go."',
    });
    expect(given(subject, 'codex').copies.map(({ to }) => to)).to.eql(['.codex', '~/.codex/bin']);
    expect(ids(given(subject, 'gemini-cli'))).to.eql(['skill:a', 'command:go']);
  });

  it('is not a skill or a plugin that is only named for an agent', async () => {
    const skills = await load({ 'skills/codex/SKILL.md': skill('codex'), 'skills/gemini/SKILL.md': skill('gemini') });
    expect(skills.builds).to.equal(undefined);
    const other = { [`extra/${CODEX}`]: { name: 'other' }, 'extra/skills/b/SKILL.md': skill('b') };
    expect((await load({ [CLAUDE]: { name: 'p' }, 'skills/a/SKILL.md': built('all'), ...other })).builds).to.equal(
      undefined,
    );
  });

  it('leaves out a server that is switched off, and an agent that only a user can choose', async () => {
    const subject = await load({
      'opencode.json': { mcp: { on: { type: 'local', command: ['a', 'b'] }, off: { command: ['a'], enabled: false } } },
      '.opencode/agents/lead.md': '---\ndescription: Leads.\nmode: primary\n---\nLead.',
    });
    expect(given(subject, 'opencode').parts.map(({ id, command, args }) => [id, command, args])).to.eql([
      ['server:on', 'a', ['b']],
    ]);
    expect(subject.otherFiles.map(({ file }) => file)).to.include('.opencode/agents/lead.md');
  });
});

describe('builds in crosslab.yaml', () => {
  const files = {
    'skills/a/SKILL.md': built('all'),
    '.codex/hooks.json': hooks(),
    'out/skills/a/SKILL.md': built('out'),
  };
  const withConfig = (text) => ({ ...files, 'crosslab.yaml': text });

  it('take a folder, the root with its shared parts, or commands', async () => {
    const subject = await load(
      withConfig('builds:\n  Claude: { source: out }\n  codex: { source: . }\n  opencode: { install: [sh, i.sh] }'),
    );
    expect(filesFor(subject, 'claude-code')).to.eql(['out/skills/a/SKILL.md']);
    expect(filesFor(subject, 'codex')).to.eql(['skills/a/SKILL.md', '.codex/hooks.json']);
    expect(given(subject, 'opencode').installer).to.eql({ install: [['sh', 'i.sh']], remove: [], cwd: 'subject' });
    expect(given(subject, 'continue')).to.equal(subject);
  });

  for (const [text, message] of [
    ['builds: { codx: { source: out } }', 'Did you mean "codex"'],
    ['builds: { codex: { source: nowhere } }', 'is no file or folder'],
    ['builds: { codex: { source: ../out } }', 'is no file or folder'],
    ['builds: { codex: { source: crosslab.yaml } }', 'holds nothing for Codex'],
    ['builds: { codex: { source: out, install: [sh] } }', 'either "source" or "install"'],
    ['builds: { codex: { source: out, remove: [sh] } }', '"remove" goes with "install"'],
    ['ignore: [name-foldr]', 'Did you mean "name-folder"'],
  ]) {
    it(`refuse ${text}`, async () => expect(await refusal(demo(withConfig(text)))).to.include(message));
  }
});

describe('the other files for agents', () => {
  const product = { [CLAUDE]: { name: 'p' }, 'skills/a/SKILL.md': skill('a'), 'skills/a/agents/x.md': skill('x') };
  const others = {
    '.cursor/hooks.json': hooks(),
    '.grok/agents/a.md': 'A.',
    '.vscode/mcp.json': '{ // Mine.\n "servers": { "s": { "command": "a" } } }',
    'examples/b/SKILL.md': skill('b'),
    'tools/hooks.json': '{ "hooks": { ',
    'AGENTS.md': 'Be kind.',
    '.qoder/skills/a.md': 'A.',
    'policies/a.toml': '[[rule]]\ndecision = "deny"',
    'tides-mcp/package.json': { dependencies: { '@modelcontextprotocol/sdk': '1' } },
  };
  const noAgents = { '.vscode/settings.json': {}, '.github/workflows/a.md': '', 'docs/commands/a.md': '# A' };

  it("include rules, prompts and extensions outside an agent's folder, and no lookalikes", async () => {
    const loose = {
      'rules/style.md': 'Be brief.',
      'pi/prompts/go.md': '---\ndescription: Go\n---\nGo.',
      'pi/extensions/tides.ts': 'export default (pi) => pi.registerTool(tides);',
      'plugins/b/.cursor/plugin.json': { name: 'b' },
      '.other/hooks/PreToolUse': '#!/bin/sh',
      '.other/agents/pilot.yml': '---\nname: pilot\ndescription: Steers.\n---\nSteer.',
    };
    const lookalikes = {
      'docs/rules/no-tabs.md': '# No tabs',
      'src/prompts/summary.md': 'Sum it up.',
      'src/extensions/dates.ts': 'export const today = 1;',
    };
    const { otherFiles } = await load({ ...product, ...loose, ...lookalikes });
    expect(otherFiles.map(({ file }) => file)).to.have.members(Object.keys(loose));
  });

  it('are not those that a run tests in the build of another subject', async () => {
    const theirs = 'plugins/codex/p/skills/a/SKILL.md';
    const subjects = await loadSubjects(
      demo({
        'skills/b/SKILL.md': skill('b'),
        [CLAUDE]: { name: 'root' },
        [MARKETPLACE]: marketplace({ name: 'root', source: './' }, { name: 'p', source: './plugins/claude/p' }),
        [`plugins/claude/p/${CLAUDE}`]: { name: 'p' },
        'plugins/claude/p/skills/a/SKILL.md': built('one'),
        [`plugins/codex/p/${CODEX}`]: { name: 'p' },
        [theirs]: built('two'),
      }),
    );
    const listedIn = (id) => subjects.flatMap((it) => filesLeftOut(it, [given(it, id)]).map(({ file }) => file));
    expect(listedIn('claude-code')).to.include(theirs);
    expect(listedIn('codex')).not.to.include(theirs);
  });

  it('are all listed, each with a fault only if it cannot be parsed', async () => {
    const { otherFiles } = await load({ ...product, ...others, ...noAgents });
    expect(otherFiles.map(({ file }) => file)).to.have.members(Object.keys(others));
    expect(otherFiles.filter(({ fault }) => fault).map(({ file }) => file)).to.eql(['tools/hooks.json']);
  });

  it('each get a line of crosslab.yaml that does what it says', async () => {
    const { otherFiles } = await load({ ...product, ...others });
    for (const { file, explain } of otherFiles) {
      const [, line] = /`(.*)`/.exec(explain().hint);
      const subject = await load({ ...product, ...others, 'crosslab.yaml': line });
      const taken = Object.values(subject.builds ?? {}).flatMap(({ root, parts }) =>
        parts.map((it) => `${root}/${it.file}`),
      );
      if (line.startsWith('exclude')) expect(subject.otherFiles.map((it) => it.file)).not.to.include(file);
      else expect(taken, line).to.include(`${subject.root}/${file}`);
    }
  });

  it('can be left out, as parts can', async () => {
    const dir = demo({
      ...product,
      ...others,
      'commands/go.md': 'Go.',
      'crosslab.yaml': 'exclude: [examples/, "*.json"]',
    });
    const [subject] = await loadSubjects(dir, { exclude: ['commands'] });
    expect(ids(subject)).to.eql(['skill:a']);
    expect(subject.notes).to.eql(['Left out, as asked: command:go.']);
    expect(subject.otherFiles.map(({ file }) => file)).to.have.members([
      '.grok/agents/a.md',
      'AGENTS.md',
      '.qoder/skills/a.md',
      'policies/a.toml',
    ]);
  });
});
