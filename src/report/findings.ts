import type { Cell, Evidence } from '../contract/report.ts';
import { ABOUT_SETTINGS } from '../runner/proof.ts';
import { type Group, groupBy, unique } from '../util/lists.ts';
import { oneLine } from '../util/printable.ts';
import { listOf, plural } from '../util/text.ts';
import { type Result, resultsOf } from './grid.ts';
import { type CheckOutcome, cellName, isNotReached, outcomeOf } from './outcome.ts';
import { isAboutFiles, isLint, isSetAside, showsProof, untestedEverywhere } from './proof.ts';
import { sameness, spokenCheck, withoutName } from './sameness.ts';

const NAMED_FRAMEWORKS = 40;

/** In the order in which they are told. */
const KINDS = ['error', 'fail', 'expected', 'warn', 'lint', 'skip', 'set-aside', 'pass'] as const;
export type FindingKind = (typeof KINDS)[number];

/** One thing to tell, however many parts and frameworks it happened to. `check` is the first one's, worded for all. */
export interface ReportFinding extends Result {
  outcome: CheckOutcome;
  kind: FindingKind;
  results: Group<Result>;
}

/** Everything but passes and the rungs above a failure, worst first. A lint finding is taken from one cell only. */
export function findingsOf(cells: Cell[]): ReportFinding[] {
  const seen = new Set<string>();
  const isRepeat = ({ cell, check }: Result) =>
    isAboutFiles(cell, check) && seen.size === seen.add(JSON.stringify([cell.subject, check])).size;
  const told = resultsOf(cells).filter((it) => it.check.status !== 'pass' && !isNotReached(it.check) && !isRepeat(it));
  const isUntested = untestedEverywhere(cells);
  return groupBy(
    told.filter(({ cell, check }) => !isSetAside(check) || isUntested(cell, check)),
    sameness,
  )
    .map(findingOf)
    .sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind));
}

export function findingOf(results: Group<Result>): ReportFinding {
  const { cell, check } = results[0];
  const outcome = outcomeOf(check);
  const kind = isLint(cell, check) ? 'lint' : isSetAside(check) ? 'set-aside' : outcome;
  return { cell, check: spokenCheck(results), outcome, kind, results };
}

/** The framework that a result is about. */
export function frameworkOf({ cell, check }: Result): string | null {
  return isAboutFiles(cell, check) ? null : cell.framework;
}

/** Where results happened: a phrase for each set of parts that share their frameworks. */
export function placesOf(results: Result[], withSubject: boolean, limit?: number): string[] {
  const nameOf = ({ cell, check }: Result) => partName(cell.subject, check.part, withSubject);
  const parts = groupBy(results, nameOf).map((group) => ({
    name: nameOf(group[0]),
    frameworks: unique(group.flatMap((result) => frameworkOf(result) ?? [])),
  }));
  return groupBy(parts, ({ frameworks }) => frameworks.join()).map((group) => {
    const names = group.map(({ name }) => name);
    const { frameworks } = group[0];
    return oneLine(listOf(names, limit) + (frameworks.length > 0 ? ` in ${listOf(frameworks, limit)}` : ''));
  });
}

export function placeOf(result: Result, withSubject: boolean): string {
  return placesOf([result], withSubject).join();
}

export function partName(subject: string, part: string, withSubject: boolean): string {
  if (part === 'cell') return subject;
  return withSubject && subject && !part.endsWith(`:${subject}`) ? `${part} (${subject})` : part;
}

/** Every file that a finding is in. */
export function locationsOf({ results }: ReportFinding): string[] {
  return unique(results.flatMap(({ check }) => locationOf(check) ?? []));
}

/** A command for each cell that a finding is in. */
export function rerunsOf({ results }: ReportFinding): string[] {
  return unique(results.map(({ cell }) => cell.rerun));
}

export function hasManySubjects(cells: Cell[]): boolean {
  return cells.some(({ subject }) => subject !== cells[0]?.subject);
}

/** A check's evidence. One with none, such as a timeout, borrows what its cell wrote to stderr. */
export function evidenceFor({ cell, check }: Result): Evidence[] {
  return check.evidence.length > 0
    ? check.evidence
    : cell.evidence.filter(({ kind, wrapped }) => kind === 'stderr' || wrapped);
}

export function locationOf({ location }: Result['check']): string | undefined {
  return location && (location.line ? `${location.file}:${location.line}` : location.file);
}

export function notesOfCell({ notes, sandbox, hosts, reused }: Cell): string[] {
  const open = sandbox.kind !== 'none' && !sandbox.networkBlocked;
  const where = sandbox.kind === 'host' ? 'Ran on the host, outside any sandbox: the' : 'The';
  return unique([
    ...notes,
    ...(reused ? ['Not run again: nothing that it depends on has changed, so its last result stands.'] : []),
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

export const TO_EXPLAIN = '`crosslab explain SUBJECT` finds each cause by experiment, and proves a patch.';

export function canExplain(findings: ReportFinding[]): boolean {
  return findings.some(
    ({ cell, check, outcome }) => outcome === 'fail' && showsProof(cell) && !ABOUT_SETTINGS.includes(check.id),
  );
}
