import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { folder, reportOf, statuses } from '../../support/cli.ts';
import { pinnedBin } from './pins.ts';
import { checkOf, findings, listening, SDK_V1_AUTH, SDK_V2, subject } from './support.ts';

const BOTH_ERAS = 'Speaks 2025-11-25 (initialize) and 2026-07-28 (server/discover).';

function expectSound(cell, tool) {
  expect(
    findings(cell).filter((finding) => !finding.startsWith('warn')),
    JSON.stringify(cell.checks.filter(({ status }) => status !== 'pass')),
  ).to.eql([]);
  expect(cell.checks.filter(({ status }) => status === 'skip')).to.eql([]);
  expect(cell.checks.find(({ id, part }) => id === 'result' && part.endsWith(`/${tool}`))?.status).to.equal('pass');
}

describe('crosslab probe on the official servers', function () {
  this.timeout(300_000);

  it('passes everything over its three transports, filesystem and memory', async () => {
    const bin = await pinnedBin('official');
    const stdio = (name, ...args) => ({ command: 'node', args: [join(bin, name), ...args] });
    const serve = (transport, port) => ['env', `PORT=${port}`, 'node', join(bin, 'everything'), transport];
    const dir = subject(
      {
        everything: stdio('everything'),
        http: { type: 'http', url: 'http://localhost:38401/mcp' },
        sse: { type: 'sse', url: 'http://localhost:38402/sse' },
        untyped: { url: 'http://localhost:38403/sse' },
        filesystem: stdio('filesystem', '.'),
        memory: stdio('memory'),
      },
      {
        'crosslab.yaml': JSON.stringify({
          start: { http: serve('streamableHttp', 38401), sse: serve('sse', 38402), untyped: serve('sse', 38403) },
        }),
      },
    );
    const { report, exitCode } = await reportOf(['probe', dir, '--sandbox', 'local', '--timeout', '120']);
    const cells = Object.fromEntries(report.cells.map((cell) => [cell.id.split('/').at(-1), cell]));
    for (const name of ['everything', 'http', 'sse', 'untyped']) expectSound(cells[name], 'get-tiny-image');
    expectSound(cells.filesystem, 'list_allowed_directories');
    expectSound(cells.memory, 'read_graph');
    expect(cells.untyped.notes.join()).to.include('HTTP+SSE');
    expect(exitCode).to.equal(0);
  });

  it("passes a server behind the v1 SDK's auth router, with a token and without", async () => {
    const modules = join(await pinnedBin('official'), '../node_modules');
    const dir = subject(
      { web: { type: 'http', url: 'http://localhost:38404/mcp' } },
      {
        'server.cjs': readFileSync(SDK_V1_AUTH),
        'crosslab.yaml': JSON.stringify({
          env: { NODE_PATH: modules },
          start: { web: ['node', 'server.cjs', '38404'] },
        }),
      },
    );
    const probe = (...flags) => reportOf(['probe', dir, '--sandbox', 'local', ...flags]);
    const passed = Object.fromEntries(
      ['challenge', 'metadata', 'server'].map((id) => [`server:web auth-${id}`, 'pass']),
    );

    const admitted = await probe('--header', 'Authorization: Bearer open-sesame');
    expectSound(admitted.report.cells[0], 'time');
    expect(statuses(admitted.report.cells[0])).to.include(passed);
    expect(admitted.exitCode).to.equal(0);
    const refused = await probe();
    expect(statuses(refused.report.cells[0])).to.eql({ 'server:web starts': 'error', ...passed });
  });

  it('passes a server on the v2 SDK over stdio, in both eras', async () => {
    const { report } = await reportOf(['probe', '--', 'node', SDK_V2], { cwd: folder() });
    expectSound(report.cells[0], 'time');
    expect(checkOf(report.cells[0], 'handshake').message).to.equal(BOTH_ERAS);
  });

  describe('a server on the v2 SDK over HTTP', () => {
    let server;
    before(async () => {
      server = await listening(SDK_V2, 'http');
    });
    after(() => server.stop());

    it('passes in both eras', async () => {
      const { report } = await reportOf(['probe', `${server.origin}/mcp`]);
      expectSound(report.cells[0], 'time');
      expect(checkOf(report.cells[0], 'handshake').message).to.equal(BOTH_ERAS);
      expect(statuses(report.cells[0])).to.include({ 'server:sdk-v2 unknown-version': 'pass' });
    });

    it('gets the headers that 2026-07-28 requires with a call', async () => {
      const { report } = await reportOf([
        'probe',
        `${server.origin}/modern`,
        '--call',
        'weather',
        '--args',
        '{"city":"Zürich"}',
      ]);
      expectSound(report.cells[0], 'weather');
      expect(report.cells[0].notes).to.include('weather returned: 21 in Zürich');
      expect(checkOf(report.cells[0], 'handshake').message).to.equal('Speaks 2026-07-28 (server/discover).');
    });
  });
});
