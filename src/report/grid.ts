import type { Cell, Check, PlannedCell, Report } from '../contract/report.ts';
import { type Group, groupBy, unique } from '../util/lists.ts';
import { plural } from '../util/text.ts';
import { isRed, type Mark } from './outcome.ts';
import { isAboutFiles, proofsIn, showsProof } from './proof.ts';
import { STANDINGS, type Standing, standingInRun, standingOfChecks } from './standing.ts';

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
  standing: Standing;
  /** Whether a check warned, where the standing does not say so. */
  warned: boolean;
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

/** Every cell that a report's run took, whether it ended or not. */
export function plannedIn({ cells, notRun = [] }: Report): PlannedCell[] {
  return [...cells, ...notRun];
}

/** One parts-by-frameworks grid for each suite. `planned` gives columns to cells that have not ended. */
export function gridsOf(cells: Cell[], planned: PlannedCell[] = cells): Grid[] {
  return groupBy(cells, ({ suite }) => suite).map((group) => {
    const { suite } = group[0];
    const columns = unique(planned.filter((cell) => cell.suite === suite).map(({ framework }) => framework));
    const rows = groupBy(group, ({ subject }) => subject).flatMap((ofSubject) =>
      groupBy(resultsOf(ofSubject), ({ check }) => check.part).map((results) => rowOf(results, columns)),
    );
    return { suite, columns, rows: rows.filter(({ slots }) => slots.some(Boolean)) };
  });
}

function rowOf(results: Group<Result>, columns: Grid['columns']): Row {
  const byColumn = new Map(groupBy(results, ({ cell }) => `${cell.framework}`).map((of) => [of[0].cell.framework, of]));
  const slots = columns.map((column) => byColumn.get(column)).map((group) => group && slotOf(group));
  return { subject: results[0].cell.subject, part: results[0].check.part, slots };
}

/** Undefined for what is no part and has only lint findings, which are told apart. */
export function slotOf(results: Group<Result>): Slot | undefined {
  const { cell, check } = results[0];
  const proof = proofsIn(cell).get(check.part)?.proof;
  const checks = results.flatMap(({ cell, check }) => (isAboutFiles(cell, check) ? [] : check));
  if (!proof && checks.length === 0) return undefined;
  const standing = showsProof(cell) ? standingInRun(checks, proof) : standingOfChecks(checks);
  const warned =
    standing !== 'warned' && !isRed(STANDINGS[standing].mark) && checks.some(({ status }) => status === 'warn');
  return { standing, warned, results };
}

export function markOf({ standing }: Slot): Mark {
  return STANDINGS[standing].mark;
}

/** What stands where a row has no slot. Only a cell that went wrong has a check on itself, so there a gap is no lack. */
export function gapIn({ part }: Row): Standing | undefined {
  return part === 'cell' ? undefined : 'none';
}

/** What the signs in these grids stand for. */
export function standingsIn(grids: Grid[]): Standing[] {
  const inRow = (row: Row) =>
    row.slots.flatMap((slot) =>
      slot?.warned ? [slot.standing, 'warned' as const] : (slot?.standing ?? gapIn(row) ?? []),
    );
  return unique(grids.flatMap(({ rows }) => rows.flatMap(inRow)));
}

/** In a long grid, rows that read the same become one, such as `97 skills`. The first failing ones stay. */
export function foldRows(rows: Row[]): Row[] {
  if (rows.length <= FOLD_ABOVE_ROWS) return rows;
  const signature = ({ slots }: Row) => slots.map((slot) => `${slot?.standing} ${slot?.warned}`).join('\n');
  const folds = groupBy(rows, signature).flatMap((group) => {
    const kept = group[0].slots.some((slot) => slot && isRed(markOf(slot))) ? KEPT_RED_ROWS : 0;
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
