import type { Check, Evidence, Report } from '../../contract/report.ts';
import { type Group, groupBy } from '../../util/lists.ts';
import { oneLine, printable, withoutLogCommands } from '../../util/printable.ts';
import { listOf } from '../../util/text.ts';
import { type AgentResult, agentsOf } from '../agents.ts';
import { captionOf, shortSpans } from '../excerpt.ts';
import {
  canExplain,
  capped,
  evidenceFor,
  findingsOf,
  hasManySubjects,
  locationsOf,
  notesOf,
  placeOf,
  placesOf,
  type ReportFinding,
  rerunsOf,
  TO_EXPLAIN,
} from '../findings.ts';
import { gridsOf, plannedIn, standingsIn } from '../grid.ts';
import { checkNameOf, titleOf } from '../heading.ts';
import { isRed } from '../outcome.ts';
import { explained, STANDINGS, type Standing } from '../standing.ts';
import { shardNote, verdictOf } from '../verdict.ts';
import { comparisonSections } from './changes.ts';
import { fit, pad, type Screen, type Style, styleOf, widest } from './style.ts';
import { renderTable } from './table.ts';

const LIMITS = {
  withEvidence: 12,
  failures: 50,
  warnings: 15,
  skips: 8,
  untested: 20,
  files: 8,
  notes: 12,
  evidence: 3,
  places: 4,
  reruns: 7,
};
const SELF_EVIDENT: Standing[] = ['works', 'passed', 'broken', 'failed', 'warned', 'skipped', 'error'];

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
  const skips = findings.filter(({ kind }) => kind === 'skip').map((skip) => skipLine(skip, withSubject, style));
  const setAside = findings.flatMap(({ kind, results }) =>
    kind === 'set-aside' ? results.map(({ check }) => check) : [],
  );
  const untested = groupBy(setAside, ({ message }) => message).map((checks) => untestedLine(checks, style));
  const agents = agentsOf(report);
  const grids = gridsOf(report.cells, plannedIn(report));
  const sections = [
    agentLines(agents, style),
    ...grids.map((grid) => renderTable(grid, style)),
    agents.length > 0 ? legend([...agents.map(({ standing }) => standing), ...standingsIn(grids)], style) : [],
    ...tell(failures, LIMITS.failures, 'failure'),
    canExplain(findings) ? style.block('', style.dim(TO_EXPLAIN)) : [],
    ...tell(warnings, LIMITS.warnings, 'warning'),
    bullets('Skipped', capped(skips, LIMITS.skips, 'reason')),
    bullets('Files for agents that were not tested', capped(untested, LIMITS.untested, 'line')),
    bullets('Notes', capped(notesOf(report.cells), LIMITS.notes, 'note')),
  ];
  return joined([...sections, ...closing(report, style, page)]);
}

/** What `compare` prints. */
export function renderChanges(report: Report, screen: Screen, page?: string): string {
  const style = styleOf(screen);
  const shard = shardNote(report);
  return joined([shard ? style.block('', shard) : [], ...closing(report, style, page)]);
}

function closing(report: Report, style: Style, page: string | undefined): string[][] {
  const { outcome, word, detail } = verdictOf(report);
  return [
    ...(report.comparison ? comparisonSections(report.comparison, style) : []),
    [
      ...report.problems.flatMap((problem) => style.block(`${style.badge('error')} `, printable(problem))),
      ...style.block('', `${style.bold(style.badge(outcome, word))}: ${detail}`),
      ...(page ? [`${style.dim('Report:')} ${oneLine(page)}`] : []),
    ],
  ];
}

function joined(sections: string[][]): string {
  const text = sections.flatMap((lines) => (lines.length > 0 ? lines.join('\n') : [])).join('\n\n');
  return withoutLogCommands(`\n${text}\n`);
}

