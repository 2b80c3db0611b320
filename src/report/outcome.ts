import type { Cell, Check, PlannedCell, Report } from '../contract/report.ts';
import { duration, grouped, plural } from '../util/text.ts';

/** Worst first. `expected` is a failure that the author declared. */
const OUTCOMES = ['error', 'fail', 'warn', 'expected', 'pass', 'skip'] as const;
export type CheckOutcome = (typeof OUTCOMES)[number];

export const GLYPHS: Record<CheckOutcome, string> = {
  error: '?',
  fail: '✗',
  warn: '!',
  expected: '~',
  pass: '✓',
  skip: '-',
};

export const WORDS: Record<CheckOutcome, string> = {
  error: 'could not be tested',
  fail: 'failed',
  warn: 'warned',
  expected: 'failed as expected',
  pass: 'passed',
  skip: 'skipped',
};

export function outcomeOf({ status, expected }: Check): CheckOutcome {
  return isRed(status) && expected ? 'expected' : status;
}

export function isNotReached({ status, cause }: Check): boolean {
  return status === 'skip' && cause === 'not-reached';
}

export function rank(outcome: CheckOutcome): number {
  return OUTCOMES.indexOf(outcome);
}

export function worst(checks: Check[]): CheckOutcome {
  const present = new Set(checks.map(outcomeOf));
  return OUTCOMES.find((outcome) => present.has(outcome)) ?? 'skip';
}

/** Whether it makes the run fail. */
export function isRed(outcome: CheckOutcome): boolean {
  return outcome === 'fail' || outcome === 'error';
}

export function isRemarkable(outcome: CheckOutcome): boolean {
  return outcome !== 'pass' && outcome !== 'skip';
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

export function cellName({ subject, framework }: PlannedCell): string {
  return framework ? `${subject} in ${framework}` : subject;
}

/** The run in one word and one sentence. */
export function verdictOf(report: Report): { outcome: CheckOutcome; word: string; detail: string } {
  const [outcome, word] = (
    [
      ['pass', 'Passed'],
      ['fail', 'Failed'],
      ['error', 'Incomplete'],
    ] as const
  )[report.exitCode];
  const scale = `${plural(report.cells.length, 'cell')}, ${duration(report.durationMs)}`;
  return { outcome, word, detail: `${tallyText(checksOf(report.cells))} (${scale})` };
}
