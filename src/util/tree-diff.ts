import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { type Content, hashOf } from './content.ts';

export interface Difference {
  /** A path, or a key of the maps that were compared. */
  path: string;
  change: 'added' | 'changed' | 'removed';
}

/** A file, folder or link. A file has its `data`, or else the `hash` of it. */
export interface TreeEntry {
  path: string;
  type: string;
  mode?: number;
  data?: Content;
  hash?: string;
  target?: string;
}

export function sha256(data: Uint8Array | string): string {
  return createHash('sha256').update(data).digest('hex');
}

/** The keys that differ, sorted. */
export function diffMaps<Value>(
  before: ReadonlyMap<string, Value>,
  after: ReadonlyMap<string, Value>,
  same: (a: Value, b: Value) => boolean = isDeepStrictEqual,
): Difference[] {
  return [...new Set([...before.keys(), ...after.keys()])].sort().flatMap((path): Difference[] => {
    if (!before.has(path)) return [{ path, change: 'added' }];
    if (!after.has(path)) return [{ path, change: 'removed' }];
    return same(before.get(path) as Value, after.get(path) as Value) ? [] : [{ path, change: 'changed' }];
  });
}

/** What differs in type, content, mode or a link's target, sorted by path. */
export function diffTrees(before: readonly TreeEntry[], after: readonly TreeEntry[]): Difference[] {
  const byPath = (entries: readonly TreeEntry[]) => new Map(entries.map((entry) => [entry.path, entry]));
  return diffMaps(byPath(before), byPath(after), isSameEntry);
}

/** A mode counts only where both sides know it. */
export function isSameEntry(a: TreeEntry, b: TreeEntry): boolean {
  if (a.type !== b.type || a.target !== b.target || (a.mode ?? b.mode) !== (b.mode ?? a.mode)) return false;
  if (a.data && b.data && (a.data === b.data || a.data.length !== b.data.length)) return a.data === b.data;
  const [first, second] = [a, b].map(({ data, hash }) => (data ? hashOf(data) : hash));
  return first === second;
}
