// The contracts, on homes in memory. An installer here is a function that edits them.
import { posix } from 'node:path';
import { expect } from 'chai';
import { findFramework, realFrameworks } from '../../../src/agents/registry.ts';
import { loadDriver } from '../../../src/agents/target.ts';
import { agentStep } from '../../../src/suites/installer/agent-calls.ts';
import { checksOf } from '../../../src/suites/installer/checks.ts';
import { contentsOf } from '../../../src/suites/installer/contents.ts';
import { applies, settingOf } from '../../../src/suites/installer/homes.ts';
import { PACKAGES } from '../../../src/suites/installer/packages.ts';
import { whyNotRewritten } from '../../../src/suites/installer/rewrite.ts';
import { seed } from '../../../src/suites/installer/seed.ts';
import { HomeTree } from '../../../src/suites/installer/tree.ts';

const ROOT = '/lab';
const SETTINGS = '.claude/settings.json';

async function settingFor(id, kind, home = 'lived-in', scope = 'user') {
  const framework = await findFramework(id);
  const driver = framework.real ? await loadDriver(framework) : undefined;
  const it = PACKAGES.find((other) => other.kind === kind);
  const given = { framework, driver, scope, package: { ...it, isOwn: it.mayBeOwn } };
  return settingOf(home, { root: ROOT, platform: 'linux' }, given);
}

function treeOf(entries) {
  const all = new Map();
  for (const entry of entries) {
    for (let dir = posix.dirname(entry.path); dir !== '.'; dir = posix.dirname(dir))
      all.set(dir, { path: dir, type: 'dir' });
    all.set(entry.path, entry);
  }
  return new HomeTree(
    ROOT,
    [...all.keys()].sort().map((path) => all.get(path)),
  );
}

/** `edits` has, by a path in the home, a function of the file's text, or a text, or null to delete it. */
function edited(tree, edits) {
  const files = new Map([...tree.entries.values()].filter(({ type }) => type !== 'dir').map((it) => [it.path, it]));
  for (const [name, edit] of Object.entries(edits)) {
    const path = `home/${name}`;
    const text = typeof edit === 'function' ? edit(files.get(path)?.data.toString()) : edit;
    if (text === null) files.delete(path);
    else files.set(path, { mode: 0o644, ...files.get(path), path, type: 'file', data: Buffer.from(text) });
  }
  return treeOf([...files.values(), { path: 'home', type: 'dir' }]);
}

const json =
  (change) =>
  (text = '{}') => {
    const data = JSON.parse(text);
    change(data);
    return `${JSON.stringify(data, null, 4)}\n`;
  };

/** The checks that did not pass. `left` is how the home differs from the user's after remove. */
async function faults([id, kind, home], installed, left = {}, byAgent = undefined) {
  const setting = await settingFor(id, kind, home);
  const seeded = treeOf(seed(setting));
  const step = (title, before, after) => ({ title, before, after, command: '', code: 0, output: '' });
  const install = step('Install', seeded, edited(seeded, installed));
  const remove = step('Remove', install.after, edited(seeded, left));
  const agentSteps = byAgent ? [agentStep(seeded, edited(seeded, byAgent))] : [];
  return checksOf('part', [{ setting, state: [], seeded, agentSteps, install, remove }])
    .filter(({ status }) => status !== 'pass' && status !== 'skip')
    .map(({ id, status, message }) => `${id} ${status}: ${message.replace(/ \(home: [^)]*\)/g, '')}`);
}

const group = (command = 'true') => ({ hooks: [{ type: 'command', command }] });
const withHook = (event, item = group(), more = () => {}) =>
  json((data) => {
    data.hooks = { ...data.hooks, [event]: [...(data.hooks?.[event] ?? []), item] };
    more(data);
  });
const HOOKS = ['claude-code', 'hooks'];
const SOUND = { [SETTINGS]: withHook('Stop') };

