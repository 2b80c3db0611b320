// Servers as their repositories ship them: packed, installed and started from the user's project.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { zipSync } from 'fflate';
import { parse } from 'yaml';
import { crosslab, folder, reportOf } from '../support/cli.ts';
import { needDocker, settings, skipBecause } from '../support/needs.ts';
import { bundleJson, packageJson, program, pyproject, registryJson, SHEBANG } from '../support/packages.ts';
import { checkOf, proofsOf, runIn } from '../support/subjects.ts';

const LOCAL = ['--framework', 'claude-code', '--sandbox', 'local'];
const IMPORTS_LIB = { 'cli.mjs': program({ before: "import './lib/data.mjs';" }), 'lib/data.mjs': '' };
const cellOf = async (files) => (await runIn('claude-code', files)).cells['claude-code'];

describe('the release candidate', function () {
  this.timeout(120_000);

  it('is built, packed with the members of its workspace that it needs, and started in the project', async () => {
    const build = "node -e \"fs.cpSync('src', 'dist', { recursive: true })\"";
    const built = { version: '1.0.0', files: ['dist'], scripts: { build } };
    const dir = folder({
      'package.json': JSON.stringify({ private: true, workspaces: ['packages/*'] }),
      'packages/data/package.json': JSON.stringify({ ...built, name: '@crosslab-test/data', main: 'dist/index.js' }),
      'packages/data/src/index.js': "exports.tide = 'High tide';",
      'packages/mcp/package.json': packageJson({
        ...built,
        bin: 'dist/cli.mjs',
        dependencies: { '@crosslab-test/data': '^1' },
      }),
      'packages/mcp/src/cli.mjs': program({
        before: "import { tide } from '@crosslab-test/data';",
        call: "text(tide + ' in ' + process.cwd().split('/').pop())",
      }),
      'packages/mcp/crosslab.yaml': 'calls: [{ tool: ask, expect: High tide in workspace }]',
    });
    expect(proofsOf(await cellOf(join(dir, 'packages/mcp')))['tool:tides-mcp/ask']).to.equal('works');
  });

  it('is built by the commands under `prepare`, in the folder that lists them', async () => {
    const cell = await cellOf({
      'server.json': registryJson(),
      'crosslab.yaml': 'prepare: [[cp, shared.mjs, node/cli.mjs]]',
      'shared.mjs': program(),
      'node/package.json': packageJson({ scripts: { build: 'exit 1' } }),
    });
    expect(proofsOf(cell)['tool:tides-mcp/ask']).to.equal('works');
  });

  it('stands in for the release that a plugin has npx fetch', async () => {
    const mcpServers = { tides: { command: 'npx', args: ['-y', 'tides-mcp@latest', '--harbour', 'Oslo'] } };
    const cell = await cellOf({
      '.claude-plugin/plugin.json': JSON.stringify({ name: 'tides', mcpServers }),
      'package.json': packageJson(),
      'cli.mjs': program({ call: "text('Started with ' + process.argv.slice(2))" }),
      'crosslab.yaml': 'calls: [{ tool: ask, expect: "Started with --harbour,Oslo" }]',
    });
    expect([cell.installedBy, proofsOf(cell)['tool:tides/ask']]).to.eql(['plugin', 'works']);
  });

  it('is not what npx finds for an agent that starts it in the folder of the plugin', async () => {
    const { cells } = await runIn('copilot', {
      '.claude-plugin/plugin.json': JSON.stringify({
        name: 'tides',
        mcpServers: { tides: { command: 'npx', args: ['tides-mcp@1.0.0'] } },
      }),
      'package.json': packageJson({ bin: 'dist/cli.mjs', scripts: { build: 'cp -r src dist' } }),
      'src/cli.mjs': program(),
    });
    const check = checkOf(cells.copilot, 'server:tides advertised');
    expect(check.message).to.include('npx takes the checkout for tides-mcp');
    expect(check.status).to.equal('fail');
  });

  const required = { 'cli.cjs': `${SHEBANG}require('./lib/data');`, 'lib/data.js': '' };
  const unlisted = { 'cli.mjs': program({ before: "import 'tide-tables';" }), 'node_modules/tide-tables/index.js': '' };
  for (const [what, fields, files, status, message] of [
    ['a module that `files` leaves out', { files: ['cli.mjs'] }, IMPORTS_LIB, 'fail', 'pack lacks lib/data.mjs'],
    [
      'a required file that is ignored',
      { bin: 'cli.cjs' },
      { ...required, '.npmignore': 'lib' },
      'fail',
      'pack lacks lib/data.js',
    ],
    ['a bin that is not there', { bin: 'cil.mjs' }, IMPORTS_LIB, 'fail', 'names cil.mjs, which does not exist'],
    ['a bin with no #! line', {}, { 'cli.mjs': program().replace(SHEBANG, '') }, 'fail', 'does not start with a #!'],
    ['a bin that crashes', {}, { 'cli.mjs': `${SHEBANG}throw new Error('no');` }, 'fail', 'The server is at fault'],
    [
      'an import of a tool for development',
      { devDependencies: { 'tide-tables': '1' } },
      unlisted,
      'fail',
      'only in devDependencies',
    ],
    [
      'a bin that wants a key',
      {},
      { 'cli.mjs': `${SHEBANG}throw new Error('Environment variables not set');` },
      'error',
      'Needs a secret',
    ],
    ['a bin that nothing builds', { bin: 'dist/cli.js' }, IMPORTS_LIB, 'error', 'it has no build script'],
    [
      'a bin that wants arguments',
      {},
      { 'cli.mjs': `${SHEBANG}console.log('Usage: tides HARBOUR');` },
      'error',
      'Needs arguments',
    ],
    [
      'a build that lacks its submodule',
      { scripts: { build: 'cat vendor/tables/a' } },
      { ...IMPORTS_LIB, '.gitmodules': '[submodule "t"]\n\tpath = vendor/tables\n' },
      'error',
      'submodule vendor/tables is not checked out',
    ],
  ]) {
    it(`${what}: ${status}`, async () => {
      const check = checkOf(
        await cellOf({ 'package.json': packageJson(fields), ...files }),
        'server:tides-mcp advertised',
      );
      expect(check.message).to.include(message);
      expect(check.status).to.equal(status);
    });
  }

  it('a private package is never published, so what a pack would lack is no fault', async () => {
    const dir = folder({ 'package.json': packageJson({ private: true, files: ['cli.mjs'] }), ...IMPORTS_LIB });
    expect((await reportOf(['probe', dir, '--sandbox', 'local'])).exitCode).to.equal(0);
  });

  it('probe names a file that is missed only by a call', async () => {
    const dir = folder({
      'package.json': packageJson({ files: ['cli.mjs'] }),
      'cli.mjs': program({
        call: "await import('./lib/data.mjs').catch((error) => ({ ...text(error.message), isError: true }))",
      }),
      'lib/data.mjs': '',
    });
    const { stdout, exitCode } = await reportOf(['probe', dir, '--call', 'ask', '--sandbox', 'local']);
    expect(stdout).to.include('pack lacks lib/data.mjs');
    expect(exitCode).to.equal(1);
  });

  it('an archive has to hold all that its server needs', async () => {
    const exitOf = async (files) => {
      const entries = Object.entries({ 'manifest.json': bundleJson(), ...files }).map(([name, text]) => [
        name,
        Buffer.from(text),
      ]);
      const path = join(folder({ 'tides.mcpb': zipSync(Object.fromEntries(entries)) }), 'tides.mcpb');
      return (await runIn('claude-code', path)).exitCode;
    };
    expect([await exitOf(IMPORTS_LIB), await exitOf({ 'cli.mjs': IMPORTS_LIB['cli.mjs'] })]).to.eql([0, 1]);
  });

  it('init writes a call for each tool, and still writes its file if the server does not start', async () => {
    const inputSchema = {
      type: 'object',
      required: ['unit', 'days'],
      properties: { unit: { enum: ['m'] }, days: { type: 'integer' } },
    };
    const list = `{ tools: [tool('ask'), tool('forecast', { inputSchema: ${JSON.stringify(inputSchema)} })] }`;
    const callsFor = async (source) => {
      const cwd = folder({ 'package.json': packageJson(), 'cli.mjs': source });
      const { stdout } = await crosslab(['init', '--sandbox', 'local'], { cwd });
      const text = readFileSync(join(cwd, 'crosslab.yaml'), 'utf8');
      return { stdout, before: parse(text).calls, calls: parse(text.replace(/^# (?=\w+:$| )/gm, '')).calls };
    };
    expect(await callsFor(program({ list }))).to.deep.include({
      before: undefined,
      calls: [{ tool: 'tides-mcp/ask' }, { tool: 'tides-mcp/forecast', args: { unit: 'm', days: 1 } }],
    });
    expect((await callsFor('')).stdout)
      .to.include('Could not list the tools of tides-mcp')
      .and.include('Wrote crosslab.yaml');
  });
});

describe('a Python server', function () {
  this.timeout(120_000);
  const prefix = settings.hostEnv.CROSSLAB_TEST_PYTHON_ENV ?? '';
  const env = { PATH: `${prefix}/bin:${settings.hostEnv.PATH}` };
  const files = {
    'pyproject.toml': pyproject(),
    'src/tides/__init__.py': `import os
from importlib.metadata import version
from mcp.server.fastmcp import FastMCP

server = FastMCP("tides")

@server.tool()
def ask() -> str:
    """Gives the tide."""
    return "High tide in " + (os.environ.get("HARBOUR") or version("tides-mcp"))

def main():
    server.run()
`,
  };
  before(function () {
    if (!existsSync(join(prefix, 'bin/python3')))
      skipBecause(this, 'CROSSLAB_TEST_PYTHON_ENV names no environment with mcp');
  });

  it("runs with the user's environment", async () => {
    const dir = folder({ ...files, 'crosslab.yaml': 'calls: [{ tool: ask, expect: High tide in 3.1.0 }]' });
    const { report } = await reportOf(['run', dir, ...LOCAL], { env });
    expect(proofsOf(report.cells[0])['tool:tides-mcp/ask']).to.equal('works');
  });

  it('is not blamed for a requirement that the environment lacks', async () => {
    const lacking = {
      'pyproject.toml': pyproject({ dependencies: ['mcp', 'tide-tables'] }),
      'tides.py': 'import tide_tables',
    };
    const { report } = await reportOf(['run', folder(lacking), ...LOCAL], { env });
    const check = checkOf(report.cells[0], 'server:tides-mcp advertised');
    expect(check).to.include({ status: 'error', cause: 'runtime-missing' });
    expect(check.message).to.include('lacks tide-tables.');
  });

  it("in an archive, cannot lean on the user's own packages", async () => {
    const manifest = bundleJson({ command: 'python', args: ['${__dirname}/main.py'] });
    const main = `${files['src/tides/__init__.py']}main()`;
    const cwd = folder({
      'tides.mcpb': zipSync({ 'manifest.json': Buffer.from(manifest), 'main.py': Buffer.from(main) }),
    });
    const { report } = await reportOf(['run', 'tides.mcpb', ...LOCAL], { cwd, env });
    expect(checkOf(report.cells[0], 'server:tides advertised')).to.include({
      status: 'fail',
      message: 'The archive lacks mcp, which its server needs.',
    });
  });

  for (const sandbox of ['local', 'docker']) {
    it(`runs as a command, with an interpreter and variables of the user's (${sandbox})`, async function () {
      if (sandbox === 'docker') await needDocker(this);
      const cwd = folder({ ...files, 'crosslab.yaml': 'calls: [{ tool: ask, expect: High tide in Oslo }]' });
      const flags = ['--framework', 'claude-code', '--sandbox', sandbox, '--env', 'PYTHONPATH=src', '--env', 'HARBOUR'];
      const command = [join(prefix, 'bin/python3'), '-c', 'import tides; tides.main()'];
      const { report } = await reportOf(['run', ...flags, '--', ...command], { cwd, env: { HARBOUR: 'Oslo' } });
      expect(Object.values(proofsOf(report.cells[0]))).to.eql(['works', 'works']);
      expect(report.cells[0].rerun).to.include(`--env PYTHONPATH --env HARBOUR -- ${command[0]} -c`);
    });
  }
});
