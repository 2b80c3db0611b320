import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { zipSync } from 'fflate';
import { sandboxedCommand } from '../../src/capability/command.ts';
import { loadSubjects } from '../../src/capability/load.ts';
import { folder } from '../support/cli.ts';
import { bundleJson, packageJson, program, pyproject, registryJson } from '../support/packages.ts';
import { CLAUDE, demo, ids, lintFolder, load, MARKETPLACE, marketplace, refusal, skill } from './support.ts';

const SDK = { '@modelcontextprotocol/sdk': '^1' };
const PACKAGE = { 'package.json': packageJson(), 'cli.mjs': program() };
const DOCS = { mcpServers: { docs: { type: 'http', url: 'https://docs.example/mcp' } } };
const npx = (...args) => ({ mcpServers: { tides: { command: 'npx', args } } });
const serverOf = async (files) => (await load(files)).parts.find(({ kind }) => kind === 'server');
const notesOf = async (files) => (await load(files)).notes.join(' ');
const undeclared = (name, source, dependencies = SDK) => ({
  'package.json': packageJson({ name, mcpName: undefined, dependencies }),
  'cli.mjs': source,
  'AGENTS.md': 'Run the tests.',
});

describe("a server's repository", () => {
  it('gives its bin, started in the project, and sets aside the files of its contributors', async () => {
    const files = {
      ...PACKAGE,
      '.mcp.json': DOCS,
      'CLAUDE.md': 'Test.',
      '.claude/skills/ship/SKILL.md': skill('ship'),
    };
    const subject = await load({ ...files, 'skills/tides/SKILL.md': skill('tides') });
    expect(ids(subject)).to.eql(['skill:tides', 'server:tides-mcp']);
    expect(subject.parts[1]).to.include({
      command: '${PLUGIN_ROOT}/../.releases/tides-mcp/node_modules/.bin/tides-mcp',
      cwd: '${CLAUDE_PROJECT_DIR}',
    });
    expect(subject.notes.join(' ')).to.include("contributors' files, and not tested: .mcp.json, CLAUDE.md");
    expect(ids(await load(files))).to.eql(['server:tides-mcp']);
    expect(lintFolder(demo(files))).to.eql([]);
  });

  for (const [what, files, parts] of [
    ['an SDK and a stdio transport', undeclared('tides', 'new StdioServerTransport()'), ['server:tides']],
    ['an SDK and a name that says so', undeclared('tides-mcp', 'start()'), ['server:tides-mcp']],
    ['the protocol written by hand', undeclared('tides-mcp', program(), {}), ['server:tides-mcp']],
    ['a plain command', undeclared('tides', 'console.log(1)', {}), ['instructions:AGENTS.md']],
    ['a command that only has mcp in its name', undeclared('mcp-lint', 'lint()', {}), ['instructions:AGENTS.md']],
    ['a client', undeclared('mcp-inspect', 'new StdioClientTransport()'), ['instructions:AGENTS.md']],
    [
      'a client with a server among its tests',
      { ...undeclared('mcp-inspect', 'new StdioClientTransport()'), 'test/mock.js': 'new StdioServerTransport()' },
      ['instructions:AGENTS.md'],
    ],
  ]) {
    it(`with no mcpName, ${what} gives ${parts}`, async () => expect(ids(await load(files))).to.eql(parts));
  }

  it('is not taken for a server where that is a subcommand, or its code is mostly a client', async () => {
    const cli = undeclared('tides', "cli.command('mcp', () => new StdioServerTransport())");
    const proxy = undeclared('mcp-proxy', 'join(new StdioServerTransport(), new SSEClientTransport())');
    for (const files of [cli, proxy]) expect(ids(await load(files))).to.eql(['instructions:AGENTS.md']);
    expect(await notesOf(cli)).to.include('run -- COMMAND');
    expect(await notesOf(proxy)).to.include('name that file as the subject');
    expect((await loadSubjects(join(demo(proxy), 'package.json'))).map(ids)).to.eql([['server:mcp-proxy']]);
  });

  it('does not pass on its instruction file where its server speaks only HTTP', async () => {
    const { parts, untested } = await load(undeclared('tides-mcp', 'new StreamableHTTPServerTransport()'));
    expect(parts).to.eql([]);
    expect(untested[0].reason).to.include('under `start`');
  });

  it('says so where only an instruction file stands for a folder of code', async () => {
    expect(await notesOf({ 'go.mod': '', 'CLAUDE.md': 'Test.' })).to.include(
      "Only CLAUDE.md is tested, and none of this folder's code",
    );
    expect(await notesOf({ 'CLAUDE.md': 'Test.' })).to.equal('');
    expect(await refusal(demo({ 'pyproject.toml': '[project\n' }))).to.include('pyproject.toml:1 cannot be parsed');
    const library = demo({ 'package.json': { repository: { url: 'https://code.example/a' } } });
    expect(await refusal(join(library, 'package.json'))).to.include('has no bin or script to start');
    expect(await refusal(demo({ 'src/a/package.json': packageJson() }))).to.include('the servers in src/a');
  });

  it("keeps an entry that runs the folder's own code, and packs the package when its manifest is named", async () => {
    const files = { ...PACKAGE, '.mcp.json': { mcpServers: { dev: { command: 'node', args: ['cli.mjs'] } } } };
    expect(ids(await load(files))).to.eql(['server:dev']);
    expect(await notesOf(files)).to.include('name package.json as the subject');
    expect((await loadSubjects(join(demo(files), 'package.json'))).map(ids)).to.eql([['server:tides-mcp']]);
  });

  it('gives the pack to an entry that has npx fetch its own package, and to no other', async () => {
    const releaseFor = async (...args) => (await serverOf({ ...PACKAGE, [CLAUDE]: npx(...args) })).release;
    expect((await releaseFor('-y', 'tides-mcp@latest', '--quiet')).npx.words).to.eql(['-y', 'tides-mcp@latest']);
    expect((await releaseFor('--package=tides-mcp', 'tides-mcp')).bin.file).to.equal('cli.mjs');
    expect((await releaseFor('-p', 'tides-mcp', 'other')).bin).to.equal(undefined);
    expect(await releaseFor('-y', 'tides-mcp-proxy')).to.equal(undefined);
    expect(ids(await load({ ...PACKAGE, '.mcp.json': npx('tides-mcp') }))).to.eql(['server:tides']);
  });

  it('starts the published package in the project, where the folder has only its manifest', async () => {
    const files = { 'package.json': packageJson(), '.mcp.json': npx('tides-mcp@1.0.0') };
    expect(await serverOf(files))
      .to.include({ cwd: '${CLAUDE_PROJECT_DIR}' })
      .and.not.have.property('release');
    expect(await notesOf(files)).to.include('is the published tides-mcp');
  });

  it('is a subject of its own beside the plugins of a marketplace', async () => {
    const dir = demo({
      ...PACKAGE,
      [MARKETPLACE]: marketplace({ name: 'one', source: './one' }),
      'one/skills/a/SKILL.md': skill('a'),
    });
    expect((await loadSubjects(dir)).map(ids)).to.eql([['skill:a'], ['server:tides-mcp']]);
    expect((await loadSubjects(dir, { pluginsOnly: true })).map(ids)).to.eql([['skill:a']]);
  });

  for (const [manager, root] of [
    ['npm', { 'package.json': { private: true, workspaces: ['packages/*', 'examples/*', '../*'] } }],
    ['pnpm', { 'pnpm-workspace.yaml': 'packages:\n  - packages/**\n  - examples/*\n' }],
  ]) {
    it(`is found from the root and from a member of a workspace of ${manager}`, async () => {
      const dir = demo({
        ...root,
        'server.json': registryJson(),
        'packages/mcp/package.json': packageJson(),
        'packages/cli/package.json': packageJson({ name: 'tides', mcpName: undefined }),
        'examples/demo/package.json': packageJson({ name: 'demo-mcp' }),
      });
      for (const path of [dir, join(dir, 'packages/mcp')]) {
        const [subject] = await loadSubjects(path);
        expect(ids(subject)).to.eql(['server:tides-mcp']);
        expect(subject.parts[0].release).to.nested.include({ root: dir, 'own.dir': 'packages/mcp' });
      }
    });
  }
});

