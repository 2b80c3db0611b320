/** How a driver, which is written for the pinned release, serves older ones. */
import semver from 'semver';
import type { Driver, OlderReleases } from './driver.ts';

/** A prerelease counts as the release that it leads to. */
const isBefore = (version: string, other: string) => semver.lt(semver.coerce(version) ?? version, other);

/** Those that apply to a release, newest first. */
export function differencesAt({ versions }: Driver, version: string): OlderReleases[] {
  return (versions?.older ?? [])
    .filter(({ before }) => isBefore(version, before))
    .sort((a, b) => semver.rcompare(a.before, b.before));
}

export function driverAt(pinned: Driver, version: string): Driver {
  let driver = pinned;
  for (const older of differencesAt(pinned, version)) driver = { ...driver, ...older.driver?.(driver) };
  return driver;
}

/** The programs that lie elsewhere than the pin says. */
export function programsAt(pinned: Driver, version: string): Record<string, string> {
  return Object.assign({}, ...differencesAt(pinned, version).map(({ bin }) => bin));
}

/** A sentence, for a release that the driver is not known to work on. */
export function outsideRange({ versions }: Driver, pinned: string, version: string): string | undefined {
  const oldest = versions?.oldest ?? pinned;
  if (!isBefore(version, oldest) && !semver.gt(version, pinned)) return undefined;
  return `${version} is outside the driver's range, ${oldest} to ${pinned}.`;
}
