import { join } from 'node:path';
import { expect } from 'chai';
import { folder, reportOf, root } from '../support/cli.ts';

const TOY = join(root, 'tests/suites/installer/toy');
const commands = (program, ...words) => ({
  install: ['node', `{files}/${program}`, 'add', ...words],
  remove: ['node', `{files}/${program}`, 'remove', ...words],
});
const parts = (...words) => commands('parts.cjs', '{framework}', ...words);
const SERVER = { mcp: commands('cli.cjs', 'mcp', '{name}', '{framework}', '{source}', '{command}') };
const HOOK = { hooks: parts('{source}', '{command}', '{event}') };
const FILES = { commands: parts('{source}'), subagents: parts('{source}') };

async function run(kinds, fault, framework, ...flags) {
  const frameworks = { claude: 'claude', gemini: 'gemini' };
  const spec = { name: 'toy', files: TOY, env: { FAULT: fault }, frameworks, ...kinds };
  const file = join(folder({ 'toy.yaml': JSON.stringify(spec) }), 'toy.yaml');
  const { report, exitCode } = await reportOf([
    'installer',
    file,
    '--sandbox',
    'local',
    '--framework',
    framework,
    ...flags,
  ]);
  const { checks } = report.cells[0];
  const idsWith = (wanted) => checks.flatMap(({ id, status }) => (status === wanted ? id : []));
  return { checks, exitCode, idsWith, said: (id) => checks.find((it) => it.id === id)?.message };
}

describe('crosslab installer, beyond servers and skills', function () {
  this.timeout(300_000);

  it('passes a sound installer of a plugin of its own, in every home', async () => {
    const { checks, said } = await run({ plugin: parts() }, 'none', 'claude', '--no-agents');
    expect(checks.filter(({ status }) => status !== 'pass')).to.deep.equal([]);
    expect(said('installs')).to.contain('8 homes');
  });

  it('has a real agent run the hook, expand the command and list the subagent', async () => {
    const { checks, idsWith } = await run({ ...HOOK, ...FILES }, 'none', 'claude', '--home', 'empty');
    expect([...idsWith('fail'), ...idsWith('warn'), ...idsWith('error')]).to.deep.equal([]);
    expect(checks.filter(({ id }) => id === 'installs').map(({ message }) => message.split('. ')[1])).to.deep.equal([
      'Claude Code runs it.',
      'Claude Code expands it.',
      'Claude Code advertises it.',
    ]);
  });

  for (const [fault, kinds, framework, home, red, says] of [
    [
      'deletes-settings',
      { hooks: parts() },
      'claude',
      'settings-only',
      ['remove-absent', 'keeps-user-data'],
      'Remove deleted ~/.claude/settings.json',
    ],
    ['deletes-config', SERVER, 'cursor', 'settings-only', ['keeps-user-data'], 'Remove deleted ~/.cursor/mcp.json'],
    ['deletes-settings', SERVER, 'claude', 'lived-in', ['keeps-user-data'], 'Remove deleted ~/.claude/settings.json'],
    ['clobbers', HOOK, 'gemini', 'lived-in', ['remove-absent', 'keeps-user-data'], "Install deleted the user's hooks"],
    ['doubles', HOOK, 'claude', 'lived-in', ['idempotent'], 'added the hook again'],
    ['unquoted', { hooks: parts() }, 'claude', 'spaces', ['installs'], 'has a space and needs quotes'],
    ['markdown', { commands: FILES.commands }, 'gemini', 'lived-in', ['installs'], 'reads ~/.gemini/commands/*.toml'],
    [
      'empties-folder',
      { subagents: FILES.subagents },
      'claude',
      'lived-in',
      ['remove-absent', 'keeps-user-data'],
      '~/.claude/agents/weather.md',
    ],
  ]) {
    it(`turns ${red.join(' and ')} red for the fault "${fault}" in the home ${home}`, async () => {
      const { idsWith, said, exitCode } = await run(kinds, fault, framework, '--no-agents', '--home', home);
      expect(idsWith('fail')).to.have.members(red);
      expect(said(red.at(-1))).to.contain(says);
      expect(exitCode).to.equal(1);
    });
  }

  it("finds an installer that no longer knows its entry in the agent's spelling", async () => {
    const sound = await run(SERVER, 'none', 'claude', '--home', 'rewritten');
    expect(sound.checks.filter(({ status }) => status !== 'pass')).to.deep.equal([]);
    expect(sound.idsWith('pass')).to.include('idempotent');
    const broken = await run(SERVER, 'own-spelling', 'claude', '--home', 'rewritten');
    expect(broken.idsWith('fail')).to.have.members(['idempotent', 'removes', 'reinstalls']);
    expect(broken.said('idempotent')).to.contain('(home: rewritten)');
  });

  it('skips the home `rewritten` with the reason, where nothing can rewrite the entry', async () => {
    const { checks } = await run(SERVER, 'own-spelling', 'cursor', '--home', 'rewritten');
    expect(checks.map(({ status }) => status)).to.deep.equal(['skip']);
    expect(checks[0].message).to.contain('Cursor is config-only');
  });

  it("does not blame an installer for what the agent's own plugin commands leave", async () => {
    const plugin = {
      install: [
        'sh',
        '-c',
        'claude plugin marketplace add "$0" && claude plugin install "$1@$1"',
        '{source}',
        '{name}',
      ],
      remove: ['sh', '-c', 'claude plugin uninstall "$0@$0"; true', '{name}'],
    };
    const { idsWith, said } = await run({ plugin, usesAgent: true }, 'none', 'claude', '--home', 'lived-in');
    expect([...idsWith('fail'), ...idsWith('error')]).to.deep.equal([]);
    expect(said('installs')).to.contain('Claude Code advertises it.');
    expect((await run({ plugin, usesAgent: true }, 'none', 'claude', '--no-agents')).idsWith('skip')).to.deep.equal([
      'installs',
    ]);
  });
});
