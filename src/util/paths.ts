import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';

/** The nearest folder, from `dir` upwards, that holds `name`. */
export function nearestWith(name: string, dir: string): string | undefined {
  const here = resolve(dir);
  if (existsSync(join(here, name))) return here;
  return dirname(here) === here ? undefined : nearestWith(name, dirname(here));
}

/** `path` relative to `root`, with `/` between names. Undefined if it lies outside. */
export function pathWithin(root: string, path: string): string | undefined {
  const inner = relative(root, path);
  return isAbsolute(inner) || inner.split(sep)[0] === '..' ? undefined : inner.replaceAll(sep, '/') || '.';
}

/** A path as reports give it: from the current folder, and the same on every system. */
export function displayPath(path: string): string {
  return relative('.', path).replaceAll(sep, '/') || '.';
}

/** The nearest of `dir` and the folders above it that satisfies `test`, looking no higher than a checkout's root. */
export function findUp(dir: string, test: (dir: string) => boolean): string | undefined {
  for (let at = resolve(dir); ; at = dirname(at)) {
    if (test(at)) return displayPath(at);
    if (at === dirname(at) || existsSync(join(at, '.git'))) return undefined;
  }
}
