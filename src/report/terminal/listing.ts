import type { Check, Report } from '../../contract/report.ts';
import { groupBy } from '../../util/lists.ts';
import { oneLine, withoutLogCommands } from '../../util/printable.ts';
import { listOf } from '../../util/text.ts';
import { locationOf, notesOf } from '../findings.ts';
import { checksOf, isRemarkable, outcomeOf } from '../outcome.ts';
import { verdictOf } from '../verdict.ts';
import { type Screen, type Style, styleOf } from './style.ts';

/** Static findings as a compiler prints them: every one, by file and line, for an editor to jump to. */
export function renderListing(report: Report, screen: Screen): string {
  const style = styleOf(screen);
  const checks = checksOf(report.cells);
  const findings = checks.filter((check) => isRemarkable(outcomeOf(check)));
  const files = groupBy(findings, ({ location, part }) => location?.file ?? part).map((group) =>
    group.toSorted((a, b) => (a.location?.line ?? 0) - (b.location?.line ?? 0)).flatMap((check) => lines(check, style)),
  );
  const skips = groupBy(
    checks.filter(({ status }) => status === 'skip'),
    ({ message }) => message,
  ).map(
    (group) =>
      `Skipped ${listOf(
        group.map(({ part }) => part),
        2,
      )}: ${group[0].message}`,
  );
  const { outcome, word, detail } = verdictOf(report);
  const sections = [
    ...files,
    [...skips, ...notesOf(report.cells)].flatMap((note) => style.block('- ', oneLine(note))),
    [
      ...report.problems.flatMap((problem) => style.block(`${style.badge('error')} `, oneLine(problem))),
      `${style.bold(style.badge(outcome, word))}: ${detail}`,
    ],
  ];
  return withoutLogCommands(`${sections.flatMap((section) => section.join('\n') || []).join('\n\n')}\n`);
}

function lines(check: Check, style: Style): string[] {
  const outcome = outcomeOf(check);
  const place = oneLine(locationOf(check) ?? check.part);
  return [
    `${style.bold(place)}: ${style.paint(outcome, outcome)} ${style.dim(oneLine(check.id))}`,
    ...style.block('  ', oneLine(check.message)),
    ...(check.hint ? style.block(`  ${style.dim('Fix:')} `, oneLine(check.hint)) : []),
  ];
}
