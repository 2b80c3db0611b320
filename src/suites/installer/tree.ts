import { posix } from 'node:path';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { diffMaps, isSameEntry } from '../../util/tree-diff.ts';
import type { Entry } from '../../worker/protocol.ts';

const MAX_LINKS = 16;
/** A link can make a folder hold itself. */
const MAX_DEPTH = 6;
const MAX_DIFF_BYTES = 100_000;

/** All that was below one folder at one moment, by absolute path. */
export class HomeTree {
  readonly entries = new Map<string, Entry>();
  readonly #names = new Map<string, string[]>();
  readonly #hasLinks: boolean;

  /** A folder comes before what is in it. */
  constructor(root: string, entries: Entry[]) {
    this.#hasLinks = entries.some(({ type }) => type === 'link');
    for (const entry of entries) {
      const path = `${root}/${entry.path}`;
      this.entries.set(path, entry);
      if (entry.type === 'dir') this.#names.set(path, []);
      this.#names.get(posix.dirname(path))?.push(posix.basename(path));
    }
  }

  /** The path with every link in it followed. */
  real(path: string, links = MAX_LINKS): string {
    const parent = posix.dirname(path);
    if (!this.#hasLinks || parent === path) return path;
    const here = posix.join(this.real(parent, links), posix.basename(path));
    const entry = this.entries.get(here);
    return entry?.type === 'link' && links > 0
      ? this.real(posix.resolve(posix.dirname(here), entry.target), links - 1)
      : here;
  }

  /** With its byte-order mark, if it has one. */
  text(path: string): string | undefined {
    const entry = this.entries.get(this.real(path));
    return entry?.type === 'file' ? entry.data.toString() : undefined;
  }

  /** The names in a folder. */
  list(dir: string): string[] {
    return this.#names.get(this.real(dir)) ?? [];
  }

  /** The files below a folder, at any depth, by their paths from it. */
  files(dir: string, depth = MAX_DEPTH): string[] {
    return this.list(dir).flatMap((name) => {
      if (this.entries.get(this.real(`${dir}/${name}`))?.type === 'file') return name;
      return depth > 0 ? this.files(`${dir}/${name}`, depth - 1).map((inner) => `${name}/${inner}`) : [];
    });
  }

  /** The paths that are new, gone or different in `after`. */
  changes(after: HomeTree): string[] {
    return diffMaps(this.entries, after.entries, isSameEntry).map(({ path }) => path);
  }

  /** A unified diff. `show` gives a path the name that a reader knows it by. */
  diff(after: HomeTree, show: (path: string) => string): string {
    const patches = this.changes(after).map((path) => {
      const [old, now] = [this.entries.get(path), after.entries.get(path)];
      if ((now ?? old)?.type === 'dir') return '';
      const [from, to] = [old ? show(path) : '/dev/null', now ? show(path) : '/dev/null'];
      const modes = old?.type === 'file' && now?.type === 'file' && old.mode !== now.mode ? [old.mode, now.mode] : [];
      const [oldMode, newMode] = modes.map((mode) => `mode ${mode?.toString(8)}`);
      const options = { context: 2, headerOptions: FILE_HEADERS_ONLY };
      return createTwoFilesPatch(from, to, contentOf(old), contentOf(now), oldMode, newMode, options);
    });
    return patches.join('');
  }
}

function contentOf(entry: Entry | undefined): string {
  if (entry?.type === 'link') return `(a link to ${entry.target})\n`;
  if (entry?.type !== 'file') return '';
  const { data } = entry;
  return data.length > MAX_DIFF_BYTES || data.includes(0) ? `(${data.length} bytes)\n` : data.toString();
}
