import semver from 'semver';
import { LabError } from '../../contract/errors.ts';
import { type Published, pickVersion, releasesOf } from '../../sandbox/published.ts';
import type { Bracket } from './search.ts';

export interface Span {
  ends: Bracket;
  /** From the good end to the bad one, whichever is newer. A prerelease can only be an end. */
  between: string[];
}

export function spanOf(published: Published, wanted: Bracket): Span {
  const [good, bad] = [pickVersion(published, wanted.good), pickVersion(published, wanted.bad)];
  if (good === bad)
    throw new LabError(`--good and --bad both mean ${good}.`, 'Give two releases. --bad is the latest by default.');
  const forward = semver.lt(good, bad);
  const [older, newer] = forward ? [good, bad] : [bad, good];
  const between = releasesOf(published).filter((it) => semver.gt(it, older) && semver.lt(it, newer));
  return { ends: { good, bad }, between: forward ? between : between.reverse() };
}
