import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { RULES } from '../../../src/capability/lint/rules.ts';
import { root } from '../../support/cli.ts';
import { CLAUDE, CODEX, demo, GEMINI, hooks, lintFolder, MARKETPLACE, marketplace, skill } from '../support.ts';

const text = (content) => ({ 'SKILL.md': content });
const described = (description) => text(`---\nname: demo\ndescription: ${description}\n---\nDo it.\n`);
const body = (content, files = {}) => ({ 'SKILL.md': skill('demo', '', content), ...files });
const claude = (files, fields = {}) => ({ [CLAUDE]: { name: 'p', ...fields }, ...files });
const gemini = (files, fields = {}) => ({ [GEMINI]: { name: 'p', version: '1.0.0', ...fields }, ...files });
const hookFile = (...args) => ({ 'hooks/hooks.json': hooks(...args) });
const agent = (extra) => ({ 'agents/a.md': skill('a', extra) });
const mcp = (server) => ({ '.mcp.json': { mcpServers: { s: server } } });
const schema = (name) => `https://agent-plugins.org/schemas/1.0.0/${name}.schema.json`;
const portable = (fields, server = { type: 'stdio', command: 'node' }) => ({
  'plugin.json': { $schema: schema('plugin'), name: 'p', ...fields },
  'mcp.json': { $schema: schema('mcp'), mcpServers: { s: server } },
});
const manySkills = Array.from({ length: 16 }, (_, index) => [
  `s${index + 10}/SKILL.md`,
  `---\nname: s${index + 10}\ndescription: ${'a'.repeat(1000)}\n---\nDo it.`,
]);
const TOKEN = ['ghp', 'Zq9'.repeat(12)].join('_');

