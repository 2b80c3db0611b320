import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { LabError } from '../contract/errors.ts';
import { packageRoot } from '../util/package.ts';
import { didYouMean } from '../util/spelling.ts';

const FIXTURES = join(packageRoot, 'fixtures');

/** The path of a subject that the user named by its path or as a bundled fixture. An existing path wins. */
export function resolveSubject(nameOrPath: string): string {
  if (existsSync(nameOrPath)) return nameOrPath;
  const fixtures = foldersIn(FIXTURES);
  if (fixtures.includes(nameOrPath)) return join(FIXTURES, nameOrPath);
  const parent = nameOrPath.slice(0, nameOrPath.lastIndexOf(basename(nameOrPath)));
  const siblings = foldersIn(dirname(nameOrPath)).map((name) => parent + name);
  throw new LabError(
    `${nameOrPath}: no such file, folder or fixture`,
    `${didYouMean(nameOrPath, [...siblings, ...fixtures])}Give a path, or a fixture's name such as hello-skill.`,
  );
}

function foldersIn(dir: string): string[] {
  try {
    return readdirSync(dir, { withFileTypes: true }).flatMap((entry) => (entry.isDirectory() ? entry.name : []));
  } catch {
    return [];
  }
}
