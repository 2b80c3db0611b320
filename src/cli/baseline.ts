/** The baseline of `run --baseline`. It is read before the run empties its own folder. */

import { findFramework } from '../agents/registry.ts';
import { resolveSubject } from '../capability/fixtures.ts';
import { LabError } from '../contract/errors.ts';
import type { Baseline } from '../contract/events.ts';
import type { Cell, PlannedCell } from '../contract/report.ts';
import { buildReport } from '../report/build.ts';
import { plannedOnly } from '../report/compare/baseline.ts';
import { agentOf } from '../report/compare/pairs.ts';
import { isSameFolder, readBaseline } from '../report/compare-folders.ts';
import { showsProof } from '../report/proof.ts';
import { eventsIn, folderOf, readEventLog } from '../report/read-report.ts';
import { expandAll } from '../util/framework-folders.ts';
import { groupBy } from '../util/lists.ts';

interface Selection {
  framework?: string[];
  plugin?: string;
}

export async function loadBaseline(path: string, out: string): Promise<Baseline> {
  const dir = folderOf(path);
  const baseline = (isSameFolder(dir, out) && (await unmetBaseline(dir))) || (await readBaseline(dir));
  if (![...baseline.cells, ...baseline.notRun].some(showsProof))
    throw new LabError(`${dir}: not a report of \`crosslab run\``, 'Give --baseline the folder of an earlier run.');
  return { ...baseline, acceptsExpected: true };
}

/** A run that replaced its own baseline and did not pass hands that baseline on. Running again must not turn it green. */
async function unmetBaseline(dir: string): Promise<Baseline | undefined> {
  const log = await readEventLog(dir);
  const baseline = log?.start.baseline;
  if (!log || !baseline || !isSameFolder(baseline.name, dir)) return undefined;
  return buildReport(eventsIn(log)).exitCode === 0 ? undefined : baseline;
}

/** Marks the old cells that the command line leaves out. What has vanished in any other way is gone. */
export async function narrowed(
  baseline: Baseline,
  plan: PlannedCell[],
  paths: string[],
  flags: Selection,
): Promise<Baseline> {
  const asked = await Promise.all(expandAll(flags.framework ?? []).map((spec) => findFramework(spec)));
  const subjects = new Set(plan.map(({ subject }) => subject));
  const named = paths.map(resolveSubject);
  const byPath = groupBy(baseline.cells, pathOf);
  // One that shares a subject with this run, or is all that the baseline has, is another checkout of the same.
  const otherPaths = byPath.filter((cells) => {
    const path = located(pathOf(cells[0]));
    const isAskedFor = !path || named.some((it) => isSameFolder(it, path));
    return byPath.length > 1 && !isAskedFor && !cells.some(({ subject }) => subjects.has(subject));
  });
  const ofOtherPaths = new Set(otherPaths.flat());
  const isLeftOut = (cell: Cell) =>
    ofOtherPaths.has(cell) ||
    (flags.plugin !== undefined && !subjects.has(cell.subject)) ||
    (asked.length > 0 &&
      cell.framework !== null &&
      !asked.some(({ spec }) => agentOf({ framework: spec }) === agentOf(cell)));
  return { ...baseline, leftOut: baseline.cells.filter(isLeftOut).map(plannedOnly) };
}

/** The subject as the user named it, from the command that reruns the cell. */
function pathOf({ rerun }: Cell): string {
  const [, word = ''] = /^crosslab run (?!--)((?:'[^']*'|\\'|[^\s'\\])+)/.exec(rerun) ?? [];
  return word.replace(/'([^']*)'|\\(')/g, '$1$2');
}

function located(subject: string): string | undefined {
  try {
    return resolveSubject(subject);
  } catch {
    return undefined;
  }
}