/** Each has one fault: the rule, where it is, and the files. */
const BROKEN = [
  ['skill-file-name', 'skill.md:1', { 'skill.md': skill('demo') }],
  ['skill-unlisted', 'skills/g/b/SKILL.md:1', claude({ 'skills/g/b/SKILL.md': skill('b') })],
  ['skill-budget', 's24/SKILL.md:3', Object.fromEntries(manySkills)],
  ['skill-length', 'SKILL.md:501', body('line\n'.repeat(497))],
  ['byte-order-mark', 'SKILL.md:1', text(`\ufeff${skill('demo')}`)],
  ['byte-order-mark', '.mcp.json:1', { '.mcp.json': '\ufeff{"s": {"command": "a"}}' }],
  ['encoding', 'SKILL.md:1', text(Buffer.from(`\ufeff${skill('demo')}`, 'utf16le'))],
  ['encoding', 'SKILL.md:1', text(Buffer.from(skill('demo', '', 'Café'), 'latin1'))],
  ['frontmatter', 'SKILL.md:1', text('# Only a heading')],
  ['frontmatter', 'SKILL.md:1', text(`\n${skill('demo')}`)],
  ['frontmatter', 'SKILL.md:1', text('---\nname: demo\n')],
  ['frontmatter-yaml', 'SKILL.md:3', described('Use when: asked')],
  ['frontmatter-yaml', 'SKILL.md:4', text(skill('demo', 'argument-hint: [a] [b]\n'))],
  ['frontmatter-yaml', 'SKILL.md:4', text(skill('demo', 'name: demo\n'))],
  ['name-missing', 'SKILL.md:2', text('---\ndescription: A.\n---\nDo it.')],
  ['name-format', 'SKILL.md:2', text(skill('Upper_Case'))],
  ['name-format', 'SKILL.md:2', text(skill('a--b'))],
  ['name-format', 'SKILL.md:2', text(skill('a'.repeat(65)))],
  ['name-format', 'agents/a.md:2', claude({ 'agents/a.md': skill('../a') })],
  ['name-folder', 'SKILL.md:2', text(skill('other'))],
  ['description-missing', 'SKILL.md:3', described('')],
  ['description-missing', 'SKILL.md:3', described('[todo]')],
  ['description-length', 'SKILL.md:3', described('a'.repeat(1025))],
  ['description-comment', 'SKILL.md:3', described('Posts to #general.')],
  ['argument-hint', 'commands/c.md:2', { 'commands/c.md': '---\nargument-hint: [file]\n---\nGo.' }],
  ['field-type', 'SKILL.md:4', text(skill('demo', 'allowed-tools: [Read]\n'))],
  ['field-type', 'SKILL.md:4', text(skill('demo', 'metadata: {version: 1.0}\n'))],
  ['field-type', 'SKILL.md:4', text(skill('demo', `compatibility: ${'a'.repeat(501)}\n`))],
  ['field-misspelt', 'SKILL.md:4', text(skill('demo', 'allowed_tools: Read\n'))],
  ['body-empty', 'SKILL.md:4', body('')],
  ['reference-missing', 'SKILL.md:6', body('Read\n[this](forms.md#top).', { 'FORMS.md': '' })],
  ['reference-doubtful', 'SKILL.md:5', body('Run `scripts/b.py`.', { 'scripts/a.py': '' })],
  ['reference-doubtful', 'SKILL.md:5', body('See [it](../shared.md).')],
  ['command-prompt', 'commands/c.toml:1', gemini({ 'commands/c.toml': 'description = "a"' })],
  ['command-arguments', 'commands/c.toml:2', gemini({ 'commands/c.toml': '\nprompt = "Do $ARGUMENTS"' })],
  ['dollar-amount', 'SKILL.md:5', body('Flag any bill above $1 in total.')],
  ['field-misspelt', 'agents/a.md:4', agent('allowedTools: [Read]\n')],
  ['subagent-color', 'agents/a.md:4', agent('color: blue\n')],
  ['subagent-tools', 'agents/a.md:4', agent('tools: Read, Grep\n')],
  ['subagent-fields', 'agents/a.md:4', gemini(agent('skills: [a]\n'))],
  ['hook-shape', 'hooks/hooks.json:1', { 'hooks/hooks.json': hooks().hooks }],
  ['hook-shape', 'hooks/hooks.json:3', claude({ 'hooks/hooks.json': { hooks: { Stop: 'true' } } })],
  ['hook-shape', 'hooks/hooks.json:4', { 'hooks/hooks.json': { hooks: { Stop: [{ command: 'true' }] } } }],
  ['hook-shape', 'hooks/hooks.json:6', hookFile({ command: '' })],
  ['hook-shape', 'hooks/hooks.json:9', hookFile({ timeout: '5s' })],
  ['hook-event', 'hooks/hooks.json:6', hookFile({}, 'preToolUse')],
  ['hook-event', 'hooks/hooks.json:6', gemini(hookFile({}, 'PreToolUse'))],
  ['hook-matcher', 'hooks/hooks.json:5', hookFile({}, 'PreToolUse', { matcher: '*.ts' })],
  ['hook-timeout', 'hooks/hooks.json:9', gemini(hookFile({ timeout: 600 }))],
  ['hook-timeout', 'hooks/hooks.json:9', hookFile({ timeout: 30_000 })],
  ['hook-async', 'hooks/hooks.json:9', hookFile({ async: true })],
  ['hook-output', 'hooks/hooks.json:6', hookFile({ command: `echo '{"hookSpecificOutput": {}}'` })],
  ['hook-loop', 'hooks/hooks.json:6', hookFile({ command: 'test -f done || exit 2' }, 'Stop')],
  ['hook-script', 'hooks/hooks.json:8', hookFile({ command: 'node "${CLAUDE_PLUGIN_ROOT}"/gone.js' })],
  ['server-shape', '.mcp.json:4', mcp({ command: 'npx -y thing' })],
  ['server-shape', '.mcp.json:5', mcp({ command: 'a', args: 'b' })],
  ['server-shape', '.mcp.json:5', mcp({ command: 'a', env: { PORT: 80 } })],
  ['server-shape', '.mcp.json:4', mcp({ url: 'https://example.com' })],
  ['server-shape', '.mcp.json:5', mcp({ type: 'http', url: 'localhost:80' })],
  ['server-shape', '.mcp.json:2', { '.mcp.json': { mcpservers: { s: { command: 'a' } } } }],
  ['server-shape', 'mcp.json:5', portable({}, { type: 'http', url: 'https://example.com' })],
  ['server-shape', 'mcp.json:6', portable({}, { type: 'sse', url: 'http://example.com' })],
  ['server-shape', 'mcp.json:6', portable({}, { type: 'stdio', command: '../bin/s' })],
  ['server-shape', 'mcp.json:7', portable({}, { type: 'stdio', command: 'a', cwd: '${PLUGIN_DATA}/../x' })],
  ['server-shape', 'mcp.json:7', portable({}, { type: 'stdio', command: 'a', timeout: 1 })],
  ['server-file', '.mcp.json:3', mcp({ command: 'node', args: ['${CLAUDE_PLUGIN_ROOT}/dist/s.js'] })],
  ['server-misplaced', '.claude/settings.json:2', { '.claude/settings.json': { mcpServers: {} } }],
  ['root-placeholder', '.mcp.json:3', claude(mcp({ command: 'a', cwd: '${PLUGIN_ROOT}' }))],
  [
    'root-placeholder',
    '.mcp.json:3',
    { [CODEX]: { name: 'p' }, ...mcp({ command: 'a', cwd: '${CLAUDE_PLUGIN_ROOT}' }) },
  ],
  ['root-placeholder', 'hooks/hooks.json:6', gemini(hookFile({ command: 'cd $CLAUDE_PLUGIN_ROOT' }))],
  ['syntax', `${CLAUDE}:3`, { [CLAUDE]: '{\n"name": "p",\n}' }],
  ['syntax', 'commands/c.toml:2', gemini({ 'commands/c.toml': '\nprompt = open' })],
  ['syntax', 'capability.yaml:2', { 'capability.yaml': 'kind: tool\nname: a: b' }],
  ['manifest-name', `${CLAUDE}:2`, claude({}, { name: '../up' })],
  ['manifest-name', `${GEMINI}:2`, gemini({}, { name: 'a_b' })],
  ['manifest-name', 'plugin.json:3', portable({ name: 'a..b' })],
  ['manifest-field', 'plugin.json:1', portable({ $schema: undefined })],
  ['manifest-field', 'plugin.json:4', portable({ author: { twitter: 'a' } })],
  ['manifest-field', 'mcp.json:3', { ...portable({}), 'mcp.json': { $schema: schema('mcp'), s: { command: 'a' } } }],
  ['manifest-field', `${GEMINI}:1`, gemini({}, { version: undefined })],
  ['manifest-field', `${MARKETPLACE}:1`, { [MARKETPLACE]: { name: 'shop', plugins: [] } }],
  ['manifest-field', 'capability.yaml:1', { 'capability.yaml': 'kind: operator' }],
  ['manifest-path', `${CLAUDE}:3`, claude({}, { hooks: './gone.json' })],
  ['manifest-path', `${CLAUDE}:4`, claude({}, { skills: ['../skills'] })],
  ['manifest-path', `${CLAUDE}:3`, claude({ 'c/a.md': 'Go.' }, { commands: 'c' })],
  ['manifest-path', 'capability.yaml:3', { 'capability.yaml': 'kind: bundle\ncapabilities:\n- {source: gone}' }],
  ['manifest-unknown', 'plugin.json:4', portable({ hooks: {} })],
  ['manifest-unknown', 'capability.yaml:2', { 'capability.yaml': 'kind: mcp-server\nmcp: {transport: http}' }],
  ['manifest-versions', `${GEMINI}:3`, claude(gemini({}), { version: '2.0.0' })],
  ['marketplace-entry', `${MARKETPLACE}:9`, { [MARKETPLACE]: marketplace({ name: 'p', source: './gone' }) }],
  ['runtime-range', 'capability.yaml:3', { 'capability.yaml': 'kind: tool\nruntimes:\n  node: ^20' }],
  ['secret', 'scripts/a.sh:2', body('Do it.', { 'scripts/a.sh': `\nKEY=${TOKEN}` })],
  ['secret', '.mcp.json:3', mcp({ command: 'a', env: { SHOP_API_KEY: 'k7Qp'.repeat(6) } })],
];