function agentLines(agents: AgentResult[], style: Style): string[] {
  const names = agents.map(({ framework, version }) =>
    fit(oneLine(`${framework} ${version}`), Math.floor(style.width / 3)),
  );
  const badges = agents.map(({ standing }) => style.badge(STANDINGS[standing].mark, STANDINGS[standing].word));
  const [nameWidth, badgeWidth] = [widest(names), widest(badges)];
  return agents.flatMap(({ detail }, index) => {
    const lead = `${style.bold(pad(names[index] ?? '', nameWidth))}  `;
    return style.block(lead, `${pad(badges[index] ?? '', badgeWidth)}  ${detail}`);
  });
}

function legend(standings: Standing[], style: Style): string[] {
  return explained(standings.filter((standing) => !SELF_EVIDENT.includes(standing))).flatMap((standing) => {
    const { mark, word, meaning } = STANDINGS[standing];
    return style.block('', `${style.badge(mark, word)}${style.dim(`: ${meaning}`)}`, '  ');
  });
}

function renderFinding(finding: ReportFinding, withSubject: boolean, withEvidence: boolean, style: Style): string[] {
  const { check, outcome, results } = finding;
  const [place, ...places] = capped(placesOf(results, withSubject), LIMITS.places, 'place');
  const field = (label: string, text: string | undefined) =>
    text ? style.block('  ', `${style.dim(`${label}:`)} ${printable(text)}`, '    ') : [];
  const red = isRed(outcome);
  const reruns = red ? rerunsOf(finding) : [];
  const { heading, rest } = titleOf(finding);
  // Never wrapped, so that it can be pasted.
  const rerun = (command: string) =>
    `  ${style.dim('Rerun:')} ${style.cyan(printable(command).replaceAll('\n', '\\n'))}`;
  const evidence = red && withEvidence ? evidenceFor(finding).slice(0, LIMITS.evidence) : [];
  return [
    ...style.block(`${style.badge(outcome)} `, style.bold(style.paint(outcome, heading))),
    ...(rest ? style.block('  ', rest) : []),
    ...field('Where', place),
    ...places.flatMap((other) => style.block('  ', `also ${other}`, '    ')),
    ...field('At', listOf(locationsOf(finding), LIMITS.places)),
    ...field('Check', checkNameOf(finding)),
    ...field('Mode', check.mode),
    ...field('Evidence from', evidence.length > 0 && results.length > 1 ? placeOf(finding, withSubject) : undefined),
    ...evidence.flatMap((item) => renderEvidence(item, style)),
    ...field('Expected', check.expected),
    ...field('Hint', check.hint),
    ...reruns.slice(0, LIMITS.reruns).map(rerun),
    ...capped(reruns, LIMITS.reruns, 'command')
      .slice(LIMITS.reruns)
      .flatMap((more) => style.block('  ', more)),
  ];
}

function renderEvidence(evidence: Evidence, style: Style): string[] {
  const [before, marked, after] = shortSpans(evidence);
  const text = before + marked.replace(/.+/g, (line) => style.inverse(line)) + after;
  const bar = `  ${style.dim('│')} `;
  return [...style.block('  ', style.dim(`${oneLine(captionOf(evidence))}:`)), ...style.block(bar, text, bar)];
}

function skipLine(finding: ReportFinding, withSubject: boolean, style: Style): string {
  const [place, ...others] = placesOf(finding.results, withSubject, 2);
  const where = `(${place}${others.length > 0 ? ', and elsewhere' : ''})`;
  return `${oneLine(finding.check.message)} ${style.dim(where)}`;
}

/** The report has each file's own hint. */
function untestedLine(checks: Group<Check>, style: Style): string {
  const files = checks.map(({ part }) => part.slice('file:'.length));
  const [{ message, hint = '' }] = checks;
  const advice = files.length > 1 ? hint.replace(/ it\b/, ' the first') : hint;
  return `${oneLine(`${listOf(files, LIMITS.files)}: ${message}`)} ${style.dim(oneLine(advice))}`;
}