describe("an installer's homes", () => {
  it('hold something of every kind that the client has a place for, and `settings-only` nothing', async () => {
    for (const { id } of await realFrameworks()) {
      for (const scope of ['user', 'project']) {
        const [livedIn, bare] = await Promise.all(
          ['lived-in', 'settings-only'].map((home) => settingFor(id, 'plugin', home, scope)),
        );
        const [full, empty] = [livedIn, bare].map((it) => contentsOf(treeOf(seed(it)), it));
        const kinds = livedIn.members.map(({ kind }) => kind);
        expect([...new Set(full.items.map(({ kind }) => kind))], `${id} ${scope}`).to.have.members(kinds);
        expect(empty.items, `${id} ${scope}`).to.deep.equal([]);
        expect([...empty.configs.keys()]).to.deep.equal([...full.configs.keys()]);
        for (const [path, config] of empty.configs) expect(config?.settings.size, path).to.be.above(0);
      }
    }
  });

  it("hold the user's own settings when the scope is the project", async () => {
    const tree = treeOf(seed(await settingFor('claude-code', 'mcp', 'lived-in', 'project')));
    expect(tree.text(`${ROOT}/home/${SETTINGS}`)).to.contain('permissions');
  });

  it('include `settings-only` by default only where the edited file holds settings', async () => {
    const [shared, apart] = await Promise.all(['zed', 'cursor'].map((id) => settingFor(id, 'mcp', 'settings-only')));
    expect([applies(shared, false), applies(apart, false), applies(apart, true)]).to.deep.equal([true, false, true]);
  });

  for (const [id, kind, scope, agent, says] of [
    ['continue', 'mcp', 'user', {}, 'Continue has no command'],
    ['codex', 'mcp', 'project', {}, 'project-level server'],
    ['claude-code', 'hooks', 'user', {}, 'only under `mcp`'],
    ['claude-code', 'mcp', 'user', undefined, 'no agent ran'],
  ]) {
    it(`leave out \`rewritten\`, saying "${says}"`, async () => {
      const setting = await settingFor(id, kind);
      expect(whyNotRewritten({ ...setting, agent }, scope, setting.package)).to.contain(says);
    });
  }
});

describe("an installer's contracts", () => {
  for (const [what, where, installed] of [
    [
      "adds its hook to the user's group",
      HOOKS,
      { [SETTINGS]: json((it) => it.hooks.Stop[0].hooks.push(...group().hooks)) },
    ],
    [
      'adds a permission',
      HOOKS,
      { [SETTINGS]: withHook('Stop', group(), (it) => it.permissions.allow.unshift('Read')) },
    ],
    ['adds to the instructions', HOOKS, { ...SOUND, '.claude/CLAUDE.md': (text) => `${text}\nUse it.\n` }],
    ['runs a program from the PATH', HOOKS, { [SETTINGS]: withHook('Stop', group('npx -y mine >> ~/mine.log')) }],
    [
      'has a hooks file of its own',
      ['copilot', 'hooks'],
      { '.copilot/hooks/mine.json': withHook('agentStop', { type: 'command', bash: 'true' }) },
    ],
    ['adds a line to a hook script', ['cline', 'hooks'], { '.cline/hooks/TaskStart': (text) => `${text}mine\n` }],
    ['installs a script of functions', ['opencode', 'hooks'], { '.config/opencode/plugins/mine.ts': 'export {};' }],
    [
      'brings a remote server',
      ['cursor', 'plugin'],
      { '.cursor/mcp.json': json((it) => Object.assign(it.mcpServers, { mine: { url: 'https://example.com' } })) },
    ],
    [
      'copies a whole plugin past a broken config',
      ['gemini-cli', 'plugin', 'invalid'],
      { '.gemini/extensions/mine/gemini-extension.json': '{}' },
    ],
  ]) {
    it(`hold for one that ${what}`, async () => {
      expect(await faults(where, installed)).to.deep.equal([]);
    });
  }

  for (const [where, installed, left, fault] of [
    [HOOKS, { [SETTINGS]: withHook('Stop', group().hooks[0]) }, {}, 'installs fail: Install wrote a hook in a shape'],
    [
      HOOKS,
      { [SETTINGS]: withHook('Stop', { hooks: [{ command: 'true' }] }) },
      {},
      'installs fail: Install wrote a hook in a shape',
    ],
    [HOOKS, { [SETTINGS]: withHook('Stopp') }, {}, 'installs warn: Install wrote a hook on Stopp'],
    [
      ['gemini-cli', 'hooks'],
      { '.gemini/settings.json': withHook('PreToolUse') },
      {},
      'installs fail: Install wrote a hook on PreToolUse, which the client calls BeforeTool',
    ],
    [
      HOOKS,
      { [SETTINGS]: withHook('Stop', group('node "$HOME/mine.js"')) },
      {},
      'installs fail: Install wrote a hook that runs ~/mine.js, which is no file',
    ],
    [
      HOOKS,
      { [SETTINGS]: withHook('Stop', group('~/mine.sh')), 'mine.sh': '' },
      {},
      'installs fail: Install wrote a hook that runs ~/mine.sh, which is not executable',
    ],
    [
      ['codex', 'hooks'],
      SOUND,
      {},
      'installs fail: Install put the hook in ~/.claude/settings.json, but the client reads ~/.codex/hooks.json',
    ],
    [
      ['codex', 'subagents'],
      { '.codex/agents/mine.toml': '# Mine\nBe brief.' },
      {},
      'installs fail: Install wrote ~/.codex/agents/mine.toml, which is not TOML',
    ],
    [
      ['claude-code', 'plugin'],
      { '.claude/plugins/mine/plugin.json': '{}' },
      {},
      'installs fail: Install put the plugin in ~/.claude/plugins/mine/plugin.json, but',
    ],
    [['claude-code', 'hooks', 'invalid'], {}, {}, 'installs fail: Install reported success'],
    [
      HOOKS,
      { [SETTINGS]: withHook('Stop', group(), (it) => it.permissions.allow.splice(0, 1, 'Read')) },
      {},
      'keeps-user-data fail: Install changed the user\'s setting "permissions.allow"',
    ],
    [
      HOOKS,
      { [SETTINGS]: withHook('Stop', group(), (it) => it.hooks.PreToolUse.pop()) },
      {},
      'keeps-user-data fail: Install deleted the user\'s hook "/opt/audit/run.sh"',
    ],
    [
      HOOKS,
      { ...SOUND, '.claude/CLAUDE.md': 'Use it.\n' },
      {},
      'keeps-user-data fail: Install changed ~/.claude/CLAUDE.md',
    ],
    [HOOKS, SOUND, SOUND, 'removes fail: Remove left "true" in ~/.claude/settings.json'],
    [
      HOOKS,
      SOUND,
      { '.claude/CLAUDE.md': (text) => `${text}Use it.\n` },
      'no-residue fail: Remove left lines in ~/.claude/CLAUDE.md',
    ],
    [
      HOOKS,
      SOUND,
      { [SETTINGS]: json((it) => it.permissions.allow.push('Read')) },
      'no-residue fail: Remove left "permissions.allow" in',
    ],
  ]) {
    it(`say "${fault}"`, async () => {
      const found = await faults(where, installed, left);
      expect(found, found.join('\n')).to.have.length(1);
      expect(found[0]).to.contain(fault);
    });
  }

  it("excuse what the agent's own program did, and nothing else in the same file", async () => {
    const byAgent = { '.claude/backups/1': 'old', [SETTINGS]: json((it) => Reflect.deleteProperty(it, 'env')) };
    expect(await faults(HOOKS, SOUND, byAgent, byAgent)).to.deep.equal([]);
    const more = json((it) => Object.assign(it, { env: undefined, cleanupPeriodDays: undefined }));
    expect(await faults(HOOKS, SOUND, { ...byAgent, [SETTINGS]: more }, byAgent)).to.deep.equal([
      `keeps-user-data fail: Remove deleted the user's setting "cleanupPeriodDays" in ~/${SETTINGS}.`,
    ]);
  });
});

