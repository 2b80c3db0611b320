/** Which old cell each new one is held against. */

import type { PlannedCell } from '../../contract/report.ts';
import { splitVersion } from '../../util/framework-spec.ts';
import { groupBy, unique } from '../../util/lists.ts';
import { showsProof } from '../proof.ts';

type Versioned = PlannedCell & { frameworkVersion?: string | null };

/** `codex`, for `codex@latest` too. A folder goes by its own name, wherever it was named from. */
export function agentOf({ framework }: Pick<PlannedCell, 'framework'>): string {
  return splitVersion(framework ?? '').name.replace(/^.*[/\\]/s, './');
}

/** What stays the same between the cells of one case in two versions of an agent. */
export function caseOf(cell: PlannedCell): string {
  const { suite, id, framework } = cell;
  const at = framework ? id.lastIndexOf(framework) : -1;
  const rest = framework && at >= 0 ? [id.slice(0, at), id.slice(at + framework.length)] : [id];
  return JSON.stringify([suite, agentOf(cell), ...rest]);
}

/** The name of the one subject of a `run`, if it has only one. */
export function soleSubject(cells: PlannedCell[]): string | undefined {
  const subjects = unique(cells.map(({ subject }) => subject));
  return subjects.length === 1 && cells.every(showsProof) ? subjects[0] : undefined;
}

/** Finds a cell's partner among `old`. Several new cells may have the same. */
export function partnerFinder<Old extends Versioned>(old: Old[], keyOf: (cell: PlannedCell) => string) {
  const groups = new Map(groupBy(old, keyOf).map((group) => [keyOf(group[0]), group]));
  return (cell: Versioned): Old | undefined => {
    const group: Old[] = groups.get(keyOf(cell)) ?? [];
    return (
      group.find(({ framework }) => framework === cell.framework) ??
      group.find(({ frameworkVersion }) => frameworkVersion && frameworkVersion === cell.frameworkVersion) ??
      group.find(({ framework }) => !framework?.includes('@')) ??
      group.toSorted(byVersion).at(-1)
    );
  };
}

function byVersion(a: Versioned, b: Versioned): number {
  return (a.frameworkVersion ?? '').localeCompare(b.frameworkVersion ?? '', 'en', { numeric: true });
}
