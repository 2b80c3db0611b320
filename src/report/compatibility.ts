import { REPORT_SCHEMA } from '../contract/formats.ts';
import type { Report } from '../contract/report.ts';
import { groupBy } from '../util/lists.ts';
import { agentsOf } from './agents.ts';
import { plannedIn } from './grid.ts';
import { agentTable, legend, literal } from './markdown-pieces.ts';
import { showsProof } from './proof.ts';

/** Only a whole `run` shows where a subject works. A shard would leave out agents in which it is broken. */
export function showsCompatibility(report: Report): boolean {
  const planned = plannedIn(report);
  return !report.shard && planned.every(showsProof) && planned.some(({ framework }) => framework);
}

/** For an author's README: each subject's result in each agent, with the version that was run. */
export function renderCompatibility(report: Report): string | undefined {
  if (!showsCompatibility(report)) return undefined;
  const ended = new Map(groupBy(report.cells, ({ subject }) => subject).map((cells) => [cells[0].subject, cells]));
  const subjects = groupBy(plannedIn(report), ({ subject }) => subject).map(([{ subject }]) => {
    const notRun = report.notRun?.filter((cell) => cell.subject === subject) ?? [];
    return { subject, agents: agentsOf({ cells: ended.get(subject) ?? [], notRun }) };
  });
  const blocks = [
    `<!-- ${REPORT_SCHEMA} -->`,
    ...report.problems.map((problem) => `> The run was incomplete. ${literal(problem)}`),
    ...subjects.flatMap(({ subject, agents }) => [
      `### Where ${literal(subject)} works`,
      agents.length > 0 ? agentTable(agents) : 'It has no part that could be tested.',
    ]),
    legend(subjects.flatMap(({ agents }) => agents.map(({ standing }) => standing))),
    `Tested by crosslab ${literal(report.version)} on ${literal(report.startedAt.slice(0, 10))}, with a scripted model.`,
  ];
  return `${blocks.join('\n\n')}\n`;
}
