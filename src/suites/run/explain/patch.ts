/** The difference between the checkout and its mended copy: as a diff, and written to the author's files. */
import { isUtf8 } from 'node:buffer';
import * as fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { structuredPatch } from 'diff';
import { LabError } from '../../../contract/errors.ts';
import { bytesOf, type SourceEntry } from '../../../util/content.ts';
import { displayPath } from '../../../util/paths.ts';
import { diffTrees } from '../../../util/tree-diff.ts';

export interface PatchedFile {
  path: string;
  before: SourceEntry | undefined;
  after: SourceEntry | undefined;
}

export function changesBetween(before: SourceEntry[], after: SourceEntry[]): PatchedFile[] {
  const [old, now] = [before, after].map((entries) => entries.filter(({ type }) => type !== 'dir')) as [
    SourceEntry[],
    SourceEntry[],
  ];
  const at = (entries: SourceEntry[], path: string) => entries.find((entry) => entry.path === path);
  return diffTrees(old, now).map(({ path }) => ({ path, before: at(old, path), after: at(now, path) }));
}

const textOf = (entry: SourceEntry | undefined) =>
  entry?.type === 'file' ? bytesOf(entry.data).toString() : entry?.type === 'link' ? entry.target : '';
const modeOf = (entry: SourceEntry) =>
  entry.type === 'file' ? ((entry.mode ?? 0) & 0o100 ? '100755' : '100644') : '120000';

/** In git's form, from the folder that the user named. */
export function diffOf({ path, before, after }: PatchedFile): string {
  // To git, a link that becomes a file is one removed and one added.
  if (before && after && before.type !== after.type)
    return diffOf({ path, before, after: undefined }) + diffOf({ path, before: undefined, after });
  const [was, is] = [before && modeOf(before), after && modeOf(after)];
  const modes = !was
    ? [`new file mode ${is}`]
    : !is
      ? [`deleted file mode ${was}`]
      : was === is
        ? []
        : [`old mode ${was}`, `new mode ${is}`];
  const header = [`diff --git a/${path} b/${path}`, ...modes];
  const [from, to] = [before ? `a/${path}` : '/dev/null', after ? `b/${path}` : '/dev/null'];
  const hunks = structuredPatch(path, path, textOf(before), textOf(after)).hunks.flatMap((hunk) => {
    const range = (start: number, count: number) => `${count === 0 ? start - 1 : start},${count}`;
    return [`@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@`, ...hunk.lines];
  });
  const isBinary = [before, after].some((entry) => entry?.type === 'file' && !isUtf8(bytesOf(entry.data)));
  // Without a tab after it, `patch` ends a path at its first space.
  const end = path.includes(' ') ? '\t' : '';
  const body = isBinary
    ? [`Binary files ${from} and ${to} differ`]
    : [`--- ${from}${end}`, `+++ ${to}${end}`, ...hunks];
  return `${[...header, ...(hunks.length > 0 ? body : [])].join('\n')}\n`;
}

/** Writes nothing if any of the files is no longer as it was read. */
export function applyChanges(root: string, changes: PatchedFile[]): void {
  const stale = changes.find((change) => !isAsRead(root, change, changes));
  if (stale) {
    throw new LabError(
      `${displayPath(join(root, stale.path))} changed while it was being explained, so no file was written.`,
      'Run it again.',
    );
  }
  // Removals come first: a file system may take two names for one that differ only in letter case.
  for (const { path, after } of changes) if (!after) fs.rmSync(join(root, path));
  for (const { path, after } of changes) {
    if (after?.type !== 'file') continue;
    const [file, draft] = [join(root, path), join(root, `${path}.crosslab-${process.pid}`)];
    fs.mkdirSync(dirname(file), { recursive: true });
    fs.writeFileSync(draft, bytesOf(after.data), { flag: 'wx' });
    fs.chmodSync(draft, after.mode ?? 0o644);
    fs.renameSync(draft, file);
  }
}

function isAsRead(root: string, { path, before, after }: PatchedFile, all: PatchedFile[]): boolean {
  const file = join(root, path);
  const info = fs.lstatSync(file, { throwIfNoEntry: false });
  const isRenamed = all.some((other) => other.before && other.path.toLowerCase() === path.toLowerCase());
  if (!before) return !info || (isRenamed && !fs.readdirSync(dirname(file)).includes(basename(file)));
  if (before.type === 'link')
    return Boolean(info?.isSymbolicLink()) && fs.existsSync(file) && fs.readFileSync(file).toString() === textOf(after);
  return before.type === 'file' && Boolean(info?.isFile()) && fs.readFileSync(file).equals(bytesOf(before.data));
}
