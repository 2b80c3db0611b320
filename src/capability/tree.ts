import { posix } from 'node:path';
import { bytesOf, hashOf, type SourceEntry } from '../util/content.ts';
import { decode } from '../util/text.ts';
import { LIMITS, tooManyEntries } from './read-tree.ts';

/** Nothing that is longer is text that an agent reads, or a script that can be followed. */
const LONGEST_READ = 16 * 2 ** 20;

/** Joins paths below a root, which is the empty path. */
export function below(...paths: string[]): string {
  return posix.join('.', ...paths).replace(/^\.\/?$|\/$/, '');
}

export function parentOf(path: string): string {
  return below(posix.dirname(path));
}

/** Where a path that an author wrote in `dir` leads. Undefined if it is absolute or leaves the root. */
export function inside(dir: string, written: string): string | undefined {
  if (/^([/\\]|[A-Za-z]:[/\\])/.test(written)) return undefined;
  const path = below(dir, written.replaceAll('\\', '/'));
  return path === '..' || path.startsWith('../') ? undefined : path;
}

/** A subject's files. Discovery and lint see nothing else, so no path can lead them outside. */
export class Tree {
  readonly files: SourceEntry[];
  readonly #entries = new Map<string, SourceEntry>([['', { path: '', type: 'dir' }]]);
  readonly #children = new Map<string, string[]>();

  constructor(files: SourceEntry[]) {
    this.files = files;
    for (const entry of files) {
      this.#entries.set(entry.path, entry);
      const slash = entry.path.lastIndexOf('/');
      const parent = entry.path.slice(0, Math.max(slash, 0));
      if (!this.#children.has(parent)) this.#children.set(parent, []);
      this.#children.get(parent)?.push(entry.path.slice(slash + 1));
    }
  }

  /** The file or folder that a path leads to, through any links. */
  get(path: string): SourceEntry | undefined {
    let entry = this.#entries.get('');
    for (const name of path ? path.split('/') : []) {
      entry = entry && this.#entries.get(entry.path ? `${entry.path}/${name}` : name);
      if (entry?.type === 'link') entry = this.#entries.get(below(parentOf(entry.path), entry.target));
    }
    return entry;
  }

  isFile(path: string): boolean {
    return this.get(path)?.type === 'file';
  }

  isDir(path: string): boolean {
    return this.get(path)?.type === 'dir';
  }

  isLink(path: string): boolean {
    const parent = this.get(parentOf(path));
    return parent !== undefined && this.#entries.get(below(parent.path, posix.basename(path)))?.type === 'link';
  }

  size(path: string): number {
    const entry = this.get(path);
    return entry?.type === 'file' ? entry.data.length : 0;
  }

  hash(path: string): string {
    const entry = this.get(path);
    return hashOf(entry?.type === 'file' ? entry.data : Buffer.alloc(0));
  }

  /** Of a huge file, only the start. */
  bytes(path: string, most = LONGEST_READ): Buffer {
    const entry = this.get(path);
    return entry?.type === 'file' ? bytesOf(entry.data, 0, most) : Buffer.alloc(0);
  }

  text(path: string): string {
    return decode(this.bytes(path));
  }

  /** The paths of what a folder holds, less installed dependencies. */
  list(dir: string): string[] {
    const entry = this.get(dir);
    const names = (entry && this.#children.get(entry.path)) ?? [];
    return names.filter((name) => name !== 'node_modules').map((name) => (dir ? `${dir}/${name}` : name));
  }

  /** `dir` and the folders below it, nearest first and each once, without going below one where `stop` holds. */
  folders(dir: string, stop: (folder: string) => boolean = () => false): string[] {
    const found = new Map<SourceEntry, string>();
    const queue = [dir];
    for (const folder of queue) {
      const entry = this.get(folder);
      if (entry?.type !== 'dir' || found.has(entry)) continue;
      found.set(entry, folder);
      if (!stop(folder)) queue.push(...this.list(folder));
    }
    return [...found.values()];
  }

  /** A folder as a tree of its own. A link to elsewhere in this tree becomes a copy, as when a plugin is installed. */
  subtree(dir: string): Tree {
    const top = this.get(dir)?.path;
    if (!top) return this;
    const files: SourceEntry[] = [];
    const copy = (from: string, to: string, open: string[]) => {
      for (const name of this.#children.get(from) ?? []) {
        const path = below(to, name);
        const real = this.get(below(from, name));
        if (!real || open.includes(real.path)) continue;
        if (files.length >= LIMITS.entries || open.length > LIMITS.depth) throw tooManyEntries(dir);
        if (real.path !== below(from, name) && real.path.startsWith(`${top}/`)) {
          files.push({ path, type: 'link', target: posix.relative(`/${top}/${to}`, `/${real.path}`) });
          continue;
        }
        files.push({ ...real, path });
        if (real.type === 'dir') copy(real.path, path, [...open, real.path]);
      }
    };
    copy(top, '', [top]);
    return new Tree(files);
  }
}
