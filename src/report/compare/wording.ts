/** A comparison in words. Every format takes them from here. */
import type { Change, ChangeKind, Comparison, Direction } from '../../contract/comparison.ts';
import { type Group, groupBy, unique } from '../../util/lists.ts';
import { grouped, listOf, plural } from '../../util/text.ts';
import type { Mark } from '../outcome.ts';

export const COMPARISON_TITLE = 'Compared with the baseline';

/** In the order in which they are told. */
const SECTIONS: [kind: ChangeKind, direction: Direction, mark: Mark, title: string][] = [
  ['broken', 'worse', 'fail', 'Newly broken'],
  ['less-proof', 'worse', 'fail', 'Less proof'],
  ['gone', 'worse', 'fail', 'Gone, and its proof with it'],
  ['not-tested', 'unknown', 'error', 'Could not be compared'],
  ['fixed', 'better', 'pass', 'Fixed'],
  ['partly-fixed', 'better', 'partly', 'Partly fixed'],
  ['more-proof', 'better', 'pass', 'More proof'],
  ['added', 'neutral', 'checked', 'Added'],
  ['gone', 'neutral', 'checked', 'Gone, and was not known to work'],
  ['now-tested', 'neutral', 'checked', 'Tested only now'],
  ['changed', 'neutral', 'checked', 'Other changes'],
  ['schema', 'neutral', 'checked', "Tools' schemas"],
  ['prompt', 'neutral', 'checked', 'Size of the prompt'],
];

export interface ChangeSection {
  mark: Mark;
  title: string;
  changes: Change[];
}

export function sectionsOf({ changes, acceptsExpected }: Comparison): ChangeSection[] {
  const isAccepted = ({ expected }: Change) => acceptsExpected && expected !== undefined;
  const sections = SECTIONS.map(([kind, direction, mark, title]) => ({
    mark,
    title,
    changes: changes.filter((it) => it.kind === kind && it.direction === direction && !isAccepted(it)),
  }));
  const accepted: ChangeSection = {
    mark: 'expected',
    title: 'Worse, as crosslab.yaml expects',
    changes: changes.filter(isAccepted),
  };
  return sections.toSpliced(4, 0, accepted).filter((section) => section.changes.length > 0);
}

/** `works → broken`. Empty where the standing is the same. */
export function transitionOf({ before, after }: Change): string {
  if (before === undefined || after === undefined) return '';
  return before === after ? `still ${after}` : `${before} → ${after}`;
}

export function sentenceOf({ message, expected }: Change): string {
  return expected ? `${message} Expected: ${expected}` : message;
}

/** Changes that read the same, but for their part and agent. */
export function alike(changes: Change[]): Group<Change>[] {
  return groupBy(changes, (change) => JSON.stringify([change.subject, transitionOf(change), sentenceOf(change)]));
}

/** `plugin: skill:a, skill:b in codex`, for each set of agents that has the same parts. */
export function placesOfChanges(changes: Group<Change>): string[] {
  const perPart = groupBy(changes, ({ part }) => part).map((own) => ({
    part: own[0].part,
    agents: unique(own.flatMap(({ framework }) => framework ?? [])).join(', '),
  }));
  return groupBy(perPart, ({ agents }) => agents).map((own) => {
    const parts = listOf(
      own.flatMap(({ part }) => (part === 'cell' ? [] : part)),
      4,
    );
    return `${changes[0].subject}${parts && `: ${parts}`}${own[0].agents && ` in ${own[0].agents}`}`;
  });
}

/** `2 worse, 1 better; 3 parts fail as before` */
export function tallyOfChanges({ changes, stillFailing, acceptsExpected }: Comparison): string {
  const count = (wanted: Direction) => changes.filter(({ direction }) => direction === wanted).length;
  const accepted = acceptsExpected ? changes.filter(({ expected }) => expected).length : 0;
  const counts = [
    count('worse') > accepted && `${grouped(count('worse') - accepted)} worse`,
    accepted > 0 && `${grouped(accepted)} worse as expected`,
    count('unknown') > 0 && `${grouped(count('unknown'))} could not be compared`,
    count('better') > 0 && `${grouped(count('better'))} better`,
    count('neutral') > 0 && plural(count('neutral'), 'other change'),
  ];
  const still =
    stillFailing > 0 ? `; ${plural(stillFailing, 'part')} ${stillFailing > 1 ? 'fail' : 'fails'} as before` : '';
  return (counts.filter(Boolean).join(', ') || 'no change') + still;
}

/** What was compared with what. */
export function contextOf({ baseline, versions, notes }: Comparison): string[] {
  const started = baseline.startedAt.replace(/T(\d\d:\d\d).*Z$/, ' $1 UTC');
  return [
    `The baseline is ${baseline.name}, from crosslab ${baseline.version} at ${started}.`,
    ...versions.map(({ framework, before, after }) => `${framework}: ${before} → ${after}`),
    ...notes,
  ];
}