describe("the registry's server.json", () => {
  it('is one published package, where its code is elsewhere', async () => {
    const files = {
      'server.json': registryJson({ version: '2.0.0' }, { repository: { url: 'https://code.example/a' } }),
    };
    for (const path of [demo(files), join(demo(files), 'server.json')]) {
      const [{ parts }] = await loadSubjects(path);
      expect(parts.map(({ id, command, args }) => [id, command, ...args])).to.eql([
        ['server:tides', 'npx', '-y', 'tides-mcp@2.0.0'],
      ]);
    }
  });

  it('gives what is fixed or required, in either spelling', async () => {
    const { args, env } = await serverOf({
      ...PACKAGE,
      'server.json': registryJson({
        package_arguments: [
          { type: 'positional', value: 'serve' },
          { type: 'named', name: '--port', format: 'number', default: '80' },
          { type: 'named', name: '--zone', value: 'z={zone}', variables: { zone: { default: 'utc' } } },
          { type: 'positional', value_hint: 'harbour', is_required: true },
        ],
        environmentVariables: [{ name: 'TIDES_KEY', isRequired: true }, { name: 'TIDES_LOG' }],
      }),
    });
    expect(args).to.eql(['serve', '--zone', 'z=${ZONE:-utc}', '${HARBOUR}']);
    expect(env).to.eql({ TIDES_KEY: '${TIDES_KEY}' });
  });

  it('starts a package that serves HTTP, and tells of what it cannot start', async () => {
    const transport = { type: 'streamable-http', url: 'http://localhost:3917/mcp' };
    const { parts, config } = await load({ ...PACKAGE, 'server.json': registryJson({ transport }) });
    expect(parts[0].url).to.equal(transport.url);
    expect(config.start['tides-mcp'].at(-1)).to.match(/\.bin\/tides-mcp$/);
    expect((await load({ 'server.json': registryJson({ registryType: 'oci' }) })).untested[0].reason).to.include(
      'It has oci "tides-mcp"',
    );
    expect(await refusal(demo({ 'server.json': { name: 'web', port: 80 } }))).to.include('nothing to test');
  });
});

