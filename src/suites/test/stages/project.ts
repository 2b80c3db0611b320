import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, isAbsolute, join, posix, resolve } from 'node:path';
import { type Copy, readCopy } from '../../../capability/ignored/copies.ts';
import { withoutReport } from '../../../capability/report-files.ts';
import { parentOf } from '../../../capability/tree.ts';
import { LabError } from '../../../contract/errors.ts';
import { nearestWith, pathWithin } from '../../../util/paths.ts';
import type { Entry } from '../../../worker/protocol.ts';

const SIZE_LIMIT = 512 * 2 ** 20;
const COUNT_LIMIT = 100_000;

/** Stages reach outside their harness, so the whole git checkout that holds it is what they need. */
export function projectRootOf(harness: string): string {
  return nearestWith('.git', harness) ?? resolve(harness);
}

/** Like `pathWithin`, but the root itself is the empty path. */
export function below(root: string, path: string): string | undefined {
  return pathWithin(root, path)?.replace(/^\.$/, '');
}

/** What git has of `root`, and the ignored files that the `scripts` on the host and the `commands` name. */
export function readProject(root: string, scripts: string[], commands: string[]): Copy {
  return readCopy(
    fs.realpathSync.native(root),
    (skips) => readAll(root, skips),
    (follower, selection) => {
      for (const script of scripts.flatMap((each) => below(root, each) ?? [])) {
        selection.bringAround(script);
        follower.file(script, 'script');
        follower.command(commands, parentOf(script));
      }
    },
  );
}

/** With its history, and without crosslab's reports and `node_modules` folders. */
function readAll(root: string, skips: (path: string) => boolean): Entry[] {
  const entries: Entry[] = [];
  let size = 0;
  const visit = (dir: string) => {
    for (const { name } of withoutReport(join(root, dir))) {
      const path = posix.join(dir, name);
      const source = join(root, path);
      if (name === 'node_modules' || skips(path)) continue;
      const info = fs.lstatSync(source);
      size += info.size;
      if (size > SIZE_LIMIT || entries.length >= COUNT_LIMIT) {
        throw new LabError(
          `${root} is too large to copy into the sandbox: the limits are 512 MB and 100,000 files.`,
          'Name a smaller folder that holds the harness with --root.',
        );
      }
      if (info.isSymbolicLink()) entries.push({ type: 'link', path, target: fs.readlinkSync(source) });
      else if (info.isDirectory()) {
        entries.push({ type: 'dir', path });
        visit(path);
      } else if (info.isFile()) {
        const data = fs.readFileSync(source);
        // A linked worktree's `.git` file would lead git in the copy back to the real repository.
        const leadsOut = name === '.git' && isAbsolute(data.toString().replace('gitdir: ', ''));
        if (!leadsOut) entries.push({ type: 'file', path, mode: info.mode & 0o777, data });
      }
    }
  };
  visit('');
  return entries;
}

/** Writes a tree from the sandbox into a new temporary folder. Nothing is written through a link or outside it. */
export function keepTree(entries: Entry[]): string {
  const kept = fs.mkdtempSync(join(tmpdir(), 'crosslab-stages-'));
  const folders = new Set([kept]);
  for (const entry of entries) {
    const path = join(kept, entry.path);
    if (!folders.has(dirname(path))) continue;
    if (fs.lstatSync(path, { throwIfNoEntry: false })) continue;
    if (entry.type === 'file') fs.writeFileSync(path, entry.data, { mode: (entry.mode ?? 0o644) & 0o777 });
    else if (entry.type === 'link') fs.symlinkSync(entry.target, path);
    else {
      fs.mkdirSync(path);
      folders.add(path);
    }
  }
  return kept;
}
