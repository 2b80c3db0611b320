// Trouble on the machine is never the subject's fault.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { expect } from 'chai';
import { crosslab, folder, reportOf, root, statuses } from '../support/cli.ts';
import { descendants, processes, until } from '../support/hanging.ts';
import { needDocker } from '../support/needs.ts';
import { runIn, server } from '../support/subjects.ts';

/** Suspends the command, as Ctrl-Z does, once it has printed `sign` and started `program`. Returns what it reports when it goes on. */
async function suspended(args, program, seconds, sign = '') {
  const out = folder();
  const running = crosslab([args[0], '--out', out, ...args.slice(1)]);
  let printed = '';
  running.stdout.on('data', (chunk) => {
    printed += chunk;
  });
  await until('it is under way', () => printed.includes(sign));
  const hasStarted = () =>
    processes().some(({ pid, command }) => program.test(command) && descendants(running.pid).includes(pid));
  await until('the program runs', hasStarted);
  await delay(300);
  running.kill('SIGSTOP');
  await delay(seconds * 1000);
  running.kill('SIGCONT');
  return { ...(await running), report: JSON.parse(readFileSync(join(out, 'report.json'), 'utf8')) };
}

describe('trouble on the machine', function () {
  this.timeout(300_000);

  it('a suspension fails no sound server', async () => {
    const dir = folder(server({ list: "(await sleep(1000), { tools: [tool('ask')] })" }));
    const { report, stdout } = await suspended(['probe', dir, '--timeout', '15'], /^node\0server.mjs/, 11);
    expect(report.summary).to.include({ fail: 0, warn: 0 });
    if (report.summary.error > 0) expect(stdout).to.include('suspended');
  });

  it('a suspension fails no sound plugin', async () => {
    const dir = folder({
      'slow.js': "await new Promise((resolve) => setTimeout(resolve, 1000));\nawait import('./provider.js');",
    });
    cpSync(join(root, 'assets/battery/plugins'), dir, { recursive: true });
    const { report, stdout } = await suspended(
      ['conformance', '--plugin', join(dir, 'slow.js')],
      /slow\.js\0$/,
      11,
      '[PASS]',
    );
    expect(report.summary.fail).to.equal(0);
    expect(stdout).not.to.include('[FAIL]');
  });

  it('a handshake that is only slow is not taken for a refusal', async () => {
    const slow = `import { appendFileSync, readFileSync } from 'node:fs';
appendFileSync('starts', '.');
if (readFileSync('starts', 'utf8').length === 2) await new Promise((resolve) => setTimeout(resolve, 6000));
await import(${JSON.stringify(join(root, 'tests/e2e/mcp/servers/sdk-v2.mjs'))});`;
    const { report } = await reportOf(['probe', '--', 'node', 'slow.mjs'], { cwd: folder({ 'slow.mjs': slow }) });
    expect(report.cells[0].checks.find(({ id }) => id === 'handshake').message).to.include(
      '2026-07-28 (server/discover)',
    );
  });

  it('a process that is killed for memory fails no part', async function () {
    await needDocker(this);
    const eat = 'Array.from({ length: 6 }, () => Buffer.alloc(2 ** 30, 1))';
    const { cells } = await runIn(
      'claude-code',
      server({ call: `(client === 'crosslab' || ${eat}, text('Done with it.'))` }),
      '--sandbox',
      'docker',
    );
    expect(statuses(cells['claude-code'])['tool:s/ask used']).to.equal('error');
  });

  it('nor does one that is refused memory', async () => {
    const files = {
      ...server({
        call: "client === 'crosslab' ? text('Done with it.') : await Promise.resolve().then(() => text(`${Buffer.alloc(2 ** 31).length}`)).catch((error) => ({ ...text(error.message), isError: true }))",
        entry: { command: 'bash', args: ['-c', 'ulimit -v 2000000; exec node server.mjs'] },
      }),
    };
    expect(statuses((await runIn('claude-code', files)).cells['claude-code'])['tool:s/ask used']).to.equal('error');
  });
});
