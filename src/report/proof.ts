/** How reports show the proof of parts. A green tick is for what was seen to work, and nothing else. */
import type { Cell, Check, PartProof, Proof } from '../contract/report.ts';
import { proofsOf } from '../runner/proof.ts';
import { grouped, plural } from '../util/text.ts';
import { isRemarkable, type Mark, worst } from './outcome.ts';

/** In the order of the closing line: the words for one part, and for several. */
const COUNTED: [Proof, string, string][] = [
  ['loads', 'only loads', 'only load'],
  ['files-only', 'checked as files only', 'checked as files only'],
  ['untested', 'untested', 'untested'],
  ['unsupported', 'unsupported', 'unsupported'],
  ['broken', 'broken', 'broken'],
];
/** Weakest first. */
const SHORT_OF_WORKING = ['untested', 'files-only', 'loads'] as const;

const known = new WeakMap<Cell, Map<string, PartProof>>();

/** The other suites test a server, an installer or an author's own claims, and a pass there says no more than that. */
export function showsProof({ suite }: Pick<Cell, 'suite'>): boolean {
  return suite === 'lifecycle';
}

/** `run` records a subject's lint findings in each of its cells, though they say nothing of any agent. */
export function isLint(cell: Cell, { id, status }: Check): boolean {
  return showsProof(cell) && id === 'lint' && status === 'warn';
}

/** A file of the repository that no framework of the run got. Each cell lists it, and it is no part of any. */
export function isSetAside({ cause }: Check): boolean {
  return cause === 'set-aside';
}

/** What `run` records in each cell, though it is about the repository. Reports tell it once. */
export function isAboutFiles(cell: Cell, check: Check): boolean {
  return isLint(cell, check) || isSetAside(check);
}

/** Whether a cell's check tells of a file that no cell of its subject tested. An installer may have taken it in another. */
export function untestedEverywhere(cells: Cell[]): (cell: Cell, check: Check) => boolean {
  const counts = new Map<string, number>();
  const count = (key: string) => counts.set(key, (counts.get(key) ?? 0) + 1);
  for (const { subject, checks } of cells) {
    const files = checks.filter(isSetAside);
    if (!checks.some(({ part, status }) => part === 'cell' && status === 'error') || files.length > 0) count(subject);
    for (const { part } of files) count(`${subject}\0${part}`);
  }
  return ({ subject }, check) => isSetAside(check) && counts.get(`${subject}\0${check.part}`) === counts.get(subject);
}

export function filesSetAside(cells: Cell[]): number {
  const isUntested = untestedEverywhere(cells);
  const files = cells.flatMap((cell) =>
    cell.checks.flatMap((it) => (isUntested(cell, it) ? cell.subject + it.part : [])),
  );
  return new Set(files).size;
}

/** By part. Empty for a cell that shows no proof. */
export function proofsIn(cell: Cell): Map<string, PartProof> {
  const own = () => proofsOf({ ...cell, checks: cell.checks.filter((check) => !isSetAside(check)) });
  const proofs = known.get(cell) ?? new Map(showsProof(cell) ? own().map((it) => [it.part, it]) : []);
  known.set(cell, proofs);
  return proofs;
}

const allProofs = (cells: Cell[]) => cells.flatMap((cell) => [...proofsIn(cell).values()].map(({ proof }) => proof));

/** `31 of 40 parts work, 6 only load, 3 untested`. A part counts once in each framework. Empty if there is none. */
export function proofText(cells: Cell[]): string {
  const proofs = allProofs(cells);
  if (proofs.length === 0) return '';
  const count = (wanted: Proof) => proofs.filter((proof) => proof === wanted).length;
  const others = COUNTED.flatMap(([proof, one, several]) =>
    count(proof) > 0 ? `${grouped(count(proof))} ${count(proof) === 1 ? one : several}` : [],
  );
  const verb = proofs.length === 1 ? 'works' : 'work';
  return [`${grouped(count('works'))} of ${plural(proofs.length, 'part')} ${verb}`, ...others].join(', ');
}

/** The mark of cells in which nothing went wrong: a tick only if every part that could work does. */
export function weakestProof(cells: Cell[]): Mark {
  const proofs = new Set(allProofs(cells));
  if (proofs.size === 1 && proofs.has('unsupported')) return 'unsupported';
  return SHORT_OF_WORKING.find((proof) => proofs.has(proof)) ?? (proofs.has('broken') ? 'expected' : 'pass');
}

export function markOfCell(cell: Cell): Mark {
  const outcome = worst(cell.checks);
  return isRemarkable(outcome) || !showsProof(cell) ? outcome : weakestProof([cell]);
}
