/** What one release says of each part, in a form that can be compared with another's. */
import type { Check, Proof, Report } from '../../contract/report.ts';
import { unique } from '../../util/lists.ts';

export interface Verdict {
  subject: string;
  part: string;
  /** The proof, and each check that warned or failed: `broken (advertised fail)`. */
  verdict: string;
  /** Higher is worse. */
  rank: number;
  /** What its worst check said. */
  message: string | undefined;
}

export interface Outcome {
  /** By subject and part. A part that could not be tested has none. */
  verdicts: Map<string, Verdict>;
  /** Why some part has no verdict, if the run says. */
  obstacle: string | undefined;
}

export interface Change {
  key: string;
  good: Verdict;
  bad: Verdict;
}

/** Lint reads the subject alone, so it is no verdict of a release. */
const counts = ({ id }: Check) => id !== 'lint';
const isFault = ({ status }: Check) => status === 'warn' || status === 'fail';
const RANKS: Partial<Record<Proof, number>> = { works: 0, loads: 1, unsupported: 4, broken: 6 };
const WARNING_RANK = 2;

export function outcomeOf(cells: Report['cells']): Outcome {
  const verdicts = new Map<string, Verdict>();
  for (const { subject, checks, parts } of cells) {
    const erred = new Set(checks.flatMap(({ part, status }) => (status === 'error' ? part : [])));
    if (erred.has('cell')) continue;
    for (const { part, proof, reason } of parts) {
      // A server works through its tools, so an error on a tool would pass for a change in the server.
      const shown = part.startsWith('server:') && proof === 'works' ? 'loads' : proof;
      const rank = RANKS[shown];
      if (rank === undefined || erred.has(part)) continue;
      const faults = checks.filter((check) => check.part === part && counts(check) && isFault(check));
      const names = unique(faults.map(({ id, status }) => `${id} ${status}`)).sort();
      const worst = faults.find(({ status }) => status === 'fail') ?? faults[0];
      verdicts.set(`${subject}\n${part}`, {
        subject,
        part,
        verdict: names.length > 0 ? `${shown} (${names.join(', ')})` : shown,
        rank: rank + (worst?.status === 'warn' ? WARNING_RANK : 0),
        message: worst?.message ?? (proof === 'works' ? undefined : reason),
      });
    }
  }
  const error = cells.flatMap(({ checks }) => checks).find(({ status }) => status === 'error');
  const untested = cells.flatMap(({ parts }) => parts).find(({ proof }) => proof === 'untested');
  return { verdicts, obstacle: error?.message ?? untested?.reason };
}

/** Only of parts that have a verdict on both sides. */
export function changesBetween(good: Outcome, bad: Outcome): Change[] {
  return [...good.verdicts].flatMap(([key, before]) => {
    const after = bad.verdicts.get(key);
    return after && after.verdict !== before.verdict ? { key, good: before, bad: after } : [];
  });
}

/** What got worse, or if nothing did, all that changed. */
export function worthFollowing(changes: Change[]): Change[] {
  const worse = changes.filter(({ good, bad }) => bad.rank > good.rank);
  return worse.length > 0 ? worse : changes;
}

/** `bad` once any followed part has left its good verdict. Undefined if a missing verdict leaves that open. */
export function sideOf({ verdicts }: Outcome, followed: Change[]): 'good' | 'bad' | undefined {
  const same = followed.map(({ key, good }) =>
    verdicts.has(key) ? verdicts.get(key)?.verdict === good.verdict : undefined,
  );
  if (same.includes(false)) return 'bad';
  return same.includes(undefined) ? undefined : 'good';
}
