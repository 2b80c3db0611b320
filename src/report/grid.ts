import type { Cell, Check, PlannedCell } from '../contract/report.ts';
import { type Group, groupBy, unique } from '../util/lists.ts';
import { plural } from '../util/text.ts';
import { isNotReached, isRed, isRemarkable, type Mark, outcomeOf, worst } from './outcome.ts';
import { proofsIn, showsProof } from './proof.ts';

const FOLD_ABOVE_ROWS = 24;
const KEPT_RED_ROWS = 8;
const SMALLEST_FOLD = 4;

/** A check, with the cell that made it. */
export interface Result {
  cell: Cell;
  check: Check;
}

/** What became of one part in one framework. */
export interface Slot {
  outcome: Mark;
  /** The first check that went wrong and how many more did, or else the mark in words. */
  label: string;
  /** Beside a part's proof: the first check that warned, and how many more did. */
  warning?: string | undefined;
  results: Group<Result>;
}

export interface Row {
  /** Empty for a row that stands for parts of several subjects. */
  subject: string;
  part: string;
  /** One for each column; undefined where the part has no check. */
  slots: (Slot | undefined)[];
}

export interface Grid {
  suite: string;
  /** null stands for cells that involve no framework. */
  columns: (string | null)[];
  rows: Row[];
}

export function resultsOf(cells: Cell[]): Result[] {
  return cells.flatMap((cell) => cell.checks.map((check) => ({ cell, check })));
}

/** One parts-by-frameworks grid for each suite. `planned` gives columns to cells that have not ended. */
export function gridsOf(cells: Cell[], planned: PlannedCell[] = cells): Grid[] {
  return groupBy(cells, ({ suite }) => suite).map((group) => {
    const { suite } = group[0];
    const columns = unique(planned.filter((cell) => cell.suite === suite).map(({ framework }) => framework));
    const rows = groupBy(group, ({ subject }) => subject).flatMap((ofSubject) =>
      groupBy(resultsOf(ofSubject), ({ check }) => check.part).map((results) => rowOf(results, columns)),
    );
    return { suite, columns, rows };
  });
}

function rowOf(results: Group<Result>, columns: Grid['columns']): Row {
  const byColumn = new Map(groupBy(results, ({ cell }) => `${cell.framework}`).map((of) => [of[0].cell.framework, of]));
  const slots = columns.map((column) => byColumn.get(column)).map((group) => group && slotOf(group));
  return { subject: results[0].cell.subject, part: results[0].check.part, slots };
}

export function slotOf(results: Group<Result>): Slot {
  const checks = results.map(({ check }) => check);
  const outcome = worst(checks);
  const [first, ...others] = unique(checks.filter((check) => outcomeOf(check) === outcome).map(({ id }) => id));
  const named = others.length > 0 ? `${first} +${others.length}` : `${first}`;
  const { cell, check } = results[0];
  const proof = proofsIn(cell).get(check.part)?.proof;
  if (proof && proof !== 'broken' && !isRed(outcome)) {
    const shown =
      proof === 'works'
        ? { outcome: 'pass' as const, label: proof }
        : { outcome: proof, label: proof.replace('-', ' ') };
    return { ...shown, warning: isRemarkable(outcome) ? named : undefined, results };
  }
  if (outcome === 'pass' && checks.some(isNotReached)) return { outcome: 'skip', label: 'unfinished', results };
  // A row that is no part, such as a runtime's.
  if (outcome === 'pass' && showsProof(cell)) return { outcome: 'skip', label: 'found', results };
  return { outcome, label: isRemarkable(outcome) && outcome !== 'error' ? named : outcome, results };
}

/** In a long grid, rows that read the same become one, such as `97 skills`. The first failing ones stay. */
export function foldRows(rows: Row[]): Row[] {
  if (rows.length <= FOLD_ABOVE_ROWS) return rows;
  const signature = ({ slots }: Row) =>
    slots.map((slot) => `${slot?.outcome} ${slot?.label} ${slot?.warning}`).join('\n');
  const folds = groupBy(rows, signature).flatMap((group) => {
    const kept = group[0].slots.some((slot) => slot && isRed(slot.outcome)) ? KEPT_RED_ROWS : 0;
    return group.length - kept < SMALLEST_FOLD ? [] : [{ members: group.slice(kept), slots: group[0].slots, kept }];
  });
  const folded = new Set(folds.flatMap(({ members }) => members));
  const subject = only(rows.map((row) => row.subject)) ?? '';
  return [
    ...rows.filter((row) => !folded.has(row)),
    ...folds.map(({ members, slots, kept }) => {
      const kind = only(members.map(({ part }) => /^([a-z]*[a-rt-z]):/.exec(part)?.[1])) ?? 'part';
      const joined = slots.map((slot, column) => {
        const [first, ...rest] = members.flatMap((row) => row.slots[column]?.results ?? []);
        return slot && first && { ...slot, results: [first, ...rest] as Group<Result> };
      });
      return { subject, part: plural(members.length, kept ? `more ${kind}` : kind), slots: joined };
    }),
  ];
}

function only<T>(values: T[]): T | undefined {
  return new Set(values).size === 1 ? values[0] : undefined;
}
