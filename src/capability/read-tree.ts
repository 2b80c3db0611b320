import * as fs from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { LabError, messageOf } from '../contract/errors.ts';
import { bytesOf, type OnDisk, type SourceEntry, stampOf } from '../util/content.ts';
import { committedModes } from './git.ts';
import { withoutReport } from './report-files.ts';

const MB = 2 ** 20;
export const LIMITS = { entries: 50_000, depth: 64, fileBytes: 200 * MB, totalBytes: 500 * MB };
/** The smallest files are read at once, up to this much, so that an edit during the run does not disturb it. */
const IN_MEMORY_BYTES = 32 * MB;
export const NEVER_READ: Set<string> = new Set(['.git', '.venv']);
const SMALLER = 'Name a smaller folder: the skill or plugin itself, without data sets or build output.';

interface ListedEntry {
  path: string;
  dirent: fs.Dirent;
}

export interface Snapshot {
  files: SourceEntry[];
  /** By the path that was left out, the reason. */
  leftOut: Map<string, string>;
}

export function tooManyEntries(label: string): LabError {
  return new LabError(`${label}: holds over ${LIMITS.entries.toLocaleString('en')} files and folders`, SMALLER);
}

/**
 * Reads a folder. Links are never followed, and every limit is checked before a file's content is read.
 * `root` is a real path, `label` names the root in errors, and `skips` is asked of each path below it.
 */
export function readTree(
  root: string,
  label: string,
  skips?: (path: string) => boolean,
  platform = process.platform,
): Snapshot {
  try {
    const listed = list(root, label, (path) => Boolean(skips?.(path)));
    const measured = measure(root, label, listed);
    const inMemory = smallest([...measured.values()].map(({ data }) => data));
    const known = new Set(
      listed.filter(({ dirent }) => dirent.isFile() || dirent.isDirectory()).map(({ path }) => path),
    );
    const leftOut = new Map<string, string>();
    const files = listed.flatMap(({ path, dirent }): SourceEntry[] => {
      const { mode = 0, data } = measured.get(path) ?? {};
      if (data) {
        if (!inMemory.has(data)) fs.accessSync(data.file, fs.constants.R_OK);
        return [{ path, type: 'file', mode, data: inMemory.has(data) ? fs.readFileSync(data.file) : data }];
      }
      if (dirent.isDirectory()) return [{ path, type: 'dir' }];
      const link = dirent.isSymbolicLink() ? readLink(root, path, known) : 'it is a pipe, socket or device';
      if (typeof link !== 'string') return [link];
      leftOut.set(path, link);
      return [];
    });
    return { files: platform === 'win32' ? withModesFromGit(root, files) : files, leftOut };
  } catch (error) {
    if (error instanceof LabError) throw error;
    throw new LabError(`${label}: could not be read: ${messageOf(error)}`, 'Make that path readable, or move it out.');
  }
}

/** Windows has no executable bit. A file has the one that it is committed with; a new one has it if it starts with `#!`. */
function withModesFromGit(root: string, files: SourceEntry[]): SourceEntry[] {
  const committed = committedModes(root);
  return files.map((entry) => {
    if (entry.type !== 'file') return entry;
    return {
      ...entry,
      mode: committed.get(entry.path) ?? (bytesOf(entry.data, 0, 2).toString() === '#!' ? 0o755 : 0o644),
    };
  });
}

function list(root: string, label: string, skips: (path: string) => boolean): ListedEntry[] {
  const listed: ListedEntry[] = [];
  const visit = (dir: string, depth: number) => {
    if (depth > LIMITS.depth) throw new LabError(`${label}: folders nest over ${LIMITS.depth} deep`, SMALLER);
    const all = fs.readdirSync(join(root, dir), { withFileTypes: true });
    if (listed.length + all.length > LIMITS.entries) throw tooManyEntries(label);
    const dirents = withoutReport(join(root, dir), all);
    if (dir && dirents.length === 0 && all.length > 0) return void listed.pop();
    for (const dirent of dirents.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const path = dir ? `${dir}/${dirent.name}` : dirent.name;
      if (NEVER_READ.has(dirent.name) || skips(path)) continue;
      listed.push({ path, dirent });
      if (dirent.isDirectory()) visit(path, depth + 1);
    }
  };
  visit('', 0);
  return listed;
}

function smallest(files: OnDisk[]): Set<OnDisk> {
  let room = IN_MEMORY_BYTES;
  const fits = ({ length }: OnDisk) => {
    room -= length;
    return room >= 0;
  };
  return new Set(files.sort((a, b) => a.length - b.length).filter(fits));
}

/** Each regular file, by its path. */
function measure(root: string, label: string, listed: ListedEntry[]): Map<string, { mode: number; data: OnDisk }> {
  const files = new Map<string, { mode: number; data: OnDisk }>();
  let total = 0;
  for (const { path, dirent } of listed) {
    if (!dirent.isFile()) continue;
    const info = fs.lstatSync(join(root, path));
    const { size, mode } = info;
    if (size > LIMITS.fileBytes) {
      throw new LabError(`${join(label, path)}: larger than ${LIMITS.fileBytes / MB} MB`, 'Move it out of the folder.');
    }
    total += size;
    if (total > LIMITS.totalBytes) throw new LabError(`${label}: holds over ${LIMITS.totalBytes / MB} MB`, SMALLER);
    files.set(path, {
      mode: mode & 0o777,
      data: { file: join(root, path), start: 0, length: size, stamp: stampOf(info) },
    });
  }
  return files;
}

/** The link, leading straight to its final target by a relative path, or why it is left out. */
function readLink(root: string, path: string, known: Set<string>): SourceEntry | string {
  const link = join(root, path);
  let real: string;
  try {
    real = fs.realpathSync.native(link);
  } catch (error) {
    return `it is a link that ${(error as NodeJS.ErrnoException).code === 'ELOOP' ? 'loops' : 'leads nowhere'}`;
  }
  const between = (from: string) => relative(from, real).split(sep).join('/');
  if (known.has(between(root)) || real === root) {
    return link.startsWith(real + sep)
      ? 'it is a link that loops'
      : { path, type: 'link', target: between(dirname(link)) };
  }
  return `it is a link that leads ${real.startsWith(root + sep) ? 'to something left out' : 'outside the folder'}`;
}
