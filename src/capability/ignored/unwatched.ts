import { statSync } from 'node:fs';
import { dirname } from 'node:path';
import { pathWithin } from '../../util/paths.ts';
import { LIMITS } from '../read-tree.ts';
import { Disk } from './disk.ts';
import { Ignored } from './git.ts';

/** As far as `target/release/x`. */
const WATCHED_DEPTH = 2;

/** Whether a path lies deep in an ignored folder that is too large to be read, and would use up the system's watches. */
export function unwatchedIn(subject: string): (path: string) => boolean {
  const root = statSync(subject, { throwIfNoEntry: false })?.isFile() ? dirname(subject) : subject;
  const [disk, room] = [new Disk(root), { entries: LIMITS.entries, bytes: LIMITS.totalBytes }];
  const large = [...new Ignored(root).entries].filter(
    (path) => !path.endsWith('node_modules') && !disk.sizeOf([path], room, (each) => each.endsWith('/node_modules')),
  );
  return (path) => {
    const inner = pathWithin(root, path) ?? '';
    const top = large.find((dir) => inner.startsWith(`${dir}/`));
    return top !== undefined && inner.slice(top.length + 1).split('/').length > WATCHED_DEPTH;
  };
}
