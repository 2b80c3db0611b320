import type { Cell } from '../src/contract/report.ts';
import { resultsOf } from '../src/report/grid.ts';
import { literal } from '../src/report/markdown-pieces.ts';
import { plural } from '../src/util/text.ts';

/** What differs between the same subjects' cells in two versions of an agent, as Markdown. */
export function describeChanges(framework: string, before: Cell[], after: Cell[]) {
  const byName = (cells: Cell[]) =>
    new Map(resultsOf(cells).map(({ cell, check }) => [`${cell.subject}: ${check.part} ${check.id}`, check]));
  const [old, fresh] = [byName(before), byName(after)];
  const rows = [...new Set([...old.keys(), ...fresh.keys()])].flatMap((name) => {
    const [was, is] = [old.get(name), fresh.get(name)];
    if (was?.status === is?.status) return [];
    const texts = [name, was?.status ?? 'absent', is?.status ?? 'absent', is?.message ?? ''];
    return `| ${texts.map(literal).join(' | ')} |`;
  });
  const versionOf = (cells: Cell[]) =>
    literal(cells.find((cell) => cell.frameworkVersion)?.frameworkVersion ?? 'unknown');
  const untested = [...fresh.values()].filter(({ status }) => status === 'error').length;
  const lines = [
    `## ${framework}: ${versionOf(before)} (pinned) and ${versionOf(after)} (newest)`,
    '',
    `${plural(rows.length, 'verdict')} of ${fresh.size} changed.${untested > 0 ? ` ${untested} could not be tested.` : ''}`,
    ...(rows.length > 0 ? ['', '| Check | Pinned | Newest | Message |', '| --- | --- | --- | --- |', ...rows] : []),
  ];
  return { markdown: lines.join('\n'), changed: rows.length > 0 };
}