const SOUND = {
  'a description of exactly 1,024 characters outside the BMP': described('😀'.repeat(1024)),
  'a name in another script': { 'données/SKILL.md': skill('données') },
  'CRLF and a quoted colon': text('---\r\nname: demo\r\ndescription: "Use when: asked #1"\r\n---\r\nDo it.\r\n'),
  "a vendor's own fields": text(skill('demo', 'version: 1\nmodel: any\nargument-hint: "[file]"\n')),
  'links that are addresses, stand-ins, code or present': body(
    '[a](https://example.com/a.md) [b](#top) [c](url) [d]({x}.md) `[e](e.md)` [f](my%20file.md)\n````\n```\n[g](g.md)\n````',
    { 'my file.md': '' },
  ),
  "a path in the user's project": body('Run scripts/build.sh.'),
  'a command with no frontmatter': { 'commands/c.md': 'Do $ARGUMENTS.' },
  'a new event, a wildcard matcher and a description': {
    'hooks/hooks.json': { description: 'Mine.', ...hooks({ timeout: 600 }, 'WorktreeCreate', { matcher: '*' }) },
  },
  'a fallback between roots': claude(gemini(hookFile({ command: 'cd ${CLAUDE_PLUGIN_ROOT:-${extensionPath}}' }))),
  'stand-ins for secrets': mcp({ command: 'a', env: { A_TOKEN: '${A_TOKEN}', B_TOKEN: `ghp_${'x'.repeat(36)}` } }),
};

