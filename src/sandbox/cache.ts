import { randomBytes } from 'node:crypto';
import { chmodSync, existsSync, mkdirSync, statSync } from 'node:fs';
import { mkdir, readdir, rename, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { LabError, messageOf } from '../contract/errors.ts';
import type { Settings } from './settings.ts';
import { noteGrowth, useEntry } from './shelves.ts';

/** A lock whose owner has not touched it for this long belongs to a run that was killed. */
const STALE_MS = 15_000;

function unwritable(error: unknown): LabError {
  return new LabError(`Cannot write to the cache: ${messageOf(error)}`, 'Set CROSSLAB_CACHE_DIR to another folder.');
}

/** A folder of the cache that only its owner may look into, since what is made from a subject may hold its secrets. */
export function privateShelf({ cacheDir }: Settings, name: 'prepared' | 'results'): string {
  const dir = join(cacheDir, name);
  try {
    mkdirSync(dir, { recursive: true });
    if (statSync(dir).mode & 0o077) chmodSync(dir, 0o700);
    return dir;
  } catch (error) {
    throw unwritable(error);
  }
}

/** Returns the function that gives the lock back, or nothing if another run has it. */
async function tryLock(path: string): Promise<(() => Promise<void>) | undefined> {
  const { lock } = await import('proper-lockfile');
  // A lock is compromised when this process was suspended. At worst the work is done twice.
  return mkdir(dirname(path), { recursive: true })
    .then(() => lock(path, { realpath: false, stale: STALE_MS, onCompromised: () => {} }))
    .then((release) => () => release().catch(() => {}))
    .catch((error) => {
      if (error.code === 'ELOCKED') return undefined;
      throw unwritable(error);
    });
}

/** Runs `work` while no other run holds the lock named by `path`. */
export async function withLock<T>(path: string, signal: AbortSignal | undefined, work: () => Promise<T>): Promise<T> {
  for (;;) {
    // Runs try in turn. Of two that found the lock stale together, the slower would remove the other's new one.
    const endTurn = await tryLock(`${path}.turn`);
    const release = endTurn && (await tryLock(path).finally(endTurn));
    if (release) return work().finally(release);
    await delay(200, null, { signal });
  }
}

/** Makes the folder `dir` once. It appears whole or not at all, whatever interrupts `fill`. */
export async function cachedDir(dir: string, signal: AbortSignal | undefined, fill: (draft: string) => Promise<void>) {
  useEntry(dir);
  if (existsSync(dir)) return;
  await withLock(dir, signal, async () => {
    if (existsSync(dir)) return;
    // A suspended run that lost the lock still writes to its draft. So each has its own, and keeps it until `dir` is there.
    const draft = `${dir}.draft-${randomBytes(3).toString('hex')}`;
    await mkdir(draft);
    try {
      await fill(draft);
      await rename(draft, dir);
      noteGrowth(dirname(dir));
    } catch (error) {
      await discard(draft);
      if (!existsSync(dir)) throw error;
    }
    const drafts = (await readdir(dirname(dir))).filter((name) => name.startsWith(`${basename(dir)}.draft`));
    for (const name of drafts) await discard(join(dirname(dir), name));
  });
}

/** A draft that stays takes up space, and does no other harm. */
function discard(draft: string): Promise<void> {
  return rm(draft, { recursive: true, force: true, maxRetries: 3 }).catch(() => {});
}
