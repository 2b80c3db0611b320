import type { SandboxProcess } from '../../sandbox/sandbox.ts';
import { eventually, within } from '../../util/waiting.ts';
import type { Exit } from '../../worker/protocol.ts';

const POLL_MS = 50;

export interface Shutdown {
  /** Undefined if the process was still running after `waitedMs`. */
  exit: Exit | undefined;
  waitedMs: number;
  /** The commands of the processes that it left running. */
  orphans: string[];
}

/** Closes a server's stdin, and gives it and its children `graceMs` to go. */
export async function shutDown(child: SandboxProcess, graceMs: number): Promise<Shutdown> {
  const started = performance.now();
  child.stdin.end();
  const exit = await within(graceMs, child.exited);
  if (!exit) return { exit, waitedMs: graceMs, orphans: [] };
  const waitedMs = performance.now() - started;
  const areGone = await eventually(graceMs - waitedMs, async () => (await child.survivors()).length === 0, POLL_MS);
  return { exit, waitedMs, orphans: areGone ? [] : (await child.survivors()).map(({ command }) => command) };
}
