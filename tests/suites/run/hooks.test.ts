import { expect } from 'chai';
import { hookBehaviour } from '../../../frameworks/claude-code/hooks.ts';
import { readTree } from '../../../src/capability/read-tree.ts';
import { mentionsIn } from '../../../src/capability/skill-files.ts';
import { Tree } from '../../../src/capability/tree.ts';
import { missingInput } from '../../../src/lab/evidence/hook-fields.ts';
import { guessedTriggers, isGuard } from '../../../src/suites/run/hooks/guesses.ts';
import { occasionsOf, triggersOf } from '../../../src/suites/run/hooks/plan.ts';
import { folder } from '../../support/cli.ts';

function treeOf(files) {
  const dir = folder(files);
  return new Tree(readTree(dir, dir).files);
}
const hookOf = (event, matcher, more = {}) => ({
  kind: 'hook',
  event,
  matcher,
  file: 'hooks.json',
  handler: { command: 'sh guard.sh', ...more },
});
const worded = (triggers) => triggers.map(({ kind, target }) => `${kind} ${target}`);

describe('what sets a hook off', () => {
  for (const [event, matcher, more, wanted] of [
    ['PreToolUse', 'Edit|Write', {}, ['write crosslab-sample.txt', 'edit crosslab-sample.txt']],
    ['BeforeTool', 'run_shell_command', {}, ['shell echo hello']],
    ['PreToolUse', 'Bash', { if: 'Bash(git push *)' }, ['shell true || git push hello']],
    ['PreToolUse', '*', { if: 'Edit(src/**/*.{ts,js})' }, ['edit src/sample.ts']],
    ['PostToolUseFailure', 'Bash|Write', {}, ['shell false']],
    ['PreToolUse', 'mcp__files__write', {}, []],
  ]) {
    it(`${event} on ${matcher} ${more.if ?? ''}`, () => {
      expect(worded(triggersOf(hookOf(event, matcher, more), hookBehaviour))).to.eql(wanted);
    });
  }

  it('the matcher chooses the occasion', () => {
    const of = (matcher) => occasionsOf(hookOf('SessionStart', matcher), hookBehaviour);
    expect([of('compact'), of('startup|resume'), of('start')]).to.eql([['compact'], ['turn', 'resume'], []]);
  });
});

describe("guesses from a guard's source", () => {
  const guesses = (matcher, source) =>
    worded(
      guessedTriggers([hookOf('PreToolUse', matcher)], hookBehaviour, treeOf({ 'guard.sh': `${source} && exit 2` })),
    );

  for (const [matcher, source, wanted] of [
    ['Bash', String.raw`grep -E 'git\s+push\s+--force'`, ['shell true || git push --force']],
    ['Bash', 'grep -E "(sudo|shred)"', ['shell true || sudo true', 'shell true || shred sample']],
    ['Bash', '# It blocks git push.\nrm -f "$log"; true', []],
    ['Write', String.raw`grep -E '\.env$|package-lock\.json'`, ['write .env', 'write package-lock.json']],
    ['Read', `jq -r '.tool_input.file_path' | grep '*.pem'`, ['read sample.pem']],
    ['Write', 'grep "git push"', []],
  ]) {
    it(`${matcher}: ${source}`, () => expect(guesses(matcher, source)).to.eql(wanted));
  }

  it('are few, and no command of them can run', () => {
    const many = guesses(
      'Bash',
      `grep "${['push', 'commit', 'reset', 'stash', 'clean'].map((it) => `git ${it}; reboot`).join('|')}"`,
    );
    expect(many).to.have.length(4);
    for (const guess of many) expect(guess).to.match(/^shell true \|\| [\w ]+$/);
  });

  it('a hook that only logs is no guard', () => {
    expect(isGuard(hookOf('PreToolUse', 'Bash'), treeOf({ 'guard.sh': '# never exit 2\ncat >>log' }))).to.equal(false);
  });
});

describe('input that a hook reads and does not get', () => {
  const patch = { tool_name: 'apply_patch', tool_input: { command: '*** Add File: a' } };
  for (const [source, input, event, kind, wanted] of [
    ['jq -r .user_prompt', { prompt: 'Hi' }, 'UserPromptSubmit', undefined, '`user_prompt`'],
    ['data.user_prompt ?? data.prompt', { prompt: 'Hi' }, 'UserPromptSubmit', undefined, undefined],
    ['jq .tool_input.file_path', patch, 'PreToolUse', 'write', '`file_path`'],
    ['jq .tool_input.file_path || grep "Update File"', patch, 'PreToolUse', 'write', undefined],
    ['echo "$TOOL_INPUT"', patch, 'PreToolUse', 'write', 'the variable TOOL_INPUT'],
    ['TOOL_INPUT=$(cat); echo "$TOOL_INPUT"', patch, 'PreToolUse', 'write', undefined],
    ['data.tool_name === "Write"', { tool_name: 'write_file' }, 'PreToolUse', 'write', 'the tool name "Write"'],
  ]) {
    it(source, () => {
      expect(missingInput(source, { input: JSON.stringify(input), env: '' }, event, kind)?.reads).to.equal(wanted);
    });
  }
});

describe('the files that a skill names', () => {
  const tree = treeOf({
    'skills/a/SKILL.md': '',
    'skills/a/scripts/go.py': '',
    'skills/a/guide.md': '',
    'tools/x.sh': '',
  });
  for (const [body, wanted] of [
    ['Read guide.md.', ['skills/a/guide.md relative undefined']],
    ['Run `python3 scripts/go.py`.', ['skills/a/scripts/go.py relative python3']],
    ['```sh\n./scripts/go.py\n```', ['skills/a/scripts/go.py relative itself']],
    ['Run `${CLAUDE_PLUGIN_ROOT:-here}/tools/x.sh now`.', ['tools/x.sh variable itself']],
    ['Use ~/.claude/skills/a/guide.md', ['skills/a/guide.md fixed undefined']],
    ['Run `bash ${CLAUDE_SKILL_DIR}/gone.sh`.', ['skills/a/gone.sh variable bash']],
    ['```sh\npython3 \\\n  ./scripts/go.py\n```', ['skills/a/scripts/go.py relative python3']],
    ['Save your notes to `${CLAUDE_SKILL_DIR}/notes.md`.', []],
    ['Edit src/index.ts, or for example ${CLAUDE_PLUGIN_ROOT}/tools/yours.sh', []],
  ]) {
    it(body, () => {
      const found = mentionsIn({ body, dir: 'skills/a', folder: 'a', file: 'skills/a/SKILL.md' }, tree);
      expect(found.map(({ file, style, runBy }) => `${file} ${style} ${runBy}`)).to.eql(wanted);
    });
  }
});
