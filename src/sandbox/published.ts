/** The versions of an agent that its registry has. */
import semver from 'semver';
import { LabError } from '../contract/errors.ts';
import { asRecord, parseJson } from '../util/json.ts';
import { installStep } from './npm.ts';
import type { AgentPin } from './pin.ts';
import type { Settings } from './settings.ts';

export interface Published {
  package: string;
  /** Oldest first. Prereleases are among them, and so are builds for one system, such as `1.0.0-linux-x64`. */
  versions: string[];
  tags: Record<string, unknown>;
  /** When each version came out, where the registry says. */
  times: Record<string, unknown>;
}

export function requireReleases({ disk, id }: AgentPin): void {
  if (disk)
    throw new LabError(`${id} is a program on disk, so it has no other releases.`, 'Pin it to a package of npm.');
}

export async function readPublished(pin: AgentPin, settings: Settings, signal?: AbortSignal): Promise<Published> {
  requireReleases(pin);
  const argv = ['npm', 'view', pin.package, 'versions', 'dist-tags', 'time', '--json'];
  const answer = await installStep(argv, pin.dir, `list the releases of ${pin.package}`, settings, signal);
  // Some versions of npm wrap the answer in a list, and unwrap a list of one.
  const { versions, 'dist-tags': tags, time } = asRecord([parseJson(answer)].flat()[0]);
  const valid = [versions].flat().flatMap((it) => (typeof it === 'string' && semver.valid(it) ? it : []));
  return { package: pin.package, versions: semver.sort(valid), tags: asRecord(tags), times: asRecord(time) };
}

/** Without prereleases and builds for one system. */
export function releasesOf({ versions }: Pick<Published, 'versions'>): string[] {
  return versions.filter((version) => !semver.prerelease(version));
}

/** The version that a tag names, or the newest in a range. A full version is a range of one. */
export function pickVersion(published: Published, wanted: string): string {
  const tagged = Object.hasOwn(published.tags, wanted) ? String(published.tags[wanted]) : undefined;
  const found = wanted.trim() ? semver.maxSatisfying(published.versions, tagged ?? wanted) : undefined;
  if (found) return found;
  const near = semver.coerce(wanted);
  const releases = releasesOf(published);
  const nearest = near
    ? [releases.findLast((it) => semver.lt(it, near)), releases.find((it) => semver.gt(it, near))]
    : [];
  const named = nearest.filter(Boolean).join(' and ');
  throw new LabError(
    `Could not find ${published.package}@${wanted}.`,
    `Give a version, a range such as 1.2, or a tag such as latest.${named && ` Nearest: ${named}.`}`,
  );
}
