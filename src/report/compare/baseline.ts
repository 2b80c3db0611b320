/** A baseline is kept in the event log, so that `merge` judges shards as one run would have been judged. */
import type { Change, Comparison } from '../../contract/comparison.ts';
import type { Baseline } from '../../contract/events.ts';
import type { Cell, PlannedCell, Report } from '../../contract/report.ts';
import { compareCells } from './cells.ts';
import { comparedChecks } from './rows.ts';

export function plannedOnly({ id, suite, subject, framework }: PlannedCell): PlannedCell {
  return { id, suite, subject, framework };
}

/** `plan` is the report's whole plan, with the cells of other shards. */
export function baselineOf(name: string, report: Report, plan: PlannedCell[]): Baseline {
  const ended = new Set(report.cells.map(({ id }) => id));
  const { version, startedAt } = report;
  const notRun = plan.filter(({ id }) => !ended.has(id));
  return { name, version, startedAt, acceptsExpected: false, cells: report.cells.map(trimmed), notRun, leftOut: [] };
}

/** Without evidence, and all else that no comparison reads. */
function trimmed(cell: Cell): Cell {
  const { frameworkVersion, sandbox, rerun, promptChars, tools, hooks } = cell;
  const checks = comparedChecks(cell).map(({ id, part, status, message, cause, expected, effects }) => ({
    ...{ id, part, status, message: status === 'pass' ? '' : message, evidence: [] },
    ...(cause !== undefined && { cause }),
    ...(expected !== undefined && { expected }),
    ...(effects && { effects }),
  }));
  return {
    ...plannedOnly(cell),
    ...{ frameworkVersion, sandbox, durationMs: 0, agentMs: 0, rerun, notes: [], evidence: [], checks },
    ...(promptChars !== undefined && { promptChars }),
    ...(tools && { tools }),
    ...(hooks && { hooks }),
  };
}

export function compareWith(
  baseline: Baseline,
  cells: Cell[],
  notRun: PlannedCell[],
  elsewhere: PlannedCell[],
): Comparison {
  const { name, version, startedAt, acceptsExpected, leftOut } = baseline;
  const found = compareCells(baseline.cells, cells, { oldNotRun: baseline.notRun, notRun, elsewhere, leftOut });
  return { baseline: { name, version, startedAt }, acceptsExpected, ...found };
}

/** The changes that give exit code 1. */
export function failingChanges({ changes, acceptsExpected }: Comparison): Change[] {
  return changes.filter(({ direction, expected }) => direction === 'worse' && !(acceptsExpected && expected));
}