describe('a Python project', () => {
  const files = { 'pyproject.toml': pyproject(), 'src/tides/__init__.py': 'FastMCP("tides")' };

  it('gives its script, and the folder that it is imported from', async () => {
    expect((await serverOf(files)).release).to.include({ entry: 'tides:main', source: 'src' });
  });

  it('is no server without the library, or as a client', async () => {
    const other = { ...files, 'pyproject.toml': pyproject({ dependencies: ['mcp-types'] }) };
    const client = { ...files, 'src/tides/__init__.py': 'from mcp import ClientSession' };
    for (const each of [other, client]) expect(await refusal(demo(each))).to.include('No MCP server was recognised');
  });
});

describe('an MCP bundle', () => {
  const archive = (files, change = (bytes) => bytes) => {
    const path = join(folder(), 'tides.mcpb');
    const entries = Object.entries(files).map(([name, text]) => [name, Buffer.from(text)]);
    writeFileSync(path, change(Buffer.from(zipSync(Object.fromEntries(entries)))));
    return path;
  };

  it('has its placeholders filled in as by a user who accepts every default', async () => {
    const args = ['cli.mjs', '${user_config.dirs}', '--proxy', '${user_config.proxy}', '--days=${user_config.days}'];
    const user_config = {
      dirs: { type: 'directory', required: true },
      proxy: {},
      days: { default: 7 },
      key: { required: true },
    };
    const server = await serverOf({
      'manifest.json': bundleJson({ args, env: { KEY: '${user_config.key}' } }, { user_config }),
    });
    expect(server.args).to.eql(['${PLUGIN_ROOT}/cli.mjs', '${USER_CONFIG_DIRS:-.}', '--days=${USER_CONFIG_DAYS:-7}']);
    expect(server.env).to.eql({ KEY: '${USER_CONFIG_KEY}' });
  });

  it('is read from its archive, also with a signature after it', async () => {
    const signed = (bytes) => Buffer.concat([bytes, Buffer.from('MCPB_SIG_V1 ... MCPB_SIG_END')]);
    const [subject] = await loadSubjects(archive({ 'manifest.json': bundleJson(), 'lib/a.js': '1' }, signed));
    expect(ids(subject)).to.eql(['server:tides']);
    expect(subject.files.map(({ path }) => path)).to.eql(['manifest.json', 'lib', 'lib/a.js']);
  });

  it('is refused if its archive is broken, too large, or leads outside', async () => {
    const manifest = { 'manifest.json': bundleJson() };
    const huge = (bytes) => {
      bytes.writeUInt32LE(2 ** 28, bytes.lastIndexOf('PK\x01\x02') + 24);
      return bytes;
    };
    expect(await refusal(archive(manifest, (bytes) => bytes.subarray(0, 40)))).to.include('not a readable zip archive');
    expect(await refusal(archive({ ...manifest, data: randomBytes(2 ** 19) }, huge))).to.include(
      'over the limit on size',
    );
    expect(await refusal(archive({ ...manifest, '../a': '' }))).to.include('"../a" lies outside');
    expect(await refusal(archive({ ...manifest, a: '', 'a/b': '' }))).to.include('both a file and a folder');
    expect(await refusal(archive({ 'tides/manifest.json': bundleJson() }))).to.include('no manifest.json');
  });
});

describe('a command', () => {
  it("is shown its interpreter's environment, and of any other folder only the program", () => {
    const dir = folder({ 'env/pyvenv.cfg': '', 'env/bin/python': '', 'home/bin/tool': '', 'work/server.py': '' });
    const at = (path) => join(dir, path);
    expect(sandboxedCommand(['../env/bin/python', at('work/server.py')], at('work'), '/copy')).to.eql({
      argv: [at('env/bin/python'), '/copy/server.py'],
      hostPaths: [at('env')],
    });
    expect(sandboxedCommand([at('home/bin/tool'), at('home')], at('work'), '/copy').hostPaths).to.eql([
      at('home/bin/tool'),
    ]);
  });
});
