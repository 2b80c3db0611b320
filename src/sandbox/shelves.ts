/** Keeps the cache within bounds. Each of its folders is a shelf of entries, whose time of change tells their last use. */
import * as fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { endLease, otherLeases, takeLease } from '../util/lease.ts';
import { groupBy } from '../util/lists.ts';

/** By folder, what people would call it. */
export const SHELVES: Record<string, string> = {
  agents: 'agents',
  pins: 'lock files of other releases',
  prepared: 'prepared subjects',
  results: 'results for --reuse',
};
/** Whatever else lies on a shelf, such as a lock, is left alone. */
const ENTRY = /[0-9a-f]{16}(\.json|-warm-v[\d.]+\d)?(\.draft-\w+)?$/;
const DAY_MS = 24 * 3600_000;
const UNUSED_MS = 30 * DAY_MS;
/** Of one subject: how it is now, and how it was before the last change. */
const VERSIONS_KEPT = 2;

export interface CacheEntry {
  path: string;
  usedAt: number;
}

const inUse = new Set<string>();
/** By shelf, the most bytes that it may hold. */
const grown = new Map<string, number>();

/** From now until `settleCache`, no run removes this entry. It need not be there yet. */
export function useEntry(path: string): void {
  if (inUse.has(path)) return;
  inUse.add(path);
  try {
    fs.mkdirSync(dirname(path), { recursive: true });
    takeLease(dirname(path), basename(path));
    fs.utimesSync(path, new Date(), new Date());
  } catch {
    // From a cache that may only be read, nothing is removed either.
  }
}

/** A shelf is tidied only when it has grown, so a machine that is cut off from the network keeps its agents. */
export function noteGrowth(shelf: string, limit = Number.POSITIVE_INFINITY): void {
  if (!process.listeners('exit').includes(settleCache)) process.on('exit', settleCache);
  grown.set(shelf, limit);
}

export function entriesOn(shelf: string, prefix = ''): CacheEntry[] {
  const all = fs.existsSync(shelf) ? fs.readdirSync(shelf) : [];
  const names = all.filter((name) => name.startsWith(prefix) && ENTRY.test(name));
  return names.flatMap((name) => {
    const path = join(shelf, name);
    const info = fs.lstatSync(path, { throwIfNoEntry: false });
    return info ? { path, usedAt: info.mtimeMs } : [];
  });
}

export function bytesIn(path: string): number {
  try {
    const info = fs.lstatSync(path);
    return info.isDirectory()
      ? fs.readdirSync(path).reduce((sum, name) => sum + bytesIn(join(path, name)), 0)
      : info.size;
  } catch {
    return 0; // Another run has removed it, or it is another user's.
  }
}

/** Returns false if a run is using it. A kill leaves no half of it under its name. */
export function removeEntry(path: string, leased = otherLeases(dirname(path))): boolean {
  const whole = path.replace(/\.draft-\w+$/, '');
  if (inUse.has(whole) || leased.some(({ names }) => names.includes(basename(whole)))) return false;
  const doomed = path === whole ? `${path}.draft-${process.pid}` : path;
  if (fs.existsSync(path)) fs.renameSync(path, doomed);
  fs.rmSync(doomed, { recursive: true, force: true, maxRetries: 3 });
  return true;
}

function tidy(shelf: string, limit: number): void {
  const leased = otherLeases(shelf);
  const entries = entriesOn(shelf).sort((a, b) => b.usedAt - a.usedAt);
  const ofOneSubject = groupBy(entries, ({ path }) => /-of-([0-9a-f]{16})$/.exec(path)?.[1] ?? path);
  const outdated = new Set(ofOneSubject.flatMap((versions) => versions.slice(VERSIONS_KEPT)));
  let total = 0;
  for (const entry of entries) {
    const { path, usedAt } = entry;
    const bytes = Number.isFinite(limit) ? bytesIn(path) : 0;
    const isOld = Date.now() - usedAt > (basename(path).includes('.draft-') ? DAY_MS : UNUSED_MS);
    const isSpare = isOld || outdated.has(entry) || total + bytes > limit;
    if (!isSpare || !removeEntry(path, leased)) total += bytes;
  }
}

/** Tidies the shelves that have grown, and ends this process's use of all entries. It runs by itself at the exit. */
export function settleCache(): void {
  for (const [shelf, limit] of grown) {
    grown.delete(shelf);
    try {
      tidy(shelf, limit);
    } catch {
      // What stays takes up space, and changes no verdict.
    }
  }
  for (const path of inUse) endLease(dirname(path));
  inUse.clear();
}
