import ignore from 'ignore';

/** Whether a path, from the folder that the user named, fits one of the patterns. A folder's path ends in a slash. */
export function excluder(patterns: string[] | null | undefined): (path: string) => boolean {
  const matcher = ignore({ ignorecase: false }).add(patterns ?? []);
  return (path) => ignore.isPathValid(path) && matcher.ignores(path);
}
