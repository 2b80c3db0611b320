/** Where a subject works: the result in each framework, summed up from the same slots that the grid shows. */
import type { Cell, PlannedCell, Report } from '../contract/report.ts';
import { groupBy, unique } from '../util/lists.ts';
import { plural } from '../util/text.ts';
import { resultsOf, type Slot, slotOf } from './grid.ts';
import { checksOf, outcomeOf, tallyText } from './outcome.ts';
import { isLint, proofText, showsProof } from './proof.ts';
import { combined, type Standing } from './standing.ts';

export interface AgentResult {
  framework: string;
  /** As it was observed, or `no agent ran`. Empty where neither is known. */
  version: string;
  standing: Standing;
  /** Such as `4 of 8 parts work, 3 unsupported, 1 broken`. */
  detail: string;
  /** Whether it is known that none of its cells started an agent. */
  noAgentRan: boolean;
}

/** One result for each framework, in the order of the plan. */
export function agentsOf({ cells, notRun = [] }: Pick<Report, 'notRun'> & { cells: Cell[] }): AgentResult[] {
  return unique([...cells, ...notRun].flatMap(({ framework }) => framework ?? [])).map((framework) => {
    const isIts = (cell: PlannedCell) => cell.framework === framework;
    const [own, missing] = [cells.filter(isIts), notRun.filter(isIts).length];
    const noAgentRan = own.length > 0 && own.every(ranNoAgent);
    return {
      framework,
      version: noAgentRan ? 'no agent ran' : unique(own.flatMap((cell) => cell.frameworkVersion ?? [])).join(', '),
      standing: combined([...own.map(standingOfCell), ...(missing > 0 ? ['unfinished' as const] : [])]),
      detail: [detailOf(own), missing > 0 && `${plural(missing, 'cell')} did not run`].filter(Boolean).join('; '),
      noAgentRan,
    };
  });
}

/** A slot for each part of the cell. */
export function slotsOf(cell: Cell): Slot[] {
  return groupBy(resultsOf([cell]), ({ check }) => check.part).flatMap((results) => slotOf(results) ?? []);
}

export function standingOfCell(cell: Cell): Standing {
  const standings = slotsOf(cell).map(({ standing }) => standing);
  // A warning takes nothing from a pass, and in `run` a row that is no part proves nothing.
  if (showsProof(cell)) return combined(standings.filter((it) => it !== 'warned' && it !== 'checked'));
  return combined(standings.map((it) => (it === 'warned' ? 'passed' : it)));
}

export function detailOf(cells: Cell[]): string {
  if (cells.length === 0) return '';
  if (!cells.some(showsProof)) return `Checks: ${tallyText(checksOf(cells))}`;
  const checks = resultsOf(cells).flatMap(({ cell, check }) => (isLint(cell, check) ? [] : check));
  const counted = (outcome: string, noun: string) => {
    const { length } = checks.filter((check) => outcomeOf(check) === outcome);
    return length > 0 && plural(length, noun);
  };
  const working = cells.filter((cell) => standingOfCell(cell) === 'works').length;
  const subjects = cells.length > 1 && `${working} of ${plural(cells.length, 'subject')} fully proven`;
  return [proofText(cells), subjects, counted('error', 'error'), counted('warn', 'warning')].filter(Boolean).join('; ');
}

/** Other suites may start their agents out of a cell's sight, so there a missing version shows nothing. */
function ranNoAgent(cell: Cell): boolean {
  return (
    cell.frameworkVersion === null && (showsProof(cell) || cell.notes.some((note) => note.startsWith('No agent ran')))
  );
}
