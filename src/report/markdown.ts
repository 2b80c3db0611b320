import { REPORT_SCHEMA } from '../contract/formats.ts';
import type { Report } from '../contract/report.ts';
import { oneLine, printable } from '../util/printable.ts';
import { clip } from '../util/text.ts';
import { shortSpans } from './excerpt.ts';
import {
  capped,
  evidenceFor,
  findingsOf,
  hasManySubjects,
  locationOf,
  notesOf,
  partName,
  placesOf,
  type ReportFinding,
  titleOf,
} from './findings.ts';
import { foldRows, type Grid, gridsOf, type Slot } from './grid.ts';
import { type CheckOutcome, isRed, type Mark } from './outcome.ts';
import { verdictOf } from './verdict.ts';

/** These keep the file well under the 1 MiB that GitHub takes for a job summary. */
const LIMITS = { failures: 20, lines: 30, rows: 100, places: 4, evidence: 2, characters: 600 };
const SIGNS: Record<Mark, string> = {
  error: '❓',
  fail: '❌',
  warn: '⚠️',
  expected: '☑️',
  pass: '✅',
  skip: '➖',
  loads: '🔵',
  'files-only': '📄',
  unsupported: '➖',
  untested: '🔸',
};

export function renderMarkdown(report: Report): string {
  const { outcome, word, detail } = verdictOf(report);
  const findings = findingsOf(report.cells);
  const withSubject = hasManySubjects(report.cells);
  const failures = findings.filter(({ outcome }) => isRed(outcome)).map((finding) => failure(finding, withSubject));
  const briefly = (...outcomes: CheckOutcome[]) =>
    findings.filter(({ outcome }) => outcomes.includes(outcome)).map((finding) => brief(finding, withSubject));
  const blocks = [
    `<!-- ${REPORT_SCHEMA} -->`,
    `## ${SIGNS[outcome]} crosslab: ${word}`,
    detail,
    ...report.problems.map((problem) => `> ${literal(problem)}`),
    ...capped(failures, LIMITS.failures, 'failure'),
    ...gridsOf(report.cells).map((grid) => table(grid, withSubject)),
    ...list('Warnings', briefly('warn', 'expected')),
    ...list('Skipped', briefly('skip')),
    ...list('Notes', notesOf(report.cells).map(literal)),
  ];
  return `${blocks.join('\n\n')}\n`;
}

/** Users' text on one line, in which nothing becomes markup, a link, a mention or an emoji. */
export function literal(text: string): string {
  return oneLine(clip(text, LIMITS.characters))
    .replace(/[\\`*_[\]<>&|~#$]|^[-+=]|(?<=^\d+)[.)]|(?<=www)\.|:(?=\/\/|[\w+-]+:)/gi, '\\$&')
    .replace(/[@#](?=\w)/g, '$&&#8288;');
}

function fenced(text: string, language = 'text'): string {
  const longest = Math.max(2, ...(text.match(/`+/g) ?? []).map(({ length }) => length));
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}

function failure(finding: ReportFinding, withSubject: boolean): string {
  const { cell, check, outcome } = finding;
  const [place = '', ...places] = capped(placesOf(finding, withSubject), LIMITS.places, 'place');
  const location = locationOf(check);
  const evidence = evidenceFor(finding).slice(0, LIMITS.evidence);
  const paragraphs = [
    `### ${SIGNS[outcome]} ${literal(`${titleOf(finding)}: ${place}`)}`,
    ...places.map((other) => `Also ${literal(other)}`),
    literal(check.message),
    location && `**At:** ${literal(location)}`,
    ...evidence.map((item) => `${literal(item.label)}:\n\n${fenced(shortSpans(item).join(''))}`),
    check.hint && `**Hint:** ${literal(check.hint)}`,
    fenced(printable(clip(cell.rerun)), 'sh'),
  ];
  return paragraphs.filter(Boolean).join('\n\n');
}

function brief(finding: ReportFinding, withSubject: boolean): string {
  const { message, expected, hint } = finding.check;
  const places = placesOf(finding, withSubject, 3).slice(0, LIMITS.places).join('; ');
  return literal(`${titleOf(finding)} (${places}): ${message} ${expected ? `Expected: ${expected}` : (hint ?? '')}`);
}

function table({ columns, rows }: Grid, withSubject: boolean): string {
  const line = (texts: string[]) => `| ${texts.join(' | ')} |`;
  const body = foldRows(rows).map(({ subject, part, slots }) =>
    line([literal(partName(subject, part, withSubject)), ...slots.map((slot) => (slot ? slotText(slot) : ''))]),
  );
  const header = ['Part', ...columns.map((column) => literal(column ?? 'Result'))];
  return [line(header), line(header.map(() => '---')), ...capped(body, LIMITS.rows, 'row')].join('\n');
}

function slotText({ outcome, label, warning }: Slot): string {
  return `${SIGNS[outcome]} ${literal(label)}${warning ? ` ${SIGNS.warn} ${literal(warning)}` : ''}`;
}

function list(title: string, items: string[]): string[] {
  const bullets = capped(items, LIMITS.lines, 'line').map((item) => `- ${item}`);
  return items.length > 0 ? [`### ${title}`, bullets.join('\n')] : [];
}
