import type { Evidence, Report } from '../../contract/report.ts';
import { unique } from '../../util/lists.ts';
import { oneLine, printable, withoutLogCommands } from '../../util/printable.ts';
import { shortSpans } from '../excerpt.ts';
import {
  capped,
  evidenceFor,
  findingsOf,
  hasManySubjects,
  locationOf,
  notesOf,
  placesOf,
  type ReportFinding,
  titleOf,
} from '../findings.ts';
import { gridsOf } from '../grid.ts';
import { isRed } from '../outcome.ts';
import { verdictOf } from '../verdict.ts';
import { type Screen, type Style, styleOf } from './style.ts';
import { renderTable } from './table.ts';

const LIMITS = { withEvidence: 12, failures: 50, warnings: 15, skips: 8, notes: 12, evidence: 3, places: 4, reruns: 3 };

/** What is printed when a run ends. `page` is the path of the HTML report, if it was written. */
export function renderReport(report: Report, screen: Screen, page?: string): string {
  const style = styleOf(screen);
  const findings = findingsOf(report.cells);
  const withSubject = hasManySubjects(report.cells);
  const tell = (list: ReportFinding[], limit: number, noun: string) =>
    capped(
      list.map((finding, index) => renderFinding(finding, withSubject, index < LIMITS.withEvidence, style).join('\n')),
      limit,
      noun,
    ).map((text) => [text]);
  const bullets = (title: string, lines: string[]) =>
    lines.length > 0 ? [style.bold(title), ...lines.flatMap((line) => style.block('  - ', line))] : [];

  const failures = findings.filter(({ outcome }) => isRed(outcome));
  const warnings = findings.filter(({ outcome }) => outcome === 'warn' || outcome === 'expected');
  const skips = findings.filter(({ outcome }) => outcome === 'skip').map((skip) => skipLine(skip, withSubject, style));
  const { outcome, word, detail } = verdictOf(report);
  const sections = [
    ...gridsOf(report.cells).map((grid) => renderTable(grid, style)),
    ...tell(failures, LIMITS.failures, 'failure'),
    ...tell(warnings, LIMITS.warnings, 'warning'),
    bullets('Skipped', capped(skips, LIMITS.skips, 'reason')),
    bullets('Notes', capped(notesOf(report.cells), LIMITS.notes, 'note')),
    [
      ...report.problems.flatMap((problem) => style.block(`${style.badge('error')} `, printable(problem))),
      ...style.block('', `${style.bold(style.badge(outcome, word))}: ${detail}`),
      ...(page ? [`${style.dim('Report:')} ${oneLine(page)}`] : []),
    ],
  ];
  const text = sections.flatMap((lines) => (lines.length > 0 ? lines.join('\n') : [])).join('\n\n');
  return withoutLogCommands(`\n${text}\n`);
}

function renderFinding(finding: ReportFinding, withSubject: boolean, withEvidence: boolean, style: Style): string[] {
  const { check, outcome, results } = finding;
  const [place, ...places] = capped(placesOf(finding, withSubject), LIMITS.places, 'place');
  const title = `${titleOf(finding)}:`;
  const field = (label: string, text: string | undefined) =>
    text ? style.block('  ', `${style.dim(`${label}:`)} ${printable(text)}`, '    ') : [];
  const red = isRed(outcome);
  const reruns = unique(results.map(({ cell }) => cell.rerun)).slice(0, red ? LIMITS.reruns : 0);
  const source = results.length > 1 ? placesOf({ ...finding, results: [finding] }, withSubject)[0] : undefined;
  const evidence = red && withEvidence ? evidenceFor(finding).slice(0, LIMITS.evidence) : [];
  return [
    ...style.block(`${style.badge(outcome)} `, `${style.bold(style.paint(outcome, title))} ${place}`),
    ...places.flatMap((other) => style.block('  ', `also ${other}`, '    ')),
    ...style.block('  ', printable(check.message)),
    ...field('At', locationOf(check)),
    ...field('Mode', check.mode),
    ...field('Evidence from', evidence.length > 0 ? source : undefined),
    ...evidence.flatMap((item) => renderEvidence(item, style)),
    ...field('Expected', check.expected),
    ...field('Hint', check.hint),
    // Never wrapped, so that it can be pasted.
    ...reruns.map((rerun) => `  ${style.dim('Rerun:')} ${style.cyan(printable(rerun).replaceAll('\n', '\\n'))}`),
  ];
}

function renderEvidence(evidence: Evidence, style: Style): string[] {
  const [before, marked, after] = shortSpans(evidence);
  const text = before + marked.replace(/.+/g, (line) => style.inverse(line)) + after;
  const bar = `  ${style.dim('│')} `;
  return [...style.block('  ', style.dim(`${oneLine(evidence.label)}:`)), ...style.block(bar, text, bar)];
}

function skipLine(finding: ReportFinding, withSubject: boolean, style: Style): string {
  const [place, ...others] = placesOf(finding, withSubject, 2);
  const where = `(${place}${others.length > 0 ? ', and elsewhere' : ''})`;
  return `${oneLine(finding.check.id)}: ${oneLine(finding.check.message)} ${style.dim(where)}`;
}
