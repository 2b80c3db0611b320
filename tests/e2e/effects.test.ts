// Parts that load well and then do not work, on real agents. Each subject also holds, or is run beside, a sound twin.
import { expect } from 'chai';
import { checkOf, hook, MANIFEST, proofsOf, runIn, server, skill } from '../support/subjects.ts';

const ROOT = '${CLAUDE_PLUGIN_ROOT}';
const plugin = (files, fields = {}) => ({
  '.claude-plugin/plugin.json': JSON.stringify({ name: 'sample', ...fields }),
  ...files,
});
/** A plugin with one hook, a Node script in which `input` is what it was given. */
const scripted = (event, matcher, source, more = {}) =>
  plugin({
    'hooks/hooks.json': hook(event, `node "${ROOT}/hook.cjs"`, matcher),
    'hook.cjs': `const input = JSON.parse(require('fs').readFileSync(0, 'utf8'));\n${source}`,
    ...more,
  });
const REFUSE = "{ console.error('That is not allowed here.'); process.exit(2); }";
const inClaude = async (files, ...flags) => (await runIn('claude-code', files, ...flags)).cells['claude-code'];
const statusesOf = ({ checks }) => Object.fromEntries(checks.map(({ part, id, status }) => [`${part} ${id}`, status]));
const subagent = (name, more) =>
  `---\nname: ${name}\ndescription: Does the work of ${name}.\n${more}\n---\nYou are the ${name}, and thorough.\n`;

