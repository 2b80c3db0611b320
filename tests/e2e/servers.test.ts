// Servers as agents start and call them, with what they wrap mocked. The fixture mcp-protocol covers their results.
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { folder, reportOf, root } from '../support/cli.ts';
import { needDocker } from '../support/needs.ts';
import { checkOf, MANIFEST, proofsOf, runIn, server } from '../support/subjects.ts';

const ROOTED = { args: ['${CLAUDE_PLUGIN_ROOT}/server.mjs'] };
const FS = "import fs from 'node:fs';";
const inClaude = async (files) => (await runIn('claude-code', files)).cells['claude-code'];
const needing = (name) =>
  `tool('${name}', { inputSchema: { type: 'object', properties: { id: { type: 'string' } }, required: ['id'] } })`;
/** Each tool fetches the address that it is named for. */
const fetching = (addresses) =>
  server({
    list: `{ tools: ${JSON.stringify(Object.keys(addresses))}.map((name) => tool(name)) }`,
    call: `await fetch(${JSON.stringify(addresses)}[params.name]).then((it) => it.text()).then(text, () => text('Nothing was found.'))`,
  });

describe('a server as the agent starts it', function () {
  this.timeout(240_000);

  it('is at fault if it needs its own folder, and is told if it takes that for the project', async () => {
    const crashing = server({ before: `${FS} fs.readFileSync('server.mjs');`, entry: ROOTED });
    const { message, cause, evidence } = checkOf(await inClaude({ ...MANIFEST, ...crashing }), 'server:s advertised');
    expect([cause, message.includes("in the user's project"), evidence[0].text.includes('ENOENT')]).to.eql([
      'server',
      true,
      true,
    ]);
    const { cells } = await runIn('claude-code,copilot', {
      ...MANIFEST,
      ...server({ call: 'text(process.cwd())', entry: ROOTED }),
    });
    expect([cells['claude-code'], cells.copilot].map((cell) => checkOf(cell, 'server:s started').status)).to.eql([
      'pass',
      'warn',
    ]);
  });

  it('gets an exported variable only if the agent passes it on, or its entry names it', async () => {
    const files = (entry) => ({
      ...server({ before: 'if (!process.env.ACME_KEY) process.exit(1);', entry }),
      'crosslab.yaml': 'env: { ACME_KEY: dummy }',
    });
    const { cells } = await runIn('claude-code,codex', files({}));
    expect(proofsOf(cells['claude-code'])['server:s']).to.equal('works');
    expect(checkOf(cells.codex, 'server:s advertised').message).to.match(/without ACME_KEY.*Codex withholds/);
    expect((await runIn('codex', files({ env: { ACME_KEY: '${ACME_KEY}' } }))).exitCode).to.equal(0);
  });

  it('is tapped where its command is a program of the plugin, so a result that varies is compared', async () => {
    const files = server({
      call: 'text(String(Math.random()))',
      entry: { command: '${CLAUDE_PLUGIN_ROOT}/server.mjs', args: [] },
    });
    const dir = folder({ ...MANIFEST, ...files, 'server.mjs': `#!/usr/bin/env node\n${files['server.mjs']}` });
    chmodSync(join(dir, 'server.mjs'), 0o755);
    const { status, evidence } = checkOf(await inClaude(dir), 'tool:s/ask used');
    expect([status, evidence.some(({ kind }) => kind === 'exchange')]).to.eql(['pass', true]);
  });

  it('is installed although its extension asks for a setting', async () => {
    const mcpServers = { s: { command: 'node', args: ['${extensionPath}/server.mjs'] } };
    const settings = [{ name: 'Key', description: 'The key.', envVar: 'ACME_KEY' }];
    const { cells } = await runIn('qwen-code', {
      'gemini-extension.json': JSON.stringify({ name: 'sample', version: '1.0.0', settings, mcpServers }),
      'server.mjs': server()['server.mjs'],
    });
    expect(proofsOf(cells['qwen-code'])['server:s']).to.equal('works');
  });

  it('is tapped over HTTP too', async () => {
    const { evidence } = (await runIn('claude-code', 'http-mcp')).cells['claude-code'].checks.find(
      ({ id }) => id === 'used',
    );
    expect(evidence.find(({ kind }) => kind === 'exchange').text).to.match(/^→ .*\n← .*"result"/);
  });
});

