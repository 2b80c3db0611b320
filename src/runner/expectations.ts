import { covers, type ExpectedFailure, fulfils } from '../contract/case.ts';
import type { Check } from '../contract/report.ts';
import { verdicts } from '../util/checks.ts';

/** Marks the failures that the author expects, and fails each expectation that no longer holds. */
export function applyExpectations(checks: Check[], expectations: ExpectedFailure[]): Check[] {
  // A part's own name may hold a `*`, as that of a shell command does. It then means that part alone.
  const parts = new Set(checks.map(({ part }) => part));
  const holds = (entry: ExpectedFailure, check: Check) =>
    fulfils(entry, check) && (entry.part === undefined || !parts.has(entry.part) || entry.part === check.part);
  const marked = checks.map((check) => {
    const expectation = expectations.find((entry) => holds(entry, check));
    return expectation ? { ...check, expected: expectation.reason } : check;
  });
  // A cell that could not be tested says nothing about what was expected of it.
  if (marked.some(({ status, expected }) => status === 'error' && !expected)) return marked;
  const stale = expectations
    .filter((entry) => !checks.some((check) => holds(entry, check)))
    .map((entry) => {
      const outcome = checks.some((check) => covers(entry, check)) ? 'it no longer fails' : 'there is no such check';
      return verdicts('expected-failure', entry.part ?? 'cell').fail(
        `${entry.check ?? 'A check'} was expected to fail (${entry.reason}), but ${outcome}.`,
        { hint: 'Remove or correct the entry under expectedFailures in crosslab.yaml.' },
      );
    });
  return [...marked, ...stale];
}
