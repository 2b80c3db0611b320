import type { Case } from '../contract/case.ts';
import { LabError } from '../contract/errors.ts';
import type { PlannedCell } from '../contract/report.ts';
import { digest } from '../util/text.ts';

export interface Shard {
  /** From 1. */
  index: number;
  total: number;
}

export function planOf(cases: Case[]): { id: string; cells: PlannedCell[] } {
  if (cases.length === 0) throw new LabError('Nothing is selected, so nothing was tested.', 'Check the arguments.');
  const seen = new Set<string>();
  for (const { id } of cases) {
    if (seen.has(id)) throw new LabError(`"${id}" is selected twice.`, 'Name each subject and framework once.');
    seen.add(id);
  }
  return {
    id: digest(...cases.map(({ id, fingerprint = '' }) => `${id}\n${fingerprint}`).sort()),
    cells: cases.map(({ id, suite, subject, framework }) => ({ id, suite, subject, framework })),
  };
}

/** Deals cells out framework by framework, so that every shard gets its share of the slow agents. */
export function shardOf(cases: Case[], shard: Shard | undefined): Case[] {
  if (!shard) return cases;
  const keys = cases.map(({ framework, id }) => `${framework}\n${id}`);
  const mine = new Set(keys.toSorted().filter((_, position) => position % shard.total === shard.index - 1));
  return cases.filter((_, position) => mine.has(keys[position] ?? ''));
}
