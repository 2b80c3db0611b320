import { readdirSync, statSync } from 'node:fs';
import { release } from 'node:os';
import { join } from 'node:path';
import { stampOf } from '../util/content.ts';
import { digest } from '../util/text.ts';
import { SYSTEM_PATH } from './sandbox.ts';

function stampAt(path: string): string {
  try {
    return `${path} ${stampOf(statSync(path))}`;
  } catch {
    return path;
  }
}

/** The local sandbox has no image. In its place stand the programs that it can start: the system's, and `others`. */
export function digestOfPrograms(others: string[]): string {
  const inFolder = (dir: string) =>
    statSync(dir, { throwIfNoEntry: false })
      ? readdirSync(dir)
          .sort()
          .map((name) => join(dir, name))
      : [];
  return digest(release(), [...others, ...SYSTEM_PATH.flatMap(inFolder)].map(stampAt).join('\n'));
}
