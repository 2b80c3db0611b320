// What each agent's users really install, on the real agents.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { folder, reportOf, statuses } from '../support/cli.ts';
import { hook, MANIFEST, server, skill } from '../support/subjects.ts';

const run = async (files, frameworks, ...flags) => {
  const dir = folder(files);
  return reportOf(['run', '.', '--framework', frameworks, '--sandbox', 'local', ...flags], { cwd: dir });
};
const checkOn = ({ checks }, part, id) => checks.find((check) => check.part === part && check.id === id);
const installer = (script, more = '') => ({
  'a/SKILL.md': skill('a'),
  'install.sh': script,
  'crosslab.yaml': `builds:\n  claude-code:\n    install: [sh, install.sh]\n${more}`,
});

describe('builds', function () {
  this.timeout(300_000);

  it('judges each agent by the copy that it takes, and names that file', async () => {
    const files = { '.claude/skills/a/SKILL.md': skill('a'), '.agents/skills/a/SKILL.md': 'No frontmatter.' };
    const { report } = await run(files, 'claude-code,codex,copilot');
    const advertised = report.cells.map((cell) => checkOn(cell, 'skill:a', 'advertised'));
    expect(advertised.map(({ status, location }) => `${status} ${location.file}`)).to.eql([
      'pass .claude/skills/a/SKILL.md',
      'fail .agents/skills/a/SKILL.md',
      'pass .claude/skills/a/SKILL.md',
    ]);
  });

  it('lists what it did not test, which is no part of an agent that --require could fail', async () => {
    const files = {
      ...MANIFEST,
      'skills/a/SKILL.md': skill('a', undefined, 'licence: MIT\n'),
      '.codex/hooks.json': '{ "hooks": ',
    };
    const { report, stdout, out } = await run(files, 'claude-code', '--require', 'works', '--ignore', 'field-misspelt');
    const [cell] = report.cells;
    expect(report.exitCode).to.equal(0);
    expect(cell.parts.find(({ part }) => part === 'file:.codex/hooks.json').proof).to.equal('untested');
    expect(cell.checks.filter(({ id }) => id === 'lint').map(({ cause }) => cause)).to.eql(['syntax']);
    expect(cell.rerun).to.include('--ignore');
    for (const text of [stdout, ...['summary.md', 'index.html'].map((name) => readFileSync(join(out, name), 'utf8'))])
      expect(text).to.include('Files for agents that were not tested');
    expect(stdout).to.include('1 of 1 part works; 1 other file not tested');
  });
});

describe("an author's installer", function () {
  this.timeout(300_000);

  for (const [what, script, status] of [
    ['fails', 'exit 3', 'fail'],
    ['does nothing', 'true', 'fail'],
    ['makes a link that leads nowhere', 'mkdir -p ~/.claude/skills && ln -s /none ~/.claude/skills/b', 'fail'],
    ['writes where the agent does not read', 'mkdir -p ~/.claude/skill && cp -R a ~/.claude/skill', 'error'],
  ]) {
    it(`does not pass if it ${what}`, async () => {
      const { report } = await run(installer(script), 'claude-code');
      expect(statuses(report.cells[0])['installer installed']).to.equal(status);
    });
  }

  it('may link its files, and leaves the removal untested where it has no command for it', async () => {
    const { report } = await run(
      installer('mkdir -p ~/.claude/skills && ln -s "$PWD/a" ~/.claude/skills/a'),
      'claude-code',
    );
    expect(statuses(report.cells[0])).to.include({ 'skill:a used': 'pass', 'skill:a removed': 'skip' });
    expect(checkOn(report.cells[0], 'skill:a', 'used').location.file).to.equal('a/SKILL.md');
  });

  it("has its servers for one project tested, and may not remove the user's own files", async () => {
    const files = installer(
      'claude mcp add s -- node "$(dirname "$0")/server.mjs"',
      "    remove: [sh, -c, 'rm -r ~/.claude/skills']\n    cwd: project\n",
    );
    const { 'server.mjs': source } = server();
    const { report } = await run({ ...files, 'server.mjs': source }, 'claude-code');
    expect(statuses(report.cells[0])).to.include({
      'tool:s/ask used': 'pass',
      'server:s removed': 'fail',
      'installer removed': 'fail',
    });
  });

  it("may use the agent's own plugin command", async () => {
    const entry = { name: 'sample', source: './' };
    const plugin = {
      ...MANIFEST,
      '.claude-plugin/marketplace.json': JSON.stringify({ name: 'shop', owner: { name: 'me' }, plugins: [entry] }),
      'hooks/hooks.json': hook('SessionStart', 'echo The harbour is Brixham.'),
    };
    const script = 'claude plugin marketplace add "$PWD" && claude plugin install sample@shop';
    const outcome = async (remove) =>
      statuses(
        (await run({ ...plugin, ...installer(script, `    remove: ${remove}\n`) }, 'claude-code')).report.cells[0],
      );
    expect(await outcome('[claude, plugin, uninstall, sample@shop]')).to.include({
      'hook:SessionStart used': 'pass',
      'hook:SessionStart removed': 'pass',
    });
    expect(await outcome('["true"]')).to.include({ 'hook:SessionStart removed': 'fail' });
  });
});
