import type { Cell, Evidence } from '../contract/report.ts';
import { type Group, groupBy, unique } from '../util/lists.ts';
import { oneLine } from '../util/printable.ts';
import { listOf, plural } from '../util/text.ts';
import { type Result, resultsOf } from './grid.ts';
import { type CheckOutcome, cellName, isNotReached, outcomeOf, rank, WORDS } from './outcome.ts';
import { sameness, spokenCheck, withoutName } from './sameness.ts';

const NAMED_FRAMEWORKS = 40;

/** One thing to tell, however many parts and frameworks it happened to. The first result speaks for all. */
export interface ReportFinding extends Result {
  outcome: CheckOutcome;
  results: Group<Result>;
}

/** Everything but passes and the rungs above a failure, worst first. */
export function findingsOf(cells: Cell[]): ReportFinding[] {
  const told = resultsOf(cells).filter(({ check }) => check.status !== 'pass' && !isNotReached(check));
  return groupBy(told, sameness)
    .map((results) => ({
      cell: results[0].cell,
      check: spokenCheck(results),
      outcome: outcomeOf(results[0].check),
      results,
    }))
    .sort((a, b) => rank(a.outcome) - rank(b.outcome));
}

/** Where a finding happened: a phrase for each set of parts that share their frameworks. */
export function placesOf({ results }: ReportFinding, withSubject: boolean, limit?: number): string[] {
  const nameOf = ({ cell, check }: Result) => partName(cell.subject, check.part, withSubject);
  const parts = groupBy(results, nameOf).map((group) => ({
    name: nameOf(group[0]),
    frameworks: unique(group.flatMap(({ cell }) => cell.framework ?? [])),
  }));
  return groupBy(parts, ({ frameworks }) => frameworks.join()).map((group) => {
    const names = group.map(({ name }) => name);
    const { frameworks } = group[0];
    return oneLine(listOf(names, limit) + (frameworks.length > 0 ? ` in ${listOf(frameworks, limit)}` : ''));
  });
}

export function partName(subject: string, part: string, withSubject: boolean): string {
  if (part === 'cell') return subject;
  return withSubject && subject && !part.endsWith(`:${subject}`) ? `${part} (${subject})` : part;
}

/** Such as `advertised failed`. */
export function titleOf({ check, outcome }: ReportFinding): string {
  return outcome === 'error' && check.part === 'cell' ? 'Could not test' : oneLine(`${check.id} ${WORDS[outcome]}`);
}

export function hasManySubjects(cells: Cell[]): boolean {
  return cells.some(({ subject }) => subject !== cells[0]?.subject);
}

/** A check's evidence. One with none, such as a timeout, borrows what its cell wrote to stderr. */
export function evidenceFor({ cell, check }: Result): Evidence[] {
  return check.evidence.length > 0 ? check.evidence : cell.evidence.filter(({ kind }) => kind === 'stderr');
}

export function locationOf({ location }: Result['check']): string | undefined {
  return location && (location.line ? `${location.file}:${location.line}` : location.file);
}

export function notesOfCell({ notes, sandbox, hosts }: Cell): string[] {
  const open = sandbox.kind !== 'none' && !sandbox.networkBlocked;
  const where = sandbox.kind === 'host' ? 'Ran on the host, outside any sandbox: the' : 'The';
  return unique([
    ...notes,
    ...(open ? [`${where} network was not blocked.`] : []),
    ...(hosts?.length ? [`Tried to reach ${listOf(hosts)}.`] : []),
  ]);
}

/** What a reader must know to weigh the verdicts, each said once, with the cells that it is true of. */
export function notesOf(cells: Cell[]): string[] {
  const noted = cells.flatMap((cell) => notesOfCell(cell).map((note) => ({ cell, note })));
  const perFramework = new Map(groupBy(cells, ({ framework }) => `${framework}`).map((of) => [of[0].framework, of]));
  return groupBy(noted, ({ cell, note }) => withoutName(note, cell.framework)).map((group) => {
    const [first] = group;
    const isSame = group.every(({ note }) => note === first.note);
    const note = isSame ? first.note : withoutName(first.note, first.cell.framework);
    if (isSame && group.length === cells.length) return oneLine(note);
    const names = groupBy(group, ({ cell }) => `${cell.framework}`).flatMap((of) => {
      const { framework } = of[0].cell;
      const everywhere = framework && of.length === perFramework.get(framework)?.length;
      return everywhere ? [framework] : of.map(({ cell }) => cellName(cell));
    });
    return oneLine(
      `${listOf(unique(names), names.every((name) => perFramework.has(name)) ? NAMED_FRAMEWORKS : undefined)}: ${note}`,
    );
  });
}

/** The first `limit` lines, and a line that counts the rest. */
export function capped(lines: string[], limit: number, noun: string): string[] {
  if (lines.length <= limit) return lines;
  return [...lines.slice(0, limit), `… and ${plural(lines.length - limit, `more ${noun}`)} in the HTML report`];
}
