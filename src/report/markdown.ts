import { REPORT_SCHEMA } from '../contract/formats.ts';
import type { Report } from '../contract/report.ts';
import { printable } from '../util/printable.ts';
import { clip, listOf } from '../util/text.ts';
import { agentsOf } from './agents.ts';
import { comparisonBlocks } from './compare/markdown.ts';
import { captionOf, shortSpans } from './excerpt.ts';
import {
  canExplain,
  capped,
  evidenceFor,
  type FindingKind,
  findingsOf,
  hasManySubjects,
  locationsOf,
  notesOf,
  partName,
  placeOf,
  placesOf,
  type ReportFinding,
  rerunsOf,
  TO_EXPLAIN,
} from './findings.ts';
import { foldRows, type Grid, gapIn, gridsOf, plannedIn, type Row, type Slot, standingsIn } from './grid.ts';
import { checkNameOf, titleOf } from './heading.ts';
import { agentTable, fenced, legend, literal, SIGNS, standingText, table } from './markdown-pieces.ts';
import { isRed } from './outcome.ts';
import { shardNote, verdictOf } from './verdict.ts';

/** These keep the file well under the 1 MiB that GitHub takes for a job summary. */
const LIMITS = { failures: 20, lines: 30, rows: 100, places: 4, evidence: 2, reruns: 7 };

export function renderMarkdown(report: Report): string {
  const { outcome, word, detail } = verdictOf(report);
  const agents = agentsOf(report);
  const grids = gridsOf(report.cells, plannedIn(report));
  const findings = findingsOf(report.cells);
  const withSubject = hasManySubjects(report.cells);
  const failures = findings.filter(({ outcome }) => isRed(outcome)).map((finding) => failure(finding, withSubject));
  const briefly = (wanted: FindingKind) =>
    findings.filter(({ kind }) => kind === wanted).map((finding) => brief(finding, withSubject));
  const blocks = [
    `<!-- ${REPORT_SCHEMA} -->`,
    `## ${SIGNS[outcome]} crosslab: ${word}`,
    detail,
    shardNote(report),
    ...report.problems.map((problem) => `> ${literal(problem)}`),
    ...(report.comparison ? [...comparisonBlocks(report.comparison), '### As it is now'] : []),
    agents.length > 0 && agentTable(agents),
    ...grids.map((grid) => gridTable(grid, withSubject)),
    legend([...agents.map(({ standing }) => standing), ...standingsIn(grids)]),
    ...capped(failures, LIMITS.failures, 'failure'),
    canExplain(findings) && TO_EXPLAIN,
    ...list('Expected failures', briefly('expected')),
    ...list('Warnings', briefly('warn')),
    ...list('Lint findings', briefly('lint')),
    ...list('Skipped', briefly('skip')),
    ...list('Files for agents that were not tested', briefly('set-aside')),
    ...list('Notes', notesOf(report.cells).map(literal)),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

function failure(finding: ReportFinding, withSubject: boolean): string {
  const { check, outcome, results } = finding;
  const { heading, rest } = titleOf(finding);
  const field = (label: string, text: string | undefined) => (text ? `- **${label}:** ${literal(text)}` : []);
  const evidence = evidenceFor(finding).slice(0, LIMITS.evidence);
  const fields = [
    field('Where', capped(placesOf(results, withSubject), LIMITS.places, 'place').join('; ')),
    field('At', listOf(locationsOf(finding), LIMITS.places)),
    field('Check', checkNameOf(finding)),
    field('Evidence from', evidence.length > 0 && results.length > 1 ? placeOf(finding, withSubject) : undefined),
  ];
  const reruns = rerunsOf(finding).map((rerun) => printable(clip(rerun)));
  const paragraphs = [
    `### ${SIGNS[outcome]} ${literal(heading)}`,
    literal(rest),
    fields.flat().join('\n'),
    ...evidence.map((item) => `${literal(captionOf(item))}:\n\n${fenced(shortSpans(item).join(''))}`),
    check.hint && `**Hint:** ${literal(check.hint)}`,
    ...capped(
      reruns.map((rerun) => fenced(rerun, 'sh')),
      LIMITS.reruns,
      'command',
    ),
  ];
  return paragraphs.filter(Boolean).join('\n\n');
}

function brief(finding: ReportFinding, withSubject: boolean): string {
  const { message, expected, hint } = finding.check;
  const places = capped(placesOf(finding.results, withSubject, 3), LIMITS.places, 'place').join('; ');
  return literal(`${places}: ${message} ${expected ? `Expected: ${expected}` : (hint ?? '')}`);
}

function gridTable({ columns, rows }: Grid, withSubject: boolean): string {
  const body = foldRows(rows).map((row) => [
    literal(partName(row.subject, row.part, withSubject)),
    ...row.slots.map((slot) => slotText(slot, row)),
  ]);
  return table(['Part', ...columns.map((column) => literal(column ?? 'Result'))], body, LIMITS.rows);
}

function slotText(slot: Slot | undefined, row: Row): string {
  const standing = slot?.standing ?? gapIn(row);
  return standing ? standingText(standing) + (slot?.warned ? ` ${standingText('warned')}` : '') : '';
}

function list(title: string, items: string[]): string[] {
  const bullets = capped(items, LIMITS.lines, 'line').map((item) => `- ${item}`);
  return items.length > 0 ? [`### ${title}`, bullets.join('\n')] : [];
}
