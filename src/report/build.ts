import type { LabEvent } from '../contract/events.ts';
import { REPORT_SCHEMA } from '../contract/formats.ts';
import type { Cell, Report, Summary } from '../contract/report.ts';
import { proofsOf } from '../runner/proof.ts';
import { plural } from '../util/text.ts';
import { compareWith, failingChanges } from './compare/baseline.ts';
import { checksOf, worst } from './outcome.ts';

/** The report of one run, from its events alone. Cells keep the plan's order, whichever ended first. */
export function buildReport(events: LabEvent[]): Report {
  const start = events.find((event) => event.type === 'run.start');
  const end = events.find((event) => event.type === 'run.end');
  if (!start) throw new Error('the event log has no run.start');
  const ended = new Map(events.flatMap((event) => (event.type === 'cell.end' ? [[event.cell.id, event.cell]] : [])));
  const cells = start.selected.flatMap((id) => ended.get(id) ?? []);
  const problems = [...(end?.problems ?? ['The run did not end.'])];
  const selected = new Set(start.selected);
  const notRun = start.plan.cells.filter(({ id }) => selected.has(id) && !ended.has(id));
  const unended = `${plural(start.selected.length - cells.length, 'cell')} did not run.`;
  if (cells.length < start.selected.length && !problems.includes(unended)) problems.push(unended);
  // One shard may hold nothing but skips; a whole run may not.
  const idle = cells.every(({ checks }) =>
    checks.every(({ id, status }) => status === 'skip' || (id === 'lint' && status === 'warn')),
  );
  if (idle && !start.shard && problems.length === 0) problems.push('Every check was skipped, so nothing was tested.');
  const summary = summarize(cells);
  const outcome = worst(checksOf(cells));
  const elsewhere = start.plan.cells.filter(({ id }) => !selected.has(id));
  const comparison = start.baseline && compareWith(start.baseline, cells, notRun, elsewhere);
  const fails = comparison ? failingChanges(comparison).length > 0 : outcome === 'fail';
  const isOpen = comparison?.changes.some(({ direction }) => direction === 'unknown');
  return {
    schema: REPORT_SCHEMA,
    version: start.version,
    startedAt: start.startedAt,
    durationMs: end?.durationMs ?? 0,
    exitCode: problems.length > 0 || outcome === 'error' || isOpen ? 2 : fails ? 1 : 0,
    summary,
    problems,
    ...(start.shard && { shard: start.shard }),
    ...(notRun.length > 0 && { notRun }),
    ...(comparison && { comparison }),
    cells: cells.map((cell) => ({ ...cell, parts: proofsOf(cell) })),
  };
}

function summarize(cells: Cell[]): Summary {
  const summary = { pass: 0, warn: 0, fail: 0, skip: 0, error: 0 };
  for (const cell of cells) for (const { status } of cell.checks) summary[status]++;
  return summary;
}
