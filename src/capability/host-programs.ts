/** Programs of the user's that a server is started with, such as the Python of an environment. */
import { accessSync, constants, existsSync, lstatSync, realpathSync, statSync } from 'node:fs';
import { basename, delimiter, dirname, isAbsolute, join } from 'node:path';
import { unique } from '../util/lists.ts';

/** Every sandbox has these folders of its own. */
const SYSTEM = /^(\/usr(\/local)?)?\/s?bin\/[^/]+$/;

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Where the user's shell would find it, unless that is among the system's own programs. */
export function usersProgram(name: string): string | undefined {
  // biome-ignore lint/style/noProcessEnv: the PATH only finds the program, and never reaches a sandbox.
  const dirs = (process.env.PATH ?? '').split(delimiter).filter(isAbsolute);
  const path = dirs.map((dir) => join(dir, name)).find(isProgram);
  return path && !SYSTEM.test(path) ? path : undefined;
}

/** The Python of the folder's `.venv`, or else the user's. */
export function pythonFor(root: string): string {
  const own = join(root, '.venv/bin/python');
  // The subject may come from anyone, and its links must not choose what a sandbox is shown.
  const isOwn =
    isProgram(own) &&
    ['.venv', '.venv/bin'].every((dir) => lstatSync(join(root, dir)).isDirectory()) &&
    /^(python|pypy)[\d.]*t?$/.test(basename(realpathSync(own)));
  return isOwn ? own : (usersProgram('python3') ?? 'python3');
}

/** What a sandbox must be shown to run a program: the environment or installation that it is in, or else its file. */
export function pathsNeededBy(program: string): string[] {
  if (!isAbsolute(program) || !existsSync(program)) return [];
  const paths = [program, realpathSync(program)].filter((path) => !SYSTEM.test(path) && !path.startsWith('/usr/lib'));
  return unique(
    paths.map((path) => {
      const prefix = dirname(dirname(path));
      const marks = ['pyvenv.cfg', 'conda-meta', 'include/node', 'bin/python3-config', 'shims/python3'];
      return marks.some((mark) => existsSync(join(prefix, mark))) ? prefix : path;
    }),
  );
}
