/** A file's bytes, in memory or still on the disk. A subject may be larger than all the memory that the runner should take. */
import { createHash } from 'node:crypto';
import { closeSync, fstatSync, openSync, readSync, type Stats } from 'node:fs';
import { LabError } from '../contract/errors.ts';
import type { Entry, FileCopy, Written } from '../worker/protocol.ts';

export const PIECE_BYTES: number = 2 * 2 ** 20;

/** A file, or a part of one, as it was when it was listed. */
export interface OnDisk {
  file: string;
  start: number;
  length: number;
  stamp: string;
  /** Its SHA-256, once that is known. */
  hash?: string | undefined;
}

export type Content = Buffer | OnDisk;
/** An entry that is on its way into a sandbox. */
export type SourceEntry = Entry<Content>;

export function stampOf({ size, mtimeMs }: Stats): string {
  return `${size} ${mtimeMs}`;
}

/** Throws if the file is no longer as it was listed: a verdict must be about one state of a subject. */
export function bytesOf(content: Content, from = 0, to: number = content.length): Buffer {
  if (Buffer.isBuffer(content)) return from === 0 && to >= content.length ? content : content.subarray(from, to);
  const { file, start, length, stamp } = content;
  const changed = () => new LabError(`${file} changed while crosslab was running.`, 'Run it again.');
  const bytes = Buffer.allocUnsafe(Math.max(0, Math.min(to, length) - from));
  let descriptor: number;
  try {
    descriptor = openSync(file, 'r');
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw code === 'ENOENT' ? changed() : new LabError(message, 'Make that file readable, or move it out.');
  }
  try {
    const count = readSync(descriptor, bytes, 0, bytes.length, start + from);
    if (count < bytes.length || stampOf(fstatSync(descriptor)) !== stamp) throw changed();
    return bytes;
  } finally {
    closeSync(descriptor);
  }
}

const hashes = new WeakMap<Content, string>();

/** The SHA-256. It is worked out once. */
export function hashOf(content: Content): string {
  const known = hashes.get(content) ?? (Buffer.isBuffer(content) ? undefined : content.hash);
  if (known) return known;
  const hash = createHash('sha256');
  for (let at = 0; at < content.length; at += PIECE_BYTES) hash.update(bytesOf(content, at, at + PIECE_BYTES));
  const hex = hash.digest('hex');
  hashes.set(content, hex);
  return hex;
}

export interface Piece<Item> {
  item: Item;
  from: number;
  to: number;
}

/** The items in their order, in batches of at most `PIECE_BYTES`. A larger one is cut into pieces. */
export function* inBatches<Item>(items: Iterable<Item>, sizeOf: (item: Item) => number): Generator<Piece<Item>[]> {
  let batch: Piece<Item>[] = [];
  let room = PIECE_BYTES;
  for (const item of items) {
    const size = sizeOf(item);
    let from = 0;
    do {
      const to = Math.min(size, from + PIECE_BYTES);
      if (to - from > room) {
        yield batch;
        [batch, room] = [[], PIECE_BYTES];
      }
      batch.push({ item, from, to });
      room -= to - from;
      from = to;
    } while (from < size);
  }
  if (batch.length > 0) yield batch;
}

/** The entries as `writeEntries` takes them, a batch at a time. */
export function* inPieces(entries: readonly (SourceEntry | FileCopy)[]): Generator<Written[]> {
  for (const batch of inBatches(entries, (entry) => (entry.type === 'file' ? entry.data.length : 0))) {
    yield batch.map(({ item, from, to }) =>
      item.type === 'file' ? { ...item, data: bytesOf(item.data, from, to), continues: from > 0 } : item,
    );
  }
}
