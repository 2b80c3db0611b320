/** Runs `crosslab exec` as its callers do: as a process, by its stdout, its exit code and signals. */
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { finished } from 'node:stream/promises';
import type { Backend } from '../../../sandbox/backend.ts';
import type { Sandbox, SandboxProcess } from '../../../sandbox/sandbox.ts';
import { packageRoot } from '../../../util/package.ts';
import { tail } from '../../../util/tail.ts';
import type { Exit } from '../../../worker/protocol.ts';
import { descendantsOf, orphansOf } from './orphans.ts';

export interface Interruption {
  /** The phase at whose start it is done. */
  at: string;
  act(child: SandboxProcess): unknown;
}

export interface ExecObservation {
  stdout: string;
  stderr: string;
  exit: Exit;
  /** When each line of stdout arrived, in milliseconds. */
  arrivals: number[];
  /** From the interruption to the exit. Undefined if its phase never came. */
  stoppedInMs: number | undefined;
  /** Containers or processes that outlived the run. */
  orphans: string[];
}

export async function observe(
  host: Sandbox,
  backend: Backend,
  args: string[],
  interruption?: Interruption,
): Promise<ExecObservation> {
  const argv = [process.execPath, join(packageRoot, 'dist/src/cli/main.js'), 'exec', ...args];
  const child = await host.spawn({ argv }, { closeStdin: true });
  const [stdout, stderr] = [tail(child.stdout, 64 * 2 ** 20), tail(child.stderr, 8000)];
  const drained = Promise.allSettled([child.stdout, child.stderr].map((it) => finished(it, { writable: false })));
  const arrivals: number[] = [];
  const started = new Set<number>();
  let interruptedAt: number | undefined;

  async function onPhase(phase: string): Promise<void> {
    if (backend.kind === 'local') for (const pid of await descendantsOf(host, child.pid)) started.add(pid);
    if (phase !== interruption?.at) return;
    interruptedAt = await host.now();
    await interruption.act(child);
  }
  const reactions: Promise<unknown>[] = [];
  createInterface({ input: child.stdout }).on('line', (line) => {
    arrivals.push(child.stdout.at);
    const phase = /"type":"tool_start","tool_name":"(\w+)"/.exec(line)?.[1];
    if (phase)
      reactions.push(
        onPhase(phase).catch((error) =>
          child.kill().then(
            () => error,
            () => error,
          ),
        ),
      );
  });

  const exit = await child.exited;
  await drained;
  const failure = (await Promise.all(reactions)).find(Boolean);
  if (failure) throw failure;
  const runId = /"run_id":"run-([\w-]+)"/.exec(stdout())?.[1];
  return {
    ...{ stdout: stdout(), stderr: stderr(), exit, arrivals },
    stoppedInMs: interruptedAt && child.startedAt + exit.durationMs - interruptedAt,
    orphans: await orphansOf(host, backend, runId, started),
  };
}
