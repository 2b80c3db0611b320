/** What the cache and the images take, and freeing it. */
import { join } from 'node:path';
import type { Engine } from '../sandbox/engine.ts';
import { ownImages, removeImages } from '../sandbox/own-images.ts';
import type { Settings } from '../sandbox/settings.ts';
import { bytesIn, entriesOn, removeEntry, SHELVES } from '../sandbox/shelves.ts';
import { grouped, plural } from '../util/text.ts';

const megabytes = (bytes: number) => `${grouped(Math.round(bytes / 2 ** 20))} MB`;
const sum = (numbers: number[]) => numbers.reduce((total, each) => total + each, 0);

export function describeCache({ cacheDir, cacheBytes }: Settings): string[] {
  const width = Math.max(...Object.values(SHELVES).map(({ length }) => length));
  const lines = Object.entries(SHELVES).map(([name, title]) => {
    const limit = name === 'prepared' ? ` of ${megabytes(cacheBytes)}` : '';
    return `  ${title.padEnd(width)}  ${megabytes(bytesIn(join(cacheDir, name))).padStart(9)}${limit}`;
  });
  return [`Cache: ${cacheDir}; \`crosslab sweep --cache\` frees it`, ...lines];
}

export async function describeImages(engine: Engine): Promise<string> {
  const { images, bytes } = await ownImages(engine);
  return `${plural(images.length, 'image')} of crosslab's, ${megabytes(bytes)}; \`crosslab sweep --images\` frees that`;
}

function staying(count: number, one: string, many: string): string {
  if (count === 0) return '';
  return count === 1 ? ` 1 ${one} is in use, and stays.` : ` ${count} ${many} are in use, and stay.`;
}

export function freeCache({ cacheDir }: Settings): string {
  const entries = Object.keys(SHELVES).flatMap((name) => entriesOn(join(cacheDir, name)));
  const freed = entries.flatMap(({ path }) => {
    const bytes = bytesIn(path);
    return removeEntry(path) ? bytes : [];
  });
  return `Freed ${megabytes(sum(freed))} of the cache.${staying(entries.length - freed.length, 'entry', 'entries')}`;
}

export async function freeImages(engine: Engine): Promise<string> {
  const before = await ownImages(engine);
  await removeImages(engine, before.images);
  const after = await ownImages(engine);
  const removed = plural(before.images.length - after.images.length, 'image');
  return `Removed ${removed}, ${megabytes(before.bytes - after.bytes)}.${staying(after.images.length, 'image', 'images')}`;
}
