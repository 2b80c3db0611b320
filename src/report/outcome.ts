import type { Cell, Check, PlannedCell } from '../contract/report.ts';
import { grouped } from '../util/text.ts';

/** Worst first. `expected` is a failure that the author declared. */
const OUTCOMES = ['error', 'fail', 'warn', 'expected', 'pass', 'skip'] as const;
export type CheckOutcome = (typeof OUTCOMES)[number];

/** What a sign stands for: the outcome of checks, or in `run` how far a part that nothing is wrong with was proven. */
export type Mark = CheckOutcome | 'partly' | 'loads' | 'files-only' | 'unsupported' | 'untested' | 'checked' | 'none';

export const GLYPHS: Record<Mark, string> = {
  error: '?',
  fail: '✗',
  warn: '!',
  expected: '~',
  pass: '✓',
  skip: '»',
  partly: '◐',
  loads: '○',
  'files-only': '□',
  unsupported: '-',
  untested: '△',
  checked: 'i',
  none: '·',
};

export const WORDS: Record<CheckOutcome, string> = {
  error: 'could not be tested',
  fail: 'failed',
  warn: 'warned',
  expected: 'failed as expected',
  pass: 'passed',
  skip: 'skipped',
};

const WORST_FIRST: Mark[] = [
  ...(['error', 'fail', 'warn', 'expected'] as const),
  ...(['untested', 'files-only', 'loads', 'partly', 'pass', 'checked', 'unsupported', 'skip', 'none'] as const),
];

export function outcomeOf({ status, expected }: Check): CheckOutcome {
  return isRemarkable(status) && expected ? 'expected' : status;
}

export function isNotReached({ status, cause }: Check): boolean {
  return status === 'skip' && cause === 'not-reached';
}

export function rank(mark: Mark): number {
  return WORST_FIRST.indexOf(mark);
}

export function worst(checks: Check[]): CheckOutcome {
  const present = new Set(checks.map(outcomeOf));
  return OUTCOMES.find((outcome) => present.has(outcome)) ?? 'skip';
}

/** Whether it makes the run fail. */
export function isRed(outcome: Mark): boolean {
  return outcome === 'fail' || outcome === 'error';
}

export function isRemarkable(outcome: Mark): boolean {
  return rank(outcome) <= rank('expected');
}

/** How many checks had each outcome that occurred, worst first. */
export function tally(checks: Check[]): [CheckOutcome, number][] {
  return OUTCOMES.flatMap((outcome) => {
    const count = checks.filter((check) => outcomeOf(check) === outcome).length;
    return count > 0 ? [[outcome, count]] : [];
  });
}

/** `1 failed, 12 passed` */
export function tallyText(checks: Check[]): string {
  const counts = tally(checks).map(([outcome, count]) => `${grouped(count)} ${WORDS[outcome]}`);
  return counts.join(', ') || 'no checks';
}

export function checksOf(cells: Cell[]): Check[] {
  return cells.flatMap(({ checks }) => checks);
}

export function cellName({ subject, framework }: Pick<PlannedCell, 'subject' | 'framework'>): string {
  return framework ? `${subject} in ${framework}` : subject;
}
