/** An agent whose program is a file on disk. It is copied into the cache or the image, as npm would install it. */
import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync, realpathSync } from 'node:fs';
import { cp, writeFile } from 'node:fs/promises';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { LabError } from '../contract/errors.ts';
import { displayPath } from '../util/paths.ts';
import { digest } from '../util/text.ts';

export interface DiskFiles {
  /** Each program's file, by its name. */
  programs: Record<string, string>;
  /** Those, and the files and folders that they need. */
  paths: string[];
}

/** `bin` and `needs` are paths from the pin's folder. */
export function findDiskFiles(dir: string, bin: Record<string, string>, needs: string[]): DiskFiles {
  const find = (path: string) => {
    if (existsSync(resolve(dir, path))) return realpathSync(resolve(dir, path));
    throw new LabError(
      `${displayPath(join(dir, 'package.json'))}: there is no ${path}.`,
      "Install or build the agent first. With no `dependencies`, paths count from this file's folder.",
    );
  };
  const programs = Object.fromEntries(Object.entries(bin).map(([name, path]) => [name, find(path)]));
  return { programs, paths: [...Object.values(programs), ...needs.map(find)] };
}

/** The deepest folder that holds them all. They keep their places below it. */
function rootOf({ paths }: DiskFiles): string {
  let root = dirname(paths[0] ?? '');
  while (root !== dirname(root) && !paths.every((path) => path.startsWith(root + sep))) root = dirname(root);
  return root;
}

export function digestDiskFiles(files: DiskFiles): string {
  const of = (path: string): string => {
    const info = lstatSync(path);
    if (info.isDirectory())
      return digest(
        ...readdirSync(path)
          .sort()
          .flatMap((name) => [name, of(join(path, name))]),
      );
    return digest(info.isFile() ? readFileSync(path) : info.isSymbolicLink() ? readlinkSync(path) : '');
  };
  return digest(...files.paths.flatMap((path) => [relative(rootOf(files), path), of(path)]));
}

/** Lays out an npm project with no dependencies, whose programs lie beside where `node_modules` would be. */
export async function copyDiskFiles(files: DiskFiles, into: string): Promise<void> {
  const placeOf = (path: string) => `files/${relative(rootOf(files), path).replaceAll(sep, '/')}`;
  // The programs come last, since one may lie in a folder that is needed.
  for (const path of files.paths.toReversed())
    await cp(path, join(into, placeOf(path)), { recursive: true, verbatimSymlinks: true });
  const bin = Object.fromEntries(Object.entries(files.programs).map(([name, path]) => [name, `../${placeOf(path)}`]));
  await writeFile(join(into, 'package.json'), JSON.stringify({ private: true, crosslab: { bin } }));
}
