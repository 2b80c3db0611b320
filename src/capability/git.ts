/** Asks the user's git about a subject's folder. */
import { type SpawnSyncReturns, spawnSync } from 'node:child_process';

/** A repository's config may name a program as its file monitor. */
const GIT = ['-c', 'core.fsmonitor=false'];
/** Set while a git hook runs, for a repository that may not be the one that is asked. */
const OF_ANOTHER_REPOSITORY = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|\w+_PATHSPECS)$/;

export function git(cwd: string, args: string[]): SpawnSyncReturns<string> {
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