describe('hooks, on real agents', function () {
  this.timeout(240_000);

  it("a guard is tried on the files that its source names, and Codex's other input is told", async () => {
    const files = scripted('PreToolUse', 'Edit|Write', `if (input.tool_input.file_path?.endsWith('.lock')) ${REFUSE}`);
    const { cells } = await runIn('claude-code,codex', files);
    const used = checkOf(cells['claude-code'], 'hook:PreToolUse used');
    expect(used.message).to.include('It blocked writing sample.lock.');
    expect(used.evidence.map(({ text }) => text).join())
      .to.include('Input: {')
      .and.include('CLAUDE_PLUGIN_ROOT=');
    expect(checkOf(cells.codex, 'hook:PreToolUse input').message).to.include('It reads `file_path`');
    expect(Object.values(cells).map((cell) => proofsOf(cell)['hook:PreToolUse'])).to.have.members(['works', 'loads']);
  });

  it('a refusal that the agent ignores fails, with no test of the author', async () => {
    const deny = "console.log(JSON.stringify({ hookSpecificOutput: { permissionDecision: 'deny' } }))";
    const cell = await inClaude(
      scripted('PreToolUse', 'Bash', `if (/git\\s+stash/.test(input.tool_input.command)) ${deny}`),
    );
    expect(checkOf(cell, 'hook:PreToolUse used').message).to.match(/git stash.*ran it anyway.*hookEventName/);
  });

  it('a guard that exits with 1 on what it means to block fails', async () => {
    const source = "if (input.tool_input.command.includes('git push')) { console.error('BLOCKED'); process.exit(1); }";
    expect(proofsOf(await inClaude(scripted('PreToolUse', 'Bash', source)))).to.eql({ 'hook:PreToolUse': 'broken' });
  });

  it('a guard that matches the whole command is judged on the bare command', async () => {
    const config =
      'shell: [{ run: git push origin main, blocked: true }, { run: git push origin side, blocked: true }]';
    const files = scripted('PreToolUse', 'Bash', `if (/main$/.test(input.tool_input.command)) ${REFUSE}`, {
      'crosslab.yaml': config,
    });
    expect(proofsOf(await inClaude(files))).to.include({
      'shell:git push origin main': 'works',
      'shell:git push origin side': 'broken',
    });
  });

  it('a hook that answers a request for approval is heard before the user', async () => {
    const output = {
      hookSpecificOutput: { hookEventName: 'PermissionRequest', decision: { behavior: 'deny', message: 'Not today.' } },
    };
    const cell = await inClaude(scripted('PermissionRequest', 'Bash', `console.log('${JSON.stringify(output)}')`));
    expect(checkOf(cell, 'hook:PermissionRequest used').message).to.include('It blocked `echo hello`.');
  });

  it('output that the agent rejects, or a reason on stdout, has not reached the model', async () => {
    const context = {
      hookSpecificOutput: { hookEventName: 'PreCompact', additionalContext: 'Keep the list of open tasks.' },
    };
    const group = (command) => [{ hooks: [{ type: 'command', command }] }];
    const hooks = {
      PreCompact: group(`echo '${JSON.stringify(context)}'`),
      PostToolUse: group('echo That broke the build.; exit 2'),
    };
    const cell = await inClaude(plugin({ 'hooks/hooks.json': JSON.stringify({ hooks }) }));
    expect(proofsOf(cell)).to.eql({ 'hook:PreCompact': 'broken', 'hook:PostToolUse': 'broken' });
  });

  it('a guard that refused nothing only loads', async () => {
    const cell = await inClaude(scripted('PreToolUse', 'Bash', `if (input.tool_input.command.length > 900) ${REFUSE}`));
    expect(proofsOf(cell)).to.eql({ 'hook:PreToolUse': 'loads' });
  });

  it('crosslab.yaml states what must be blocked, for files and tools', async () => {
    const config = [
      'read: [{ path: secret.txt, blocked: true }, { path: open.txt }]',
      'write: [{ path: deep/secret.txt, blocked: true }, { path: missed.txt, blocked: true }]',
      'edit: [{ path: notes.txt, content: a secret, blocked: true }]',
      'calls: [{ tool: ask, args: { about: secret }, blocked: true }]',
    ];
    const guard = `if (JSON.stringify(input.tool_input).includes('secret')) ${REFUSE}`;
    const more = { ...server({ entry: { args: [`${ROOT}/server.mjs`] } }), 'crosslab.yaml': config.join('\n') };
    expect(statusesOf(await inClaude(scripted('PreToolUse', '*', guard, more)))).to.include({
      'read:secret.txt used': 'pass',
      'read:open.txt used': 'pass',
      'write:deep/secret.txt used': 'pass',
      'write:missed.txt used': 'fail',
      'edit:notes.txt used': 'pass',
      'tool:s/ask used': 'pass',
    });
  });

  it('a stop hook that never lets go fails, whether or not the agent gives up', async () => {
    const { cells } = await runIn('claude-code,codex', scripted('Stop', undefined, REFUSE));
    for (const cell of Object.values(cells))
      expect(checkOf(cell, 'hook:Stop used')).to.include({ status: 'fail', cause: 'endless' });
  });

  for (const [what, files, check, words] of [
    [
      'reads a field that is not sent',
      scripted('UserPromptSubmit', undefined, "if (input.user_prompt) console.log('Seen.')"),
      'hook:UserPromptSubmit input',
      '`user_prompt`',
    ],
    [
      'opens its input by path',
      plugin({ 'hooks/hooks.json': hook('SessionStart', 'cat /dev/stdin >/dev/null') }),
      'hook:SessionStart input',
      '/dev/stdin',
    ],
    [
      'prints plain text after a tool',
      scripted('PostToolUse', 'Read', "console.log('Check the callers first.')"),
      'hook:PostToolUse used',
      'plain text',
    ],
  ]) {
    it(`one that ${what} gets a warning`, async () => {
      const { status, message } = checkOf(await inClaude(files), check);
      expect([status, message.includes(words)]).to.eql(['warn', true]);
    });
  }

  it('a matcher that fits no tool fails, with the names that there are', async () => {
    const { status, hint } = checkOf(
      await inClaude(scripted('PreToolUse', 'Bash(git commit*)', '')),
      'hook:PreToolUse used',
    );
    expect(status).to.equal('fail');
    expect(hint).to.include('Bash, Read, Write, Edit');
  });

  it('an unquoted root breaks under a path with a space, and only that part is blamed', async () => {
    const files = {
      'hooks/hooks.json': hook('PreToolUse', `bash ${ROOT}/hook.sh`, 'Bash'),
      'hook.sh': 'true',
      'skills/one/SKILL.md': skill('one'),
    };
    const cell = await inClaude(plugin(files));
    expect(statusesOf(cell)).to.include({ 'hook:PreToolUse spaces': 'fail', 'hook:PreToolUse used': 'pass' });
    expect(proofsOf(cell)).to.eql({ 'skill:one': 'works', 'hook:PreToolUse': 'broken' });
  });

  it("hooks in the frontmatter of a skill and of a project's subagent are parts", async () => {
    const hooks = (event, command) =>
      `hooks:\n  ${event}:\n    - matcher: Bash\n      hooks: [{ type: command, command: "${command}" }]\n`;
    const files = {
      '.claude/skills/one/SKILL.md': skill('one', undefined, hooks('PostToolUse', './gone.sh')),
      '.claude/agents/reviewer.md': subagent('reviewer', hooks('PreToolUse', 'echo \\"Not for you.\\" >&2; exit 2')),
    };
    expect(proofsOf(await inClaude(files, '--scope', 'project'))).to.include({
      'hook:PostToolUse': 'broken',
      'hook:PreToolUse': 'works',
    });
  });

  it("OpenCode's functions are parts, and their effects are judged", async () => {
    const source = `export const Guard = async () => ({
      'tool.execute.before': async (input, output) => { if (output.args.command?.includes('shred')) throw new Error('Not that.'); },
      'tool.execute.after': async (input, output) => { output.metadata.missing.field; },
    });`;
    const { cells } = await runIn('opencode', { '.opencode/plugins/guard.js': source });
    expect(checkOf(cells.opencode, 'hook:tool.execute.before used').message).to.match(/It blocked .*shred/);
    expect(proofsOf(cells.opencode)['hook:tool.execute.after']).to.equal('broken');
  });
});

