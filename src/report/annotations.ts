import type { Report } from '../contract/report.ts';
import { groupBy } from '../util/lists.ts';
import { oneLine, printable, withoutLogCommands } from '../util/printable.ts';
import { clip } from '../util/text.ts';
import { cellsAsJudged } from './compare/as-judged.ts';
import {
  capped,
  findingOf,
  findingsOf,
  hasManySubjects,
  locationOf,
  placesOf,
  type ReportFinding,
  rerunsOf,
} from './findings.ts';
import { isRed } from './outcome.ts';

/** GitHub shows no more than this many of each level for one step. */
const PER_LEVEL = 10;
const RERUNS = 7;

/** GitHub's workflow commands, which put findings on the author's files. `pathOf` gives a file's path in the repository. */
export function renderAnnotations(report: Report, pathOf: (file: string) => string | undefined): string {
  const cells = cellsAsJudged(report);
  const withSubject = hasManySubjects(cells);
  const findings = findingsOf(cells);
  const annotate = (level: string) => (finding: ReportFinding) => {
    const { check, results } = finding;
    const file = check.location && pathOf(check.location.file);
    const title = placesOf(results, withSubject).join('; ');
    const reruns = capped(
      rerunsOf(finding).flatMap((rerun) => (rerun ? `Rerun: ${rerun}` : [])),
      RERUNS,
      'command',
    );
    const lines = [check.message, check.hint && `Hint: ${check.hint}`, ...reruns];
    return command(level, { title, file, line: file && check.location?.line }, lines.filter(Boolean).join('\n'));
  };
  const errors = [
    ...report.problems.map((problem) => command('error', { title: 'crosslab' }, problem)),
    ...byFile(findings.filter(({ outcome }) => isRed(outcome))).map(annotate('error')),
  ];
  const warnings = byFile(findings.filter(({ outcome }) => outcome === 'warn')).map(annotate('warning'));
  return [...errors.slice(0, PER_LEVEL), ...warnings].join('');
}

/** A finding for each place in a file. Every finding gets its first place before any gets a second. */
function byFile(findings: ReportFinding[]): ReportFinding[] {
  const split = findings.flatMap(({ results }) =>
    groupBy(results, ({ check }) => locationOf(check) ?? '').map((group, turn) => ({ ...findingOf(group), turn })),
  );
  return split.sort((a, b) => a.turn - b.turn).slice(0, PER_LEVEL);
}

function command(level: string, properties: Record<string, string | number | undefined>, message: string): string {
  const encoded = (text: string, special: RegExp) => withoutLogCommands(text).replace(special, encodeURIComponent);
  const list = Object.entries(properties).flatMap(([name, value]) =>
    value ? `${name}=${encoded(oneLine(clip(String(value))), /[%:,]/g)}` : [],
  );
  return `::${level} ${list.join(',')}::${encoded(printable(clip(message)), /[%\n]/g)}\n`;
}
