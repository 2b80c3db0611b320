import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { LabError } from '../../contract/errors.ts';
import { clip } from '../../util/text.ts';
import { diffTrees } from '../../util/tree-diff.ts';
import type { Entry, EntryInfo } from '../../worker/protocol.ts';

export const WORKSPACE_LIMIT = 256 * 2 ** 20;
const FILE_LIMIT = 20_000;
/** Names that lead elsewhere on some system, and git's folder, whose settings can run commands on the host. */
const UNSAFE_NAME = /^[. ]*$|[\\\p{Cc}]|^\.git[. ]*$/iu;
const UNSAFE_ON_WINDOWS = /[:*?"<>|]|^(con|prn|aux|nul|com\d|lpt\d|git~\d)(\.|$)/i;

export interface Saved {
  /** Absolute. */
  paths: string[];
  notes: string[];
}

function isSafe(name: string): boolean {
  return !UNSAFE_NAME.test(name) && !(process.platform === 'win32' && UNSAFE_ON_WINDOWS.test(name));
}

/** Writes the regular files that differ from `before` into `dir`, which must be new. No link is ever made there. */
export async function saveArtifacts(entries: Entry[], before: EntryInfo[], dir: string): Promise<Saved> {
  const differing = new Set(diffTrees(before, entries).map(({ path }) => path));
  const changed = entries.filter(({ type, path }) => type !== 'dir' && differing.has(path));
  if (changed.length > FILE_LIMIT)
    throw new LabError(
      `The workspace has over ${FILE_LIMIT.toLocaleString('en')} new files.`,
      'Have the task tidy up.',
    );

  const paths: string[] = [];
  const leftOut: string[] = [];
  for (const entry of changed) {
    const names = entry.path.split('/');
    if (entry.type !== 'file' || !names.every(isSafe)) {
      leftOut.push(entry.path.replace(/(^|\/)\.git\/.*/s, '$1.git'));
      continue;
    }
    const path = resolve(dir, ...names);
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, entry.data, { flag: 'wx', mode: (entry.mode ?? 0) & 0o100 ? 0o755 : 0o644 }).then(
      () => paths.push(path),
      (error) => (error.code === 'EEXIST' ? leftOut.push(entry.path) : Promise.reject(error)),
    );
  }
  const list = clip(JSON.stringify([...new Set(leftOut)]), 1000);
  return { paths, notes: leftOut.length > 0 ? [`Left out of the artifacts, as links or unsafe names: ${list}`] : [] };
}
