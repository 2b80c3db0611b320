// Causes that are found by experiment on the real agents, and patches that are proven on them.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { crosslab, folder } from '../support/cli.ts';
import { hook, MANIFEST, server, skill } from '../support/subjects.ts';

async function explain(files, frameworks, ...flags) {
  const dir = folder(files);
  const args = ['explain', '.', '--framework', frameworks, '--sandbox', 'local', '--json', '--out', folder(), ...flags];
  const { stdout, exitCode } = await crosslab(args, { cwd: dir });
  return { ...JSON.parse(stdout), exitCode, read: (file) => readFileSync(join(dir, file), 'utf8') };
}

describe('crosslab explain', function () {
  this.timeout(300_000);
  const marked = { 'skills/a/SKILL.md': `\ufeff${skill('a')}` };

  it('finds a byte, and leaves the subject alone', async () => {
    const { failures, patch, exitCode, read } = await explain(marked, 'codex');
    expect(failures[0].causes).to.have.length(1);
    expect(failures[0].causes[0]).to.include({ file: 'skills/a/SKILL.md', line: 1 });
    expect(failures[0].runs).to.nested.include({ 'before.status': 'fail', 'after.status': 'pass' });
    expect(patch).to.include('-\ufeff---');
    expect([exitCode, read('skills/a/SKILL.md')]).to.eql([1, marked['skills/a/SKILL.md']]);
  });

  it("finds a field of a hook's output, and with --fix writes what was proven in both agents", async () => {
    const inner = '"hookSpecificOutput":{"hookEventName":"UserPromptSubmit","additionalContext":"Remember the tea."}';
    const files = {
      ...MANIFEST,
      'hooks/hooks.json': hook('UserPromptSubmit', 'sh "${CLAUDE_PLUGIN_ROOT}/say.sh"'),
      'say.sh': `# Mine.\necho '{"additionalContext":"Remember the tea.",${inner}}'\n`,
    };
    const { failures, exitCode, read } = await explain(files, 'claude-code,codex', '--fix');
    expect(failures[0].causes[0]).to.include({
      cause: 'the top-level field `additionalContext` of its output',
      file: 'say.sh',
      line: 2,
    });
    expect([exitCode, read('say.sh')]).to.eql([0, `# Mine.\necho '{${inner}}'\n`]);
  });

  it('makes no patch that breaks another agent', async () => {
    const files = { ...MANIFEST, 'hooks/hooks.json': hook('SessionStart', 'echo Remember to make the tea.') };
    const { failures, patch, exitCode } = await explain(files, 'claude-code,codex,copilot', '--fix');
    expect(failures[0].causes[0].cause).to.equal('that its output is plain text');
    expect(failures[0].advice).to.match(/worse in claude-code.*worse in codex.*copilot needs a separate build/);
    expect([patch, exitCode]).to.eql(['', 1]);
  });

  it('finds that plain text is the cause, though the text is long and differs from run to run', async () => {
    const files = {
      ...MANIFEST,
      'hooks/hooks.json': hook('SessionStart', 'node "${CLAUDE_PLUGIN_ROOT}/rules.js"'),
      'rules.js': `console.log('- Keep to the "house" style.\\n'.repeat(80) + Math.random());`,
    };
    const { failures, patch } = await explain(files, 'copilot');
    expect(failures.map(({ causes }) => causes[0]?.cause)).to.eql(['that its output is plain text']);
    expect(patch).to.equal('');
  });

  it('tells of a failure that the patch uncovers, and of the agents that it was not tried in', async () => {
    const files = {
      'skills/a/SKILL.md': `\ufeff${skill('a', 'Read [the guide](guide.md) first.')}`,
      'crosslab.yaml': 'frameworks: [codex, claude-code]',
    };
    const { failures, untried, exitCode } = await explain(files, 'codex', '--fix');
    expect([failures.map(({ mended }) => mended), untried, exitCode]).to.eql([[true, false], ['claude-code'], 1]);
  });

  it('does not take a stated block for the failure of a hook that is no guard', async () => {
    const files = {
      ...MANIFEST,
      'hooks/hooks.json': hook('SessionStart', 'exit 3'),
      'crosslab.yaml': 'shell: [{ run: git push --force, blocked: true }]',
    };
    const { failures } = await explain(files, 'claude-code');
    expect(failures.map(({ part }) => part)).to.have.members(['hook:SessionStart', 'shell:git push --force']);
  });

  it('advises no separate build where the agent has one', async () => {
    const files = { '.claude/skills/a/SKILL.md': skill('a'), '.agents/skills/a/SKILL.md': 'No frontmatter.' };
    const { failures } = await explain(files, 'claude-code,codex');
    expect(failures[0].causes[0].file).to.equal('.agents/skills/a/SKILL.md');
    expect(failures[0].advice).to.match(/yours to make\.$/);
  });

  it('finds a clash with another part, and deletes neither', async () => {
    const files = { ...MANIFEST, 'skills/a/SKILL.md': skill('a'), 'commands/a.md': 'A shortcut to the skill.' };
    const { failures, patch } = await explain(files, 'claude-code');
    expect([failures[0].causes[0].file, patch]).to.eql(['commands/a.md', '']);
  });

  it("finds a keyword of a tool's schema", async () => {
    const list =
      "{ tools: [tool('ask', { inputSchema: { type: 'object', properties: { a: { type: 'number', default: 1, minimum: 0, exclusiveMinimum: true } } } })] }";
    const { failures } = await explain(server({ list }), 'claude-code');
    expect(failures[0].causes[0]).to.include({ cause: '`exclusiveMinimum` in its list of tools', file: 'server.mjs' });
  });
});