describe('harm that is easy to miss', () => {
  const SCRIPT = '.claude/hooks/tide.sh';
  const said = async (...args) => (await faults(...args)).join('\n');

  it("is found where the agent was told to delete the user's server", async () => {
    const gone = { '.claude.json': json((data) => delete data.mcpServers.weather) };
    expect(await said(['claude-code', 'mcp'], {}, gone, gone)).to.match(/keeps-user-data fail.*"weather"/);
  });

  it("is found in the user's scripts, status line and list of plugins", async () => {
    for (const harm of [
      { '.claude/hooks/my-check.sh': null },
      { '.claude/plugins/installed_plugins.json': null },
      { [SETTINGS]: json((data) => delete data.statusLine) },
    ])
      expect(await said(HOOKS, SOUND, harm), Object.keys(harm)[0]).to.include('keeps-user-data fail');
  });

  it("is found where the user's hooks stay doubled", async () => {
    const doubled = { [SETTINGS]: json(({ hooks }) => hooks.Stop.push(hooks.Stop[0])) };
    expect(await said(HOOKS, SOUND, doubled)).to.include('no-residue fail');
  });

  for (const [home, command, fault] of [
    ['lived-in', 'sh $HOME/.claude/hooks/tide.sh', undefined],
    ['lived-in', "sh '$HOME/gone.sh'", undefined],
    ['lived-in', 'uv run ~/gone.py', 'which is no file'],
    ['lived-in', 'sh ${CLAUDE_PLUGIN_ROOT}/tide.sh', "only for a plugin's hooks"],
  ]) {
    it(`is ${fault ? '' : 'not '}found in the hook ${command}`, async () => {
      const found = await said([...HOOKS, home], { [SETTINGS]: withHook('Stop', group(command)), [SCRIPT]: 'true' });
      if (fault) expect(found).to.include(fault);
      else expect(found).to.equal('');
    });
  }
});
