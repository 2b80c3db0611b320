/** What the three checks of authorization share. */

import { clip } from '../../../../util/text.ts';
import type { DocumentSearch, MetadataDocument } from '../../oauth/documents.ts';
import { fail, type ProbeFinding, warn } from '../judge.ts';

/** The revision that the probe asks for. A server that does not say which it speaks is held to it. */
const ASSUMED_VERSION = '2025-11-25';

export interface Revisions {
  /** False if the server refused the handshake. */
  areKnown: boolean;
  has(version: string): boolean;
  hasFrom(version: string): boolean;
}

export function revisionsOf(spoken: string[]): Revisions {
  const versions = spoken.length > 0 ? spoken : [ASSUMED_VERSION];
  return {
    areKnown: spoken.length > 0,
    has: (version) => versions.includes(version),
    hasFrom: (version) => versions.some((each) => each >= version),
  };
}

export function quoted(value: string): string {
  return JSON.stringify(clip(value, 200));
}

export function sameButForSlash(a: string, b: string): boolean {
  return a.replace(/\/$/, '') === b.replace(/\/$/, '');
}

/** A document that the probe could not get at is not known to be missing. */
export function untestedDocument({ missed }: DocumentSearch, what: string): ProbeFinding | undefined {
  const uncertain = missed.find(({ isUncertain }) => isUncertain);
  return uncertain && warn(`${what} went untested: ${clip(uncertain.url, 200)} ${uncertain.why}.`);
}

export function mediaTypeFault({ url, mediaType }: MetadataDocument): ProbeFinding | undefined {
  if (mediaType === 'application/json') return undefined;
  return fail(`${clip(url, 200)} is served as ${mediaType || 'no content type'}, not application/json.`);
}