describe('lint rules', () => {
  const found = (files) => lintFolder(demo(files)).map(({ rule, file, line }) => `${rule} ${file}:${line}`);

  for (const [index, [rule, place, files]] of BROKEN.entries()) {
    it(`finds ${rule} at ${place} (${index})`, () => expect(found(files)).to.deep.equal([`${rule} ${place}`]));
  }
  for (const [what, files] of Object.entries(SOUND)) {
    it(`accepts ${what}`, () => expect(found(files)).to.deep.equal([]));
  }

  it('finds name-duplicate', () => {
    expect(found({ 'a/SKILL.md': skill('a'), 'b/SKILL.md': skill('a') })).to.include('name-duplicate b/SKILL.md:2');
  });

  it('ties a finding that explains a drop to its part', () => {
    expect(lintFolder(demo(described('a'.repeat(1200))))[0]).to.include({
      part: 'skill:demo',
      severity: 'fail',
      message: 'Its description is over 1,024 characters (1,200).',
      explains: true,
    });
  });

  it('never repeats a secret, even in the finding of another rule', () => {
    const findings = lintFolder(demo(claude({}, { skills: `./${TOKEN}` })));
    expect(findings.map(({ rule }) => rule)).to.deep.equal(['manifest-path', 'secret']);
    expect(JSON.stringify(findings)).not.to.include(TOKEN.slice(0, 8));
  });

  it('has a broken example of each rule, and documents each with its severity', () => {
    // A link needs a POSIX system, so that rule's example is with the hostile subjects.
    const tested = new Set([...BROKEN.map(([rule]) => rule), 'name-duplicate', 'skill-file-link']);
    expect([...tested]).to.have.members(Object.keys(RULES));
    const rows = readFileSync(join(root, 'docs/lint.md'), 'utf8').matchAll(/^\| `([a-z-]+)` \| (fail|warn) \|/gm);
    const severities = Object.entries(RULES).map(([rule, [severity]]) => `${rule} ${severity}`);
    expect([...rows].map(([, rule, severity]) => `${rule} ${severity}`)).to.have.members(severities);
  });
});
