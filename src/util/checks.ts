import type { Check, Evidence, Status } from '../contract/report.ts';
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
  return text.trim() ? [{ kind, label, text: clip(text.trimEnd(), limit) }] : [];
}

/** The surroundings of `needle` in a request's text, with the needle marked. */
export function excerpt(label: string, text: string, needle: string, margin = 160): Evidence[] {
  const at = text.indexOf(needle);
  if (at < 0) return evidence('request', label, text, 1200);
  const length = Math.min(needle.length, 1200);
  const from = Math.max(0, at - margin);
  // A slice would keep the whole request alive for as long as the report is.
  const copy = Buffer.from(text.slice(from, at + length + margin)).toString();
  return [{ kind: 'request', label, text: copy, mark: [at - from, at - from + length] }];
}

const WORST_FIRST = ['fail', 'error', 'warn', 'pass', 'skip'];

export function worstOf<Item extends Pick<Check, 'status'>>(items: (Item | undefined | false)[]): Item | undefined {
  const present = items.filter((item): item is Item => Boolean(item));
  return WORST_FIRST.map((status) => present.find((item) => item.status === status)).find(Boolean);
}
