/** Asks git which files of a folder it ignores. */
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { nearestWith } from '../../util/paths.ts';
import { below, parentOf } from '../tree.ts';

/** A repository's config may name a program as its file monitor. */
const GIT = ['-c', 'core.fsmonitor=false'];
const LIST = ['ls-files', '--others', '--ignored', '--exclude-standard', '--directory', '-z'];
/** Set while a git hook runs, for a repository that may not be the one that is asked. */
const OF_ANOTHER_REPOSITORY = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|\w+_PATHSPECS)$/;

function git(cwd: string, args: string[]) {
  // biome-ignore lint/style/noProcessEnv: git must find the user's own config, which says what it ignores.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !OF_ANOTHER_REPOSITORY.test(name)));
  const limits = { maxBuffer: 256 * 2 ** 20, timeout: 60_000 };
  return spawnSync('git', ['-C', cwd, ...GIT, ...args], { env: { ...env, LC_ALL: 'C' }, encoding: 'utf8', ...limits });
}

/** The mode of each regular file in git's index, by its path from `dir`. Empty outside a repository. */
export function committedModes(dir: string): Map<string, number> {
  const entries = (git(dir, ['ls-files', '--stage', '-z']).stdout ?? '').matchAll(
    /(?:^|\0)100(\d{3}) \w+ \d\t([^\0]+)/g,
  );
  return new Map([...entries].map(([, mode = '', path = '']) => [path, Number.parseInt(mode, 8)]));
}

/** Paths are relative to the root. A repository inside it is asked when a path first leads into it. */
export class Ignored {
  /** The ignored files and folders that are known so far. A folder stands for all that it holds. */
  readonly entries = new Set<string>();
  /** What git said, if it could not answer for a repository. */
  trouble: string | undefined;
  readonly #root: string;
  readonly #tops = new Map<string, string | undefined>([['', undefined]]);

  constructor(root: string) {
    this.#root = root;
    if (nearestWith('.git', root)) this.#ask('');
  }

  /** The outermost ignored folder that holds a path, or the path if it alone is ignored. */
  topOf(path: string): string | undefined {
    return this.#topOfFolder(parentOf(path)) ?? (this.entries.has(path) ? path : undefined);
  }

  #topOfFolder(dir: string): string | undefined {
    if (!this.#tops.has(dir)) {
      const top = this.topOf(dir);
      this.#tops.set(dir, top);
      if (top === undefined && existsSync(join(this.#root, dir, '.git'))) this.#ask(dir);
    }
    return this.#tops.get(dir);
  }

  #ask(dir: string): void {
    const cwd = join(this.#root, dir);
    const { status, stdout, stderr, error } = git(cwd, LIST);
    if (status === 0) {
      const listed = stdout.split('\0').filter(Boolean);
      // A folder that is wholly ignored is no part of the repository around it.
      if (!listed.includes('./')) for (const path of listed) this.entries.add(below(dir, path));
      return;
    }
    const said = error?.message ?? stderr.trim().split('\n')[0] ?? '';
    // Git refuses to list a folder that lies deeper in an ignored one.
    if (/not a git repository/.test(said) || git(cwd, ['check-ignore', '-q', '.']).status === 0) return;
    this.trouble ??= said;
  }
}
