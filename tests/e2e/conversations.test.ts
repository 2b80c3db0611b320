import { join } from 'node:path';
import { expect } from 'chai';
import { frameworks, openLab } from '../../dist/src/index.js';
import { findFramework } from '../../src/agents/registry.ts';
import { loadDriver } from '../../src/agents/target.ts';
import { crosslab, errorOf, folder, reportOf, root, statuses } from '../support/cli.ts';

const LOCK_GUARD = join(root, 'fixtures/lock-guard');
const test = (cwd, ...args) => reportOf(['test', '--sandbox', 'local', ...args], { cwd });
const outcomes = ({ checks }) => checks.map(({ id, status }) => `${id} ${status}`);

describe('conversations', function () {
  this.timeout(900_000);

  for (const framework of frameworks()) {
    it(`${framework} keeps its history, has the subject's parts, and starts afresh afterwards`, async function () {
      const lab = await openLab({ framework, sandbox: 'local' });
      try {
        if (!lab.supports('conversation')) this.skip();
        await lab.install(join(root, 'fixtures/hello-mcp'));
        await lab.write('old.txt', 'was here\n');
        const conversation = lab.converse();
        const first = await conversation.ask('First prompt.', [
          { tool: 'hello/greet' },
          { write: 'new/folder/a.txt', content: 'one\n' },
          { write: 'old.txt', content: 'replaced\n' },
          { shell: 'echo pine$((40 + 2))' },
        ]);
        expect(first.results[0].text).to.include('Well met');
        expect(first.results.map(({ blocked }) => blocked)).to.eql([undefined, false, false, false]);
        const second = await conversation.ask('Second prompt.', [{ read: 'old.txt' }, { read: 'old.txt' }]);
        expect(second.results.map(({ blocked }) => blocked)).to.eql([false, false]);
        expect(second.seen).to.include('pine42').and.not.include('First prompt.');
        await conversation.close();
        expect((await lab.ask('Third prompt.')).seen).not.to.include('pine42');
      } finally {
        await lab.dispose();
      }
    });
  }

  it("the user's answer to a request for approval counts, in every agent that can ask", async () => {
    const { report, stdout } = await test(root, 'examples/conversation/approval.scenario.yaml');
    for (const cell of report.cells) {
      const expected = ['asked pass', 'asked pass', 'blocked pass', 'file pass', 'file pass'];
      const { approvals } = await loadDriver(await findFramework(cell.framework));
      expect(outcomes(cell), stdout).to.eql('lacks' in approvals ? ['scenario skip'] : expected);
    }
  });

  it("a guard on files blocks in Claude Code, and misses Codex's patch", async () => {
    const cwd = folder({
      'guard.scenario.yaml': `files: { .env: secret, b.lock: one }
steps:
- prompt: Change them.
  model:
  - { write: a.txt, content: x, expect: { blocked: false } }
  - { write: a.lock, content: x, expect: { blocked: true } }
  - { edit: b.lock, old: one, new: two, expect: { blocked: true } }
  - { read: b.lock, expect: { blocked: false } }
  - { read: .env, expect: { blocked: true } }`,
    });
    const { report } = await test(cwd, '--subject', LOCK_GUARD, '--framework', 'claude-code,codex');
    expect(report.cells.map(({ checks }) => checks.map(({ status }) => status).join(' '))).to.eql([
      'pass pass pass pass pass',
      'pass fail fail pass fail',
    ]);
  });

  it('a step that was bound to fail is an error, never "blocked"', async () => {
    const scenario = (step) =>
      `files: { a.txt: "x x" }\nsteps: [{ prompt: Go., model: [{ ${step}, expect: { blocked: true } }] }]`;
    const cwd = folder({
      '1.scenario.yaml': scenario('read: absent.txt'),
      '2.scenario.yaml': scenario('edit: a.txt, old: y, new: z'),
      '3.scenario.yaml': scenario('edit: a.txt, old: x, new: z'),
      '4.scenario.yaml': scenario('write: a.txt, content: x x'),
    });
    const { report } = await test(cwd, '--subject', LOCK_GUARD, '--framework', 'claude-code');
    expect(report.cells.map(errorOf)).to.eql([
      'The model cannot read absent.txt: there is no such file.',
      'The model cannot edit a.txt: it does not hold "y".',
      'The model cannot edit a.txt: it holds "x" more than once.',
      'There is no telling whether writing a.txt was blocked.',
    ]);
  });

  it('features have them too, and skip an agent in which the subject would not work while it asks', async () => {
    const cwd = folder({
      'a.feature': `Feature: Files
  Scenario: Asking
    Given a conversation with approvals
    And the subject is installed
    When the model writes "one" to "a.txt"
    Then I am asked for approval
    And the write is not blocked
    When the model writes "a.lock":
      """
      one
      """
    Then the write is blocked
    And I am not asked for approval
    Given I refuse requests for approval
    When the model replaces "one" with "two" in "a.txt"
    Then the edit is blocked
    When the conversation ends
    And I grant requests for approval
    And the model reads "a.txt"
    Then the result contains "one"`,
    });
    const { report, stdout } = await test(cwd, '--subject', LOCK_GUARD, '--framework', 'claude-code,gemini-cli');
    expect(report.cells.map(outcomes), stdout).to.eql([['lint pass'], ['scenario pass'], ['scenario skip']]);
  });

  it('an answer to a request for approval is refused outside a conversation', async () => {
    const cwd = folder({
      'a.scenario.yaml': 'steps:\n- prompt: Go.\n  model: [{ shell: ls, expect: { asked: true } }]',
    });
    const { stderr } = await crosslab(['test'], { cwd });
    expect(stderr).to.include('a.scenario.yaml:3').and.include('only in a "conversation"');
  });

  it('run types all commands in one, and tries a command that is not expanded there alone', async () => {
    const command = (name) =>
      `---\ndescription: Does ${name}.\n---\nCarry out the ${name} routine on $ARGUMENTS now.\n`;
    const names = ['alpha', 'help', 'omega'];
    const dir = folder(Object.fromEntries(names.map((name) => [`.claude/commands/${name}.md`, command(name)])));
    const { report } = await reportOf(['run', dir, '--sandbox', 'local', '--framework', 'claude-code,qwen-code']);
    const modes = report.cells.map(({ checks }) => checks.filter(({ id }) => id === 'used').map(({ mode }) => mode));
    expect(modes.map(([first, , last]) => [first, last])).to.eql([
      ['stream-json', 'stream-json'],
      ['ACP', 'ACP'],
    ]);
    expect(statuses(report.cells[0])).to.include({ 'command:alpha used': 'pass', 'command:omega used': 'pass' });
  });
});
