/** A server that the user names by its command, in the current folder. */
import { existsSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, parse, resolve } from 'node:path';
import { unique } from '../util/lists.ts';
import { pathWithin } from '../util/paths.ts';
import { pathsNeededBy, usersProgram } from './host-programs.ts';

/** Every sandbox has its own of these, or is lent the user's. */
const PROVIDED = /^(node|npm|npx|uv|uvx|bun|bunx|deno|go)$/;
const SCRIPT = /\.([cm]?[jt]s|py|rb|sh|jar)$/;

export interface SandboxedCommand {
  argv: string[];
  /** What it needs of the host beside the copy of the folder. */
  hostPaths: string[];
}

/** By its script, its module or its package, and else by its program. */
export function commandName([program = '', ...args]: string[]): string {
  const script = args.find((word) => /^[^-].*\.\w+$/.test(word));
  const named = /^(npx|uvx)$/.test(program) || args.includes('-m') ? args.find((it) => !it.startsWith('-')) : undefined;
  return named ? basename(named).replace(/@.*/, '') : parse(basename(script ?? program)).name;
}

/** An absolute path into the user's folder means its copy, at `root`. A `.venv` is never copied. */
export function relocated(word: string, cwd: string, root: string): string {
  const path = isAbsolute(word) || /^(\.\.|(\.\/)?\.venv)\//.test(word) ? resolve(cwd, word) : undefined;
  if (path === undefined) return word;
  const below = pathWithin(cwd, path);
  return below && !/(^|\/)\.venv\//.test(below) ? `${root}/${below}` : path;
}

/** The command as it runs in a sandbox that has a copy of `cwd` at `root`. */
export function sandboxedCommand([typed = '', ...rest]: string[], cwd: string, root: string): SandboxedCommand {
  const found = typed.includes('/') || PROVIDED.test(typed) ? typed : (usersProgram(typed) ?? typed);
  const [program = '', ...args] = [found, ...rest].map((word) => relocated(word, cwd, root));
  const isOnHost = (word: string) => isAbsolute(word) && !word.startsWith(`${root}/`) && existsSync(word);
  const files = args.filter((word) => isOnHost(word) && statSync(word).isFile());
  const hostPaths = [...(isOnHost(program) ? pathsNeededBy(program) : []), ...files.map(withNeighbours)];
  return { argv: [program, ...args], hostPaths: unique(hostPaths) };
}

/** A script imports the files beside it. A home or a top folder holds much else, so there it goes alone. */
function withNeighbours(file: string): string {
  const dir = dirname(file);
  const isBroad = dirname(dirname(dir)) === dirname(dir) || pathWithin(realpathSync(dir), homedir()) !== undefined;
  return SCRIPT.test(file) && !isBroad ? dir : file;
}
