import { join } from 'node:path';
import { expect } from 'chai';
import { loadSubjects } from '../../src/capability/load.ts';
import { CLAUDE, demo, hooks, ids, load, refusal, skill } from './support.ts';

describe('loading a folder with no manifest', () => {
  it('reads a skill by its folder or its file, and nothing inside it as another part', async () => {
    const dir = demo({ 'SKILL.md': skill('demo'), 'agents/a.md': skill('a'), 'examples/b/SKILL.md': skill('b') });
    for (const path of [dir, join(dir, 'SKILL.md')]) {
      const [{ name, parts, manifests }] = await loadSubjects(path);
      expect({ name, manifests }).to.deep.equal({ name: 'demo', manifests: [] });
      expect(parts).to.have.length(1);
      expect(parts[0]).to.include({ id: 'skill:demo', dir: '', description: 'Does demo.', body: 'Do it.\n' });
    }
  });

  const savedAs = {
    'a byte-order mark': `\ufeff${skill('demo')}`,
    CRLF: skill('demo').replaceAll('\n', '\r\n'),
    'a blank first line': `\n${skill('demo')}`,
    'spaces after the dashes': skill('demo').replaceAll('---', '--- '),
    'a folded description': skill('demo').replace('Does demo.', '>\n  Does\n  demo.'),
    'a field that is not YAML': skill('demo', 'argument-hint: [a] [b]\n'),
  };
  for (const [how, text] of Object.entries(savedAs)) {
    it(`reads a skill saved with ${how}, and keeps its bytes`, async () => {
      const { parts, files } = await load({ 'SKILL.md': text });
      expect(parts[0]).to.include({ name: 'demo', description: 'Does demo.', body: 'Do it.\n' });
      expect(files[0].data.toString()).to.equal(text);
    });
  }

  it('keeps the real name of a lower-case file, and sees that a skill is hidden', async () => {
    const { parts } = await load({ 'skill.md': skill('demo', 'disable-model-invocation: true\n') });
    expect(parts[0]).to.include({ file: 'skill.md', hidden: true });
  });

  it('takes copies of a skill as one, and says so when another has its name', async () => {
    const subject = await load({
      '.agents/skills/a/SKILL.md': skill('a'),
      '.claude/skills/a/SKILL.md': skill('a'),
      '.cursor/skills/a/SKILL.md': skill('a', '', 'Something else.'),
    });
    expect(ids(subject)).to.deep.equal(['skill:a']);
    expect(subject.untested).to.have.length(1);
    expect(subject.untested[0].reason).to.include('.cursor/skills/a/SKILL.md');
  });

  const servers = {
    local: { command: 'node', args: ['${CLAUDE_PROJECT_DIR}/s.js', 1], env: { PORT: 80 } },
    remote: { type: 'http', url: 'https://example.com/mcp', headers: { A: '${B}' } },
    old: { type: 'sse', url: 'https://example.com/sse' },
  };
  const mcpFiles = {
    wrapped: { '.mcp.json': { mcpServers: servers } },
    bare: { '.mcp.json': servers },
    "VS Code's": { '.vscode/mcp.json': `// mine\n${JSON.stringify({ servers, inputs: [] })}` },
    'with a byte-order mark': { 'mcp.json': `\ufeff${JSON.stringify(servers)}` },
  };
  for (const [shape, files] of Object.entries(mcpFiles)) {
    it(`reads an MCP file: ${shape}`, async () => {
      const [local, remote, old] = (await load(files)).parts;
      expect(local).to.deep.include({
        transport: 'stdio',
        args: ['${CLAUDE_PROJECT_DIR}/s.js', '1'],
        env: { PORT: '80' },
      });
      expect(remote).to.deep.include({ id: 'server:remote', transport: 'http', headers: { A: '${B}' } });
      expect(old.transport).to.equal('sse');
    });
  }

  it('reads every MCP file, and takes a server that several have from the first', async () => {
    const { local, remote } = servers;
    const { parts } = await load({ '.mcp.json': { local }, '.cursor/mcp.json': { local, remote } });
    expect(parts.map(({ id, file }) => `${id} ${file}`)).to.eql([
      'server:local .mcp.json',
      'server:remote .cursor/mcp.json',
    ]);
  });

  it('takes a named MCP file alone, and a named manifest for its plugin', async () => {
    const dir = demo({ 'x.json': { s: { command: 'a' } }, [CLAUDE]: { name: 'p' }, 'hooks/hooks.json': hooks() });
    expect((await loadSubjects(join(dir, 'x.json'))).map(ids)).to.deep.equal([['server:s']]);
    expect((await loadSubjects(join(dir, CLAUDE))).map(ids)).to.deep.equal([['hook:SessionStart']]);
  });

  it('keeps node_modules unsearched, and leaves out .git, .venv and reports', async () => {
    const dir = demo({
      'a/SKILL.md': skill('a'),
      'node_modules/b/SKILL.md': skill('b'),
      '.git/HEAD': '',
      'a/.venv/x': '',
      'old/report.json': { schema: 'crosslab.report.v1', version: '0.1.0' },
      'older/events.jsonl': '{"type":"run.start","schema":"crosslab.events.v1"}',
      'mine/report.json': { schema: 'other' },
    });
    const [subject] = await loadSubjects(dir);
    expect(ids(subject)).to.deep.equal(['skill:a']);
    const files = subject.files.filter(({ type }) => type === 'file').map(({ path }) => path);
    expect(files).to.deep.equal(['a/SKILL.md', 'mine/report.json', 'node_modules/b/SKILL.md']);
    expect(subject.files.map(({ path }) => path)).not.to.include.members(['old']);
  });

  it('leaves out a node_modules that holds only tools, and crosslab itself', async () => {
    const installed = { 'SKILL.md': skill('demo'), 'node_modules/a/x': '', 'node_modules/crosslab/x': '' };
    const kept = async (manifest, files = {}) =>
      (await load({ ...installed, ...files, 'package.json': manifest })).files.flatMap(({ path }) =>
        path.endsWith('/x') ? path : [],
      );
    const server = { '.mcp.json': { s: { command: 'a' } } };
    expect(await kept({ devDependencies: { a: '1' } })).to.deep.equal([]);
    expect(await kept({ devDependencies: { crosslab: '1' } }, server)).to.deep.equal([]);
    expect(await kept({ devDependencies: { a: '1' } }, server)).to.deep.equal(['node_modules/a/x']);
    expect(await kept({ dependencies: { a: '1' } })).to.deep.equal(['node_modules/a/x']);
  });

  it('refuses what it cannot test, with the cause', async () => {
    const dir = demo({ 'README.md': 'Hi', 'x.json': '{\n"a" 1}' });
    expect(await refusal(join(dir, 'absent'))).to.include('no such file or folder');
    expect(await refusal(dir)).to.include('nothing to test');
    expect(await refusal(join(dir, 'README.md'))).to.include('not a SKILL.md');
    expect(await refusal(join(dir, 'x.json'))).to.include('x.json:2: colon expected');
    expect(await refusal(demo({ 'capability.yaml': 'mcp:\n\tcommand: a' }))).to.match(/capability\.yaml:2: .*Tabs/);
    expect(await refusal(dir, { plugin: 'a' })).to.include('not a marketplace');
    expect(await refusal(demo({ '.mcp.json': { mcpServers: { s: { cmd: 'a' } } } }))).to.match(
      /\.mcp\.json:3: .*neither a command/,
    );
    expect(await refusal(demo({ '.mcp.json': Buffer.from('{}', 'utf16le') }))).to.include('UTF-16');
  });
});