describe('calls with made-up arguments', function () {
  this.timeout(240_000);

  it('prove a tool, leave one that refuses them at loads, and fail one that crashes', async () => {
    const calls = `{ crash: () => process.exit(1), hang: () => new Promise(() => {}), good: () => text('Found ' + params.arguments.id), picky: () => ({ ...text('No such id.'), isError: true }), write: () => process.exit(1) }[params.name]()`;
    const tools = `${['hang', 'good', 'picky', 'crash'].map(needing)}, tool('write', { annotations: {} })`;
    expect(proofsOf(await inClaude(server({ list: `{ tools: [${tools}] }`, call: calls })))).to.eql({
      'server:s': 'works',
      'tool:s/hang': 'loads',
      'tool:s/good': 'works',
      'tool:s/picky': 'loads',
      'tool:s/crash': 'broken',
      'tool:s/write': 'loads',
    });
  });
});

describe('a server that wraps a web API', function () {
  this.timeout(240_000);
  const MOCK = {
    'mock.cjs': "require('http').createServer((_, it) => it.end('The mock user')).listen(4200, '127.0.0.1');",
  };

  it('is served by a mock, and a mock that nothing uses is an error', async () => {
    const config = {
      ...MOCK,
      'crosslab.yaml': 'start: { api: [node, mock.cjs] }\ncalls: [{ tool: me, expect: mock user }]',
    };
    expect((await runIn('claude-code', { ...config, ...fetching({ me: 'http://127.0.0.1:4200' }) })).exitCode).to.equal(
      0,
    );
    const { exitCode, cells } = await runIn('claude-code', {
      ...MOCK,
      'crosslab.yaml': 'start: { api: [node, mock.cjs] }',
      ...server(),
    });
    expect([exitCode, checkOf(cells['claude-code'], 'start:api started').status]).to.eql([2, 'error']);
  });

  for (const sandbox of ['local', 'docker']) {
    it(`gets canned replies over HTTP and HTTPS, and only loads without one (${sandbox})`, async function () {
      if (sandbox === 'docker') await needDocker(this);
      const files = {
        ...fetching({
          secure: 'https://api.example.com/users/7?full=1',
          plain: 'http://API.example.com/status',
          unmatched: 'https://api.example.com/other',
          unnamed: 'https://elsewhere.example.com/',
        }),
        'crosslab.yaml': `hosts:
  api.example.com:
    - { method: get, path: /users/*?full=1, json: { name: Canned User } }
    - { path: /status, body: All is well }
calls: [{ tool: secure, expect: Canned User }, { tool: plain, expect: All is well }]
expectedFailures: [{ part: "tool:s/unnamed", reason: It needs the network }]`,
      };
      const { exitCode, report } = await reportOf(['run', folder(files), '--framework', 'codex', '--sandbox', sandbox]);
      expect(Object.values(proofsOf(report.cells[0]))).to.eql(['works', 'works', 'works', 'loads', 'loads']);
      expect(checkOf(report.cells[0], 'tool:s/unmatched used').message).to.include('api.example.com (GET /other)');
      expect(exitCode).to.equal(0);
    });
  }
});

describe("a server's question to the user", function () {
  this.timeout(240_000);

  it('is answered by a scenario, in the agents that pass it on', async () => {
    const model = [
      { tool: 'ask', answer: { port: 'Oslo' }, expect: { result: 'accept Oslo' } },
      { tool: 'ask', answer: false, expect: { result: 'decline' } },
      { tool: 'text', answer: false },
    ];
    const scenario = {
      subject: join(root, 'fixtures/mcp-protocol'),
      steps: [{ conversation: [{ prompt: 'Go.', model }] }],
    };
    const dir = folder({ 'ask.scenario.json': JSON.stringify(scenario) });
    const { report } = await reportOf(['test', dir, '--framework', 'claude-code,codex,opencode', '--sandbox', 'local']);
    const statuses = Object.fromEntries(
      report.cells.map(({ framework, checks }) => [framework, checks.map(({ status }) => status).join()]),
    );
    expect(statuses).to.eql({
      'claude-code': 'pass,pass,pass,pass,fail',
      codex: 'pass,pass,pass,pass,fail',
      opencode: 'skip',
    });
  });
});
