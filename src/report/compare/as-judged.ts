import type { Change } from '../../contract/comparison.ts';
import type { Cell, Check, Report } from '../../contract/report.ts';
import { verdicts } from '../../util/checks.ts';
import { groupBy } from '../../util/lists.ts';
import { failingChanges } from './baseline.ts';
import { transitionOf } from './wording.ts';

const NO_WORSE = 'no worse than in the baseline';

/**
 * For JUnit and annotations, which must be red just where the exit code is. A failure that the baseline has becomes an
 * expected one, and what got worse with no red check gets one.
 */
export function cellsAsJudged({ cells, comparison }: Report): Cell[] {
  if (!comparison) return cells;
  const groups = groupBy(failingChanges(comparison), ({ cell }) => cell);
  const byCell = new Map(groups.map((group) => [group[0].cell, group]));
  const present = new Set(cells.map(({ id }) => id));
  const gone = groups.flatMap(([change]) => (present.has(change.cell) ? [] : emptyCell(change)));
  return [...cells, ...gone].map((cell) => {
    const changes: Change[] = byCell.get(cell.id) ?? [];
    const hasRedCheck = ({ kind, expected }: Change) => kind === 'broken' && !expected;
    const red = new Set(
      changes.filter(hasRedCheck).flatMap(({ part, checks }) => checks.map((id) => `${part}\0${id}`)),
    );
    const judged = (check: Check) =>
      check.status === 'fail' && !check.expected && !red.has(`${check.part}\0${check.id}`)
        ? { ...check, expected: NO_WORSE }
        : check;
    return { ...cell, checks: [...cell.checks.map(judged), ...changes.filter((it) => !hasRedCheck(it)).map(asCheck)] };
  });
}

function asCheck(change: Change): Check {
  const message = `Worse than in the baseline: ${transitionOf(change)}. ${change.message}`;
  return verdicts('baseline', change.part).fail(message, { cause: change.kind });
}

function emptyCell({ cell, subject, framework }: Change): Cell {
  return {
    ...{ id: cell, suite: 'compare', subject, framework, frameworkVersion: null, durationMs: 0, agentMs: 0 },
    ...{ sandbox: { kind: 'none', networkBlocked: false }, checks: [], rerun: '', notes: [], evidence: [] },
  };
}
