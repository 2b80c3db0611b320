import { networkInterfaces } from 'node:os';
import { expect } from 'chai';
import { errorOf, reportOf, statuses } from '../../support/cli.ts';
import { needDocker, skipBecause } from '../../support/needs.ts';
import { checkOf, FAULTY, findings, listening, subject } from './support.ts';

const serve = (port) => ['node', '${CLAUDE_PLUGIN_ROOT}/faulty.mjs', 'none', 'http', `${port}`, '::1'];

describe('a server that listens on ::1 alone', function () {
  this.timeout(180_000);
  before(function () {
    const addresses = Object.values(networkInterfaces()).flat();
    if (!addresses.some(({ address }) => address === '::1')) skipBecause(this, 'This machine has no ::1.');
  });

  it('is probed by that address and as localhost', async () => {
    const { origin, stop } = await listening(FAULTY, 'none', 'http', '0', '::1');
    try {
      for (const host of ['[::1]', 'localhost']) {
        const { report } = await reportOf(['probe', origin.replace('127.0.0.1', host)]);
        expect(findings(report.cells[0])).to.eql([]);
      }
    } finally {
      stop();
    }
  });

  it('is started and probed in a sandbox, but not under 127.0.0.1, where no client finds it', async () => {
    const urls = { six: 'http://[::1]:38411', named: 'http://localhost:38412', four: 'http://127.0.0.1:38413' };
    const each = (value) => Object.fromEntries(Object.entries(urls).map(([name, url]) => [name, value(url)]));
    const start = each((url) => serve(new URL(url).port));
    const dir = subject(
      each((url) => ({ type: 'http', url })),
      { 'crosslab.yaml': JSON.stringify({ start }) },
    );
    const { report } = await reportOf(['probe', dir, '--sandbox', 'local', '--timeout', '24']);
    const cell = (name) => report.cells.find(({ id }) => id.endsWith(name));
    expect(Object.keys(urls).map((name) => findings(cell(name)))).to.eql([[], [], ['fail starts']]);
    expect(checkOf(cell('four'), 'starts').message).to.include('::1');
  });

  it('is not blamed in a container, which may have no ::1', async function () {
    await needDocker(this);
    const files = { 'crosslab.yaml': JSON.stringify({ start: { web: serve(38415) } }) };
    const dir = subject({ web: { type: 'http', url: 'http://localhost:38415/mcp' } }, files);
    const { report, exitCode } = await reportOf(['probe', dir, '--sandbox', 'docker']);
    expect(exitCode === 0 || /no such address/.test(errorOf(report.cells[0]))).to.equal(true);
  });

  it('fails when it crashes where ::1 exists', async () => {
    const files = { 'crosslab.yaml': JSON.stringify({ start: { web: ['node', 'faulty.mjs', 'crash'] } }) };
    const dir = subject({ web: { type: 'http', url: 'http://[::1]:38416/mcp' } }, files);
    const { report } = await reportOf(['probe', dir, '--sandbox', 'local']);
    expect(findings(report.cells[0])).to.eql(['fail starts']);
  });

  for (const host of ['[::1]', 'localhost']) {
    it(`works in run as ${host}, whatever the machine's hosts file holds`, async () => {
      const files = { 'crosslab.yaml': JSON.stringify({ start: { web: serve(38414) } }) };
      const dir = subject({ web: { type: 'http', url: `http://${host}:38414/mcp` } }, files);
      const { report } = await reportOf(['run', dir, '--framework', 'codex', '--sandbox', 'local']);
      expect(statuses(report.cells[0])).to.include({ 'tool:web/count used': 'pass' });
    });
  }
});
