import * as fs from 'node:fs';
import { join, posix } from 'node:path';
import { matches } from '../../contract/pattern.ts';
import { pathWithin } from '../../util/paths.ts';
import { LIMITS, NEVER_READ } from '../read-tree.ts';
import { below, parentOf } from '../tree.ts';

export interface Size {
  entries: number;
  bytes: number;
}

const stemOf = (name: string) => name.split('.', 1)[0] ?? '';

function attempt<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** Looks at a folder on the host before it is read. What cannot be read is not there, and no link leads outside. */
export class Disk {
  readonly #root: string;
  readonly #listings = new Map<string, Map<string, fs.Dirent>>();
  readonly #stems = new Map<string, Set<string>>();

  constructor(root: string) {
    this.#root = root;
  }

  list(dir: string): Map<string, fs.Dirent> {
    let listing = this.#listings.get(dir);
    if (!listing) {
      const all = attempt(() => fs.readdirSync(join(this.#root, dir), { withFileTypes: true })) ?? [];
      listing = new Map(all.flatMap((dirent) => (NEVER_READ.has(dirent.name) ? [] : [[dirent.name, dirent]])));
      this.#listings.set(dir, listing);
    }
    return listing;
  }

  /** Whether a folder has anything of this name, whatever its extension. */
  hasStem(dir: string, name: string): boolean {
    if (!this.#stems.has(dir)) this.#stems.set(dir, new Set([...this.list(dir).keys()].map(stemOf)));
    return this.#stems.get(dir)?.has(stemOf(name)) ?? false;
  }

  #dirent(path: string): fs.Dirent | undefined {
    return this.list(parentOf(path)).get(posix.basename(path));
  }

  isFile(path: string): boolean {
    return this.#dirent(path)?.isFile() ?? false;
  }

  isDir(path: string): boolean {
    return path === '' || (this.#dirent(path)?.isDirectory() ?? false);
  }

  /** Where a link leads, if that is inside the folder. */
  target(path: string): string | undefined {
    if (!this.#dirent(path)?.isSymbolicLink()) return undefined;
    const real = attempt(() => fs.realpathSync.native(join(this.#root, path)));
    const inner = real && pathWithin(this.#root, real);
    return inner && below(inner);
  }

  /** What exists at a path, in whose names `*` stands for anything. A link is given with what it leads to. */
  find(pattern: string): string[] {
    let found = [''];
    const links: string[] = [];
    for (const name of pattern ? pattern.split('/') : []) {
      found = found.flatMap((dir) => {
        const listing = this.list(dir);
        const names = name.includes('*') ? [...listing.keys()].filter((each) => matches(name, each)) : [name];
        return names.flatMap((each) => {
          if (!listing.has(each)) return [];
          const path = dir ? `${dir}/${each}` : each;
          if (!listing.get(each)?.isSymbolicLink()) return path;
          const target = this.target(path);
          if (target !== undefined) links.push(path);
          return target ?? [];
        });
      });
      if (found.length === 0) return [];
    }
    return [...links, ...found];
  }

  /** The start of a file. */
  head(path: string, bytes: number): Buffer {
    const read = () => {
      const descriptor = fs.openSync(join(this.#root, path), 'r');
      try {
        const data = Buffer.alloc(Math.min(bytes, fs.fstatSync(descriptor).size));
        return data.subarray(0, fs.readSync(descriptor, data));
      } finally {
        fs.closeSync(descriptor);
      }
    };
    return (this.isFile(path) && attempt(read)) || Buffer.alloc(0);
  }

  /** Undefined as soon as they prove larger than `room`, or past another limit. */
  sizeOf(paths: string[], room: Size, skips: (path: string) => boolean): Size | undefined {
    const size = { entries: 0, bytes: 0 };
    const queue = [...paths];
    for (const path of queue) {
      const bytes = this.isFile(path) ? (attempt(() => fs.lstatSync(join(this.#root, path)).size) ?? 0) : 0;
      size.entries++;
      size.bytes += bytes;
      if (bytes > LIMITS.fileBytes || size.bytes > room.bytes || queue.length > room.entries) return undefined;
      if (!this.isDir(path)) continue;
      if (path.split('/').length > LIMITS.depth) return undefined;
      for (const name of this.list(path).keys()) if (!skips(`${path}/${name}`)) queue.push(`${path}/${name}`);
    }
    return size;
  }
}

/** A folder and those above it, up to the root. */
export function upwards(dir: string): string[] {
  return dir ? [dir, ...upwards(parentOf(dir))] : [''];
}
