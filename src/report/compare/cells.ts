import type { CellComparison, Change, VersionChange } from '../../contract/comparison.ts';
import type { Cell, PlannedCell } from '../../contract/report.ts';
import { groupBy, unique } from '../../util/lists.ts';
import { listOf } from '../../util/text.ts';
import { cellName } from '../outcome.ts';
import { renumbered } from './hooks.ts';
import { promptChange, schemaChanges } from './measures.ts';
import { agentOf, caseOf, partnerFinder, soleSubject } from './pairs.ts';
import { changeOfPart, type PartChange } from './parts.ts';
import { type ComparedCell, comparedCell, comparedChecks } from './rows.ts';

/** The cells of which there is no result. */
export interface MissingCells {
  /** Planned on the old side, and not in its report. */
  oldNotRun?: PlannedCell[];
  /** Planned on the new side, and never ended. */
  notRun?: PlannedCell[];
  /** Planned on the new side, for other shards. */
  elsewhere?: PlannedCell[];
  /** Old cells that the new run was not asked for. */
  leftOut?: PlannedCell[];
}

/** Stands in for a cell that one side lacks. `isOpen`: it was planned, so its parts are unknown and not absent. */
const noCell = (isOpen: boolean): ComparedCell => ({
  rows: new Map(),
  byChecks: false,
  isDoubtful: () => isOpen,
  excuseFor: () => undefined,
});

/**
 * What got worse and better from `old` to `now`. It does no I/O.
 * Nothing is known to be harmless while a change has the direction `worse` or `unknown`.
 */
export function compareCells(old: Cell[], now: Cell[], missing: MissingCells = {}): CellComparison {
  const { oldNotRun = [], notRun = [], elsewhere = [], leftOut = [] } = missing;
  const [oldPlan, plan] = [
    [...old, ...oldNotRun],
    [...now, ...notRun, ...elsewhere],
  ];
  const rename = renameOf(oldPlan, plan, old, now);
  const keyOf = rename ? agentOf : caseOf;
  const findPartner = partnerFinder<Cell | PlannedCell>(oldPlan, keyOf);
  const results = new Map(old.map((cell) => [cell.id, cell]));

  const changes: Change[] = [];
  const add = ({ id, subject, framework }: PlannedCell, found: PartChange[]) => {
    for (const change of found) changes.push({ ...change, cell: id, subject, framework });
  };
  const pairs: [Cell, Cell][] = [];
  let stillFailing = 0;
  for (const cell of now) {
    const partner = findPartner(cell);
    const was = partner && results.get(partner.id);
    const [before, after] = [
      was ? comparedCell(renumbered(was, cell)) : noCell(partner !== undefined),
      comparedCell(cell),
    ];
    const found = changesOfParts(before, after);
    const broken = new Set(found.flatMap(({ kind, part }) => (kind === 'broken' ? part : [])));
    stillFailing += [...after.rows.values()].filter((row) => row.failures.length > 0 && !broken.has(row.part)).length;
    add(cell, found);
    if (!was) continue;
    add(cell, [...schemaChanges(was, cell), ...promptChange(was, cell)]);
    pairs.push([was, cell]);
  }
  for (const cell of notRun)
    add(cell, [{ kind: 'not-tested', direction: 'unknown', part: 'cell', checks: [], message: 'It never ended.' }]);

  const planned = new Set(plan.map(keyOf));
  const taken = new Set(plan.map((cell) => findPartner(cell)?.id));
  const unasked = new Set(leftOut.map(({ id }) => id));
  const unpaired = old.filter(({ id }) => !taken.has(id));
  const isGone = (cell: Cell) => !planned.has(keyOf(cell)) && !unasked.has(cell.id);
  for (const cell of unpaired.filter(isGone)) add(cell, changesOfParts(comparedCell(cell), noCell(false)));

  const unrecorded = pairs.flatMap(([was, cell]) => (cell.tools && !was.tools && hasTools(was) ? cell : []));
  const notes = [
    rename,
    now.length > 0 && pairs.length === 0 && 'No cell has a result on both sides, so each counts as new.',
    noteOn(oldNotRun, 'The baseline has no result for', 'so any failure there counts as worse'),
    noteOn(
      unpaired.filter((cell) => !isGone(cell)),
      'The new run was not asked for',
      'so that was not compared',
    ),
    noteOn(unrecorded, "The baseline did not record the tools' schemas of", 'so they were not compared'),
  ];
  return { changes, versions: versionsOf(pairs), stillFailing, notes: notes.flatMap((note) => note || []) };
}

function changesOfParts(old: ComparedCell, now: ComparedCell): PartChange[] {
  return unique([...now.rows.keys(), ...old.rows.keys()]).flatMap((part) => changeOfPart(part, old, now));
}

function hasTools({ checks }: Cell): boolean {
  return checks.some(({ part }) => part.startsWith('tool:'));
}

/** A subject is named after its folder, and two checkouts of one repository are in different folders. */
function renameOf(oldPlan: PlannedCell[], plan: PlannedCell[], old: Cell[], now: Cell[]): string | undefined {
  const [before, after] = [soleSubject(oldPlan), soleSubject(plan)];
  if (before === undefined || after === undefined || before === after) return undefined;
  const partsOf = (cells: Cell[]) => cells.flatMap((cell) => comparedChecks(cell).map(({ part }) => part));
  const known = new Set(partsOf(old));
  // An empty shard has no parts to go by, and must not call the whole baseline gone.
  const isSame = now.length === 0 || partsOf(now).some((part) => part.includes(':') && known.has(part));
  return isSame ? `${after} is taken to be the baseline's ${before}, under another name.` : undefined;
}

function noteOn(cells: PlannedCell[], lead: string, consequence: string): string | undefined {
  return cells.length > 0 ? `${lead} ${listOf(cells.map(cellName), 3)}, ${consequence}.` : undefined;
}

function versionsOf(pairs: [Cell, Cell][]): VersionChange[] {
  const all = pairs.flatMap(([{ frameworkVersion: before }, { frameworkVersion: after, framework }]) =>
    framework && before && after && before !== after ? { framework, before, after } : [],
  );
  return groupBy(all, (change) => JSON.stringify(change)).map(([first]) => first);
}