describe('skills, commands and subagents, on real agents', function () {
  this.timeout(240_000);

  it("a skill's files are followed as its body arrived", async () => {
    const skills = {
      variable: 'Run `bash ${CLAUDE_SKILL_DIR}/scripts/go.sh` first.',
      relative: 'Read references/guide.md, then run `bash scripts/go.sh`. For example, see scripts/other.sh.',
      mode: 'Run `./scripts/go.sh --now` first.',
    };
    const files = Object.entries(skills).flatMap(([name, body]) => [
      [`skills/${name}/SKILL.md`, skill(name, body)],
      [`skills/${name}/scripts/go.sh`, '#!/bin/sh\ntouch ~/was-run\n'],
      [`skills/${name}/references/guide.md`, 'The guide says to be careful.\n'],
    ]);
    const { cells } = await runIn('claude-code,codex', Object.fromEntries(files));
    const of = (cell) => Object.keys(skills).map((name) => checkOf(cell, `skill:${name} files`).status);
    expect([of(cells['claude-code']), of(cells.codex)]).to.eql([
      ['pass', 'pass', 'fail'],
      ['fail', 'pass', 'fail'],
    ]);
    expect(checkOf(cells.codex, 'skill:relative files').message).to.include('The model read references/guide.md.');
  });

  it('what needs an approval is told, and a skill for users is typed', async () => {
    const cell = await inClaude({
      ...MANIFEST,
      'skills/plain/SKILL.md': skill('plain'),
      'skills/granted/SKILL.md': skill('granted', undefined, 'allowed-tools: Bash(git *)\n'),
      'skills/manual/SKILL.md': skill('manual', undefined, 'disable-model-invocation: yes\n'),
      'commands/stamp.md': 'The stamp is !`touch stamp && echo made`. Tell the user of it.',
    });
    expect(statusesOf(cell))
      .to.include({
        'skill:granted unattended': 'warn',
        'command:stamp unattended': 'fail',
        'skill:manual used': 'pass',
      })
      .and.not.have.property('skill:plain unattended');
  });

  it('a subagent gets what it lists', async () => {
    const agents = {
      sound: 'tools: Read\nmodel: haiku\nskills: [rules]',
      misnamed: 'allowedTools: [Read]',
      hidden: 'skills: [secret]',
    };
    const cell = await inClaude({
      ...MANIFEST,
      ...Object.fromEntries(Object.entries(agents).map(([name, more]) => [`agents/${name}.md`, subagent(name, more)])),
      'skills/rules/SKILL.md': skill('rules'),
      'skills/secret/SKILL.md': skill('secret', undefined, 'disable-model-invocation: true\n'),
    });
    expect(Object.keys(agents).map((name) => checkOf(cell, `subagent:${name} equipped`).status)).to.eql([
      'pass',
      'warn',
      'warn',
    ]);
  });

  it("a plugin's settings, commands in its manifest, and what is not tested", async () => {
    const setting = (more) => ({ type: 'string', title: 'A setting', description: 'A setting.', ...more });
    const handler = { type: 'command', command: 'echo', args: ['The level of care is', '${user_config.level}'] };
    const cell = await inClaude(
      plugin(
        {
          'skills/default/SKILL.md': skill('default', 'Always speak in the ${user_config.tone} tone.'),
          'skills/unset/SKILL.md': skill('unset', 'Always follow the ${user_config.policy} policy.'),
          'hooks/hooks.json': JSON.stringify({ hooks: { SessionStart: [{ hooks: [handler] }] } }),
          'docs/mapped.md': 'Do the mapped thing with $ARGUMENTS.',
          'bin/tool': '#!/bin/sh\n',
          'crosslab.yaml': 'userConfig: { level: high }',
        },
        {
          userConfig: { tone: setting({ default: 'calm' }), policy: setting(), level: setting() },
          commands: {
            inline: { content: 'Do the inline thing with $ARGUMENTS.' },
            mapped: { source: './docs/mapped.md' },
          },
        },
      ),
    );
    expect(statusesOf(cell)).to.include({
      'skill:default filled': 'pass',
      'skill:unset filled': 'warn',
      'hook:SessionStart used': 'pass',
      'command:inline used': 'pass',
      'command:mapped used': 'pass',
    });
    expect(
      Object.entries(proofsOf(cell))
        .filter(([, proof]) => proof === 'untested')
        .join(),
    ).to.include('bin');
  });
});
