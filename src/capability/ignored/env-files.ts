import type { SourceEntry } from '../../util/content.ts';
import { below } from '../tree.ts';
import { Disk } from './disk.ts';

const MAX_BYTES = 2 ** 20;

export function isEnvFile(path: string): boolean {
  return /(^|\/)(\.env(rc|\.[^/]*)?|[^/]*\.env|\.dev\.vars)$/.test(path);
}

/** The `.env` files on the host that are not among `files`: those in their folders, and one folder further down. */
export function envFilesLeftOut(root: string, files: SourceEntry[]): SourceEntry[] {
  const disk = new Disk(root);
  const read = new Set(files.map(({ path }) => path));
  const leftOutOf = (dir: string) =>
    /(^|\/)node_modules(\/|$)/.test(dir) || !disk.isDir(dir)
      ? []
      : [...disk.list(dir).keys()].map((name) => below(dir, name)).filter((path) => !read.has(path));
  const leftOut = ['', ...files.flatMap(({ type, path }) => (type === 'dir' ? path : []))].flatMap(leftOutOf);
  return [...leftOut, ...leftOut.flatMap(leftOutOf)]
    .filter(isEnvFile)
    .map((path) => ({ type: 'file', path, data: disk.head(path, MAX_BYTES) }));
}
