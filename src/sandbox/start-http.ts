import { setTimeout as delay } from 'node:timers/promises';
import { LabError, messageOf } from '../contract/errors.ts';
import { describeExit } from '../rpc/client.ts';
import { tail } from '../util/tail.ts';
import { eventually } from '../util/waiting.ts';
import type { Command, Sandbox } from './sandbox.ts';
import { takeTurn } from './shared-ports.ts';

const POLL_MS = 100;
const FREE_MS = 5000;

/** Starts an HTTP server, which ends with the sandbox, and waits until its port is open. */
export async function startHttpServer(sandbox: Sandbox, command: Command, url: URL, timeoutMs: number) {
  const port = Number(url.port || 80);
  const isOpen = () => sandbox.accepts(port, url.hostname);
  await takeTurn(sandbox, `port ${port}`);
  // The server of the sandbox that had the port may take a moment to go.
  const patience = sandbox.info.kind === 'local' && !sandbox.hasOwnNetwork ? FREE_MS : 0;
  if (!(await eventually(patience, async () => !(await isOpen()), POLL_MS))) {
    throw new LabError(
      `Port ${port} is already in use, so the server that would answer is not the one under test.`,
      'Stop what listens there, or use a sandbox that blocks the network.',
    );
  }
  const child = await sandbox.spawn(command);
  child.stdout.resume();
  const stderr = tail(child.stderr, 16_000);
  const deadline = performance.now() + timeoutMs;
  while (performance.now() < deadline) {
    if (await isOpen()) {
      // An agent must not be blamed for this machine's hosts file.
      const mayNeedAlias = url.hostname === 'localhost' && sandbox.info.kind !== 'host';
      if (mayNeedAlias && !(await sandbox.accepts(port))) await sandbox.aliasLocalhost(port);
      return { stderr };
    }
    const exit = await Promise.race([child.exited, delay(POLL_MS)]);
    if (!exit) continue;
    if (url.hostname === '[::1]' || stderr().includes('::1')) await requireIpv6(sandbox, port);
    return { stderr, problem: `Its start command ${describeExit(exit)}.` };
  }
  const other = url.hostname === '[::1]' ? '127.0.0.1' : '[::1]';
  const problem =
    url.hostname !== 'localhost' && (await sandbox.accepts(port, other))
      ? `Its start command opened port ${port} on ${other}, but its URL names ${url.hostname}.`
      : `Its start command did not open port ${port} in time.`;
  return { stderr, problem };
}

/** Some container engines give a container no ::1, which is not the server's fault. */
async function requireIpv6(sandbox: Sandbox, port: number): Promise<void> {
  const failure = await sandbox.connect(port, '[::1]').then((socket) => void socket.destroy(), messageOf);
  if (!failure || failure.includes('ECONNREFUSED')) return;
  throw new LabError(
    'The server listens on ::1, and there is no such address where it runs.',
    'Use another sandbox, or let it listen on 127.0.0.1.',
  );
}
