import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { packageRoot } from './package.ts';
import { digest } from './text.ts';

/** All of the package that a cell's result can depend on. The command is a bundle, so the rest of `dist/` is not in it. */
const OWN = [
  'package.json',
  'assets',
  'frameworks',
  'dist/frameworks',
  'dist/src/bundle',
  'dist/src/cli/main.js',
  'dist/worker.cjs',
];
/** A pin's digest has the lock files, and types do not run. */
const LEFT_OUT = /package-lock\.json$|\.ts$|^node_modules$/;

function contentsOf(path: string): (string | Buffer)[] {
  if (!statSync(path).isDirectory()) return [readFileSync(path)];
  const names = readdirSync(path).filter((name) => !LEFT_OUT.test(name));
  return names.sort().flatMap((name) => [name, ...contentsOf(join(path, name))]);
}

/** Names this very build of crosslab, with the libraries that it was installed with. Its version would not: two commits share one. */
export function digestOfBuild(): string {
  const manifest = join(packageRoot, 'package.json');
  const folders = createRequire(manifest).resolve.paths('any') ?? [];
  const libraries = Object.keys(JSON.parse(readFileSync(manifest, 'utf8')).dependencies).flatMap(
    (name) => folders.map((folder) => join(folder, name, 'package.json')).find(existsSync) ?? [],
  );
  return digest(process.version, ...[...OWN.map((path) => join(packageRoot, path)), ...libraries].flatMap(contentsOf));
}
