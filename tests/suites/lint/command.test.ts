import { dirname } from 'node:path';
import { expect } from 'chai';
import { demo, MARKETPLACE, marketplace, skill } from '../../capability/support.ts';
import { crosslab, reportOf, statuses } from '../../support/cli.ts';

const lint = (files, ...flags) => crosslab(['lint', 'demo', ...flags], { cwd: dirname(demo(files)) });

describe('crosslab lint', () => {
  it('passes the bundled examples, and writes a report', async () => {
    const { exitCode, report } = await reportOf(['lint', 'hello-skill', 'hello-mcp']);
    expect(exitCode).to.equal(0);
    expect(report.cells.map(statuses)).to.deep.equal([
      { 'skill:hello-skill lint': 'pass' },
      { 'server:hello lint': 'pass' },
    ]);
  });

  it('prints every finding with its file, line and fix, and exits 1', async () => {
    const broken = (name) => `---\nname: ${name}\ndescription: When: asked\n---\nDo it.`;
    const { exitCode, stdout } = await lint({ 'a/SKILL.md': broken('a'), 'b/SKILL.md': broken('b') });
    expect(exitCode).to.equal(1);
    for (const name of ['a', 'b']) {
      expect(stdout).to.include(
        `demo/${name}/SKILL.md:3: fail frontmatter-yaml\n  Its description has an unquoted colon, which is not valid YAML.\n  Fix: Put`,
      );
    }
  });

  it('annotates its findings under GitHub Actions, and lets no error pose as a command', async () => {
    const options = { cwd: dirname(demo({ 'SKILL.md': skill('other') })), env: { GITHUB_ACTIONS: 'true' } };
    expect((await crosslab(['lint', 'demo'], options)).stdout).to.match(/^::warning .*file=demo\/SKILL.md/m);
    expect((await crosslab(['lint', 'x\n::error::y'], options)).stderr)
      .to.include('error::y')
      .and.not.match(/^::/m);
  });

  it('fails on a warning only with --strict, unless its rule is ignored', async () => {
    const files = { 'SKILL.md': skill('other') };
    const runs = await Promise.all(
      [[], ['--strict'], ['--strict', '--ignore', 'name-folder']].map((flags) => lint(files, ...flags)),
    );
    expect(runs.map(({ exitCode }) => exitCode)).to.deep.equal([0, 1, 0]);
  });

  it("tells a shared file's fault once, and lints the marketplace's own file", async () => {
    const entry = (name) => ({ name, source: './p', commands: name === 'a' ? './gone' : undefined });
    const files = { [MARKETPLACE]: marketplace(entry('a'), entry('b')), 'p/skills/s/SKILL.md': skill('other') };
    const { cells } = JSON.parse((await lint(files, '--json')).stdout);
    expect(cells.map(statuses)).to.deep.equal([
      { 'skill:s name-folder': 'warn' },
      { 'skill:s lint': 'pass' },
      { [`file:${MARKETPLACE} manifest-path`]: 'fail' },
    ]);
  });

  it("shows a subject's control characters as text", async () => {
    const { stdout } = await lint({ 'SKILL.md': skill('"a\\e[2J\\n::error::b"') });
    expect(stdout)
      .to.include('name-format')
      .and.not.to.include('\x1b')
      .and.not.to.match(/^\s*::/m);
  });

  it('adds the checks for an Agent Zero plugin', async () => {
    const { stdout } = await lint({ 'plugin.yaml': 'name: demo\ntitle: Demo\n' }, '--json');
    expect(JSON.parse(stdout).cells.map(({ id }) => id)).to.deep.equal(['lint/agent-zero/demo']);
  });

  const refusals = {
    'nothing to test': [{ 'README.md': '' }],
    'Did you mean "secret"': [{ 'SKILL.md': skill('demo') }, '--ignore', 'secrets'],
    'crosslab.yaml:1: unknown key': [{ 'SKILL.md': skill('demo'), 'crosslab.yaml': 'framework: [a]' }],
  };
  for (const [message, args] of Object.entries(refusals)) {
    it(`exits 2 with "${message}"`, async () => {
      const { exitCode, stderr } = await lint(...args);
      expect(exitCode).to.equal(2);
      expect(stderr).to.include(message).and.not.to.include('    at ');
    });
  }
});
