import { execFileSync } from 'node:child_process';

/** Makes `dir` a repository that tracks all that it does not ignore, and `forced`. */
export function inGit(dir, ...forced) {
  const git = (...args) => execFileSync('git', args, { cwd: dir, stdio: 'pipe' });
  git('init', '-q');
  git('add', '-A');
  if (forced.length > 0) git('add', '-f', ...forced);
  return dir;
}
