/** Tells which files a command has read, from the times that the kernel keeps of them. */
import * as fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { walk } from './files.ts';

/** Other file systems can copy a file without reading it. */
const TMPFS = 0x01021994;
/** Those times move in steps of up to 10 ms. */
const CLOCK_STEP_MS = 20;

const marks = new Map<string, string>();

function markOf(file: string): string {
  const info = fs.lstatSync(file, { bigint: true, throwIfNoEntry: false });
  return `${info?.atimeNs} ${info?.ctimeNs}`;
}

function markUnread(file: string): string {
  fs.utimesSync(file, 0, fs.statSync(file).mtime);
  return markOf(file);
}

function showsReads(dir: string): boolean {
  if (process.platform !== 'linux' || fs.statfsSync(dir).type !== TMPFS) return false;
  const trial = join(dir, '.crosslab-trial');
  fs.writeFileSync(trial, 'read me');
  const mark = markUnread(trial);
  fs.readFileSync(trial);
  const isShown = markOf(trial) !== mark;
  fs.rmSync(trial);
  return isShown;
}

export async function watchReads(dir: string): Promise<void> {
  marks.clear();
  if (!showsReads(dir)) return;
  for (const { path, type } of walk(dir)) if (type === 'file') marks.set(path, markUnread(join(dir, path)));
  await delay(CLOCK_STEP_MS);
}

/** The files that nothing has read or touched since `watchReads`. None, where that cannot be told. */
export function unreadFiles(dir: string): string[] {
  return [...walk(dir)].flatMap(({ path }) => (marks.get(path) === markOf(join(dir, path)) ? path : []));
}
