/** Sandboxes with no network of their own share the machine's ports, and would reach one another's servers. */
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { LabError } from '../contract/errors.ts';
import { cellClockOf } from '../util/cell-clock.ts';
import { digest } from '../util/text.ts';
import { withLock } from './cache.ts';
import type { Sandbox } from './sandbox.ts';

/** For a sandbox outside any cell, as in the library, whose own program may be the one that holds the other. */
const PATIENCE_MS = 120_000;
const held = new WeakMap<Sandbox, Set<string>>();

/** Waits until no other sandbox of any run has `what`, such as a port, and keeps it until this one ends. A cell's time stands still meanwhile. */
export async function takeTurn(sandbox: Sandbox, what: string): Promise<void> {
  const own = held.get(sandbox) ?? new Set();
  if (sandbox.hasOwnNetwork || sandbox.info.kind !== 'local' || own.has(what)) return;
  const resume = cellClockOf(sandbox.signal)?.pause();
  const late = resume ? undefined : AbortSignal.timeout(PATIENCE_MS);
  const signal = AbortSignal.any([sandbox.signal ?? [], late ?? []].flat());
  const lock = join(tmpdir(), `crosslab-turns-${userInfo().uid}`, digest(what));
  await new Promise<void>((resolve, reject) => {
    withLock(lock, signal, () => {
      resolve();
      return sandbox.ended;
    }).catch(reject);
  })
    .catch((error) => {
      sandbox.signal?.throwIfAborted();
      throw late?.aborted
        ? new LabError(`Another sandbox holds ${what}.`, 'End that one first, or use Docker.')
        : error;
    })
    .finally(resume);
  held.set(sandbox, own.add(what));
}
