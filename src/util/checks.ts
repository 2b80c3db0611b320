import type { Check, Evidence, Status } from '../contract/report.ts';
import { around, logExcerpt } from './excerpts.ts';
import { clip } from './text.ts';

export type CheckDetails = Partial<Pick<Check, 'hint' | 'evidence' | 'cause' | 'location' | 'mode'>>;
export type Verdicts = Record<Status, (message: string, details?: CheckDetails) => Check>;

/** `verdicts('used', 'skill:pdf').fail('why', { hint })` */
export function verdicts(id: string, part: string, location?: Check['location']): Verdicts {
  const of =
    (status: Status) =>
    (message: string, details: CheckDetails = {}): Check => ({
      id,
      part,
      status,
      message,
      evidence: [],
      ...(location && { location }),
      ...details,
    });
  return { pass: of('pass'), warn: of('warn'), fail: of('fail'), skip: of('skip'), error: of('error') };
}

/** Evidence of bounded size, as a list to spread: empty when there is no text to show. */
export function evidence(kind: Evidence['kind'], label: string, text: string, limit?: number): Evidence[] {
  if (!text.trim()) return [];
  return [{ kind, label, ...(kind === 'stderr' ? logExcerpt(text, limit) : { text: clip(text.trimEnd(), limit) }) }];
}

/** The surroundings of `needle` in a request's text, with the needle marked. */
export function excerpt(label: string, text: string, needle: string, margin = 160): Evidence[] {
  const at = text.indexOf(needle);
  if (at < 0) return evidence('request', label, text, 1200);
  return [{ kind: 'request', label, ...around(text, [at, at + Math.min(needle.length, 1200)], margin, margin) }];
}

/** The effects of a hook that were seen before, and are not now. None where either side did not record them. */
export function lostEffects(before: Check[], after: Check[]): string[] {
  const [was = [], now] = [before, after].map((checks) => checks.find(({ effects }) => effects)?.effects);
  return now ? was.filter((effect) => !now.includes(effect)) : [];
}

const WORST_FIRST = ['fail', 'error', 'warn', 'pass', 'skip'];

export function worstOf<Item extends Pick<Check, 'status'>>(items: (Item | undefined | false)[]): Item | undefined {
  const present = items.filter((item): item is Item => Boolean(item));
  return WORST_FIRST.map((status) => present.find((item) => item.status === status)).find(Boolean);
}
