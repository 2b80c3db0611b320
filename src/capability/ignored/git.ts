/** Asks git which files of a folder it ignores. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { nearestWith } from '../../util/paths.ts';
import { git } from '../git.ts';
import { below, parentOf } from '../tree.ts';

const LIST = ['ls-files', '--others', '--ignored', '--exclude-standard', '--directory', '-z'];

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
