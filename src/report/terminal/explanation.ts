import type { ExplainedFailure, Explanation } from '../../contract/explanation.ts';
import { type Group, groupBy } from '../../util/lists.ts';
import { oneLine, printable, withoutLogCommands } from '../../util/printable.ts';
import { listOf, plural } from '../../util/text.ts';
import { type Screen, type Style, styleOf } from './style.ts';

export function renderExplanation(
  { failures, errors, patch, fixed, frameworks, untried, runs }: Explanation,
  screen: Screen,
): string {
  const style = styleOf(screen);
  const alike = groupBy(failures, ({ subject, part, causes, mended, advice }) =>
    JSON.stringify([subject, part, causes, mended, advice]),
  );
  const count = (wanted: (failure: ExplainedFailure) => boolean) => failures.filter(wanted).length;
  const [explained, mended] = [count(({ causes }) => causes.length > 0), count(({ mended }) => mended)];
  const sections = [
    ...alike.map((group) => failureLines(group, style)),
    errors.flatMap(({ framework, subject, message }) =>
      style.block(`${style.badge('error')} `, oneLine(`Could not test ${subject} in ${framework}: ${message}`)),
    ),
    // Never wrapped, so that it can be pasted.
    patch
      ? [style.bold(`With this patch, nothing is worse in ${listOf(frameworks, 20)}:`), ...diffLines(patch, style)]
      : [],
    [
      failures.length === 0
        ? `Nothing ${errors.length > 0 ? 'that could be tested ' : ''}fails, so there is nothing to explain.`
        : `${plural(failures.length, 'failure')}: ${explained} explained, ${mended} mended by the patch (${plural(runs, 'run')}).`,
      ...(patch && untried.length > 0
        ? [`The patch was not tried in ${listOf(untried, 20)}, and may harm the subject there.`]
        : []),
      ...(patch ? [fixed ? 'The patch was written to the subject.' : 'To write it to the subject, add --fix.'] : []),
    ],
  ];
  return withoutLogCommands(
    `\n${sections.flatMap((lines) => (lines.length > 0 ? lines.join('\n') : [])).join('\n\n')}\n`,
  );
}

function failureLines(group: Group<ExplainedFailure>, style: Style): string[] {
  const [{ part, message, causes, runs, mended, advice }] = group;
  const field = (label: string, text: string) =>
    style.block('  ', `${style.dim(`${label}:`)} ${oneLine(text)}`, '    ');
  const heading = oneLine(
    `${part} in ${listOf(
      group.map(({ framework }) => framework),
      20,
    )}`,
  );
  return [
    ...style.block(`${style.badge('fail')} `, style.bold(heading)),
    ...causes.flatMap(({ cause, file, line }, index) => field(index ? 'And' : 'Cause', `${cause}, at ${file}:${line}`)),
    ...field('As it is', runs?.before.message ?? message),
    ...(runs ? field(`After ${oneLine(causes.map(({ change }) => change).join(', and '))}`, runs.after.message) : []),
    ...style.block('  ', mended ? 'The patch mends it.' : oneLine(advice ?? '')),
  ];
}

function diffLines(patch: string, style: Style): string[] {
  return patch
    .trimEnd()
    .split('\n')
    .map((line) => {
      const text = printable(line);
      return /^[-+](?![-+]{2} )/.test(line)
        ? style.paint(line.startsWith('+') ? 'pass' : 'fail', text)
        : style.dim(text);
    });
}
