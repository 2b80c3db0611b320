/** From two ends to two neighbours, with the runs left to the caller. */
import { LabError } from '../../contract/errors.ts';
import { listOf } from '../../util/text.ts';
import { type Bracket, type Skipped, search } from './search.ts';
import type { Span } from './span.ts';
import { type Change, changesBetween, type Outcome, sideOf, worthFollowing } from './verdicts.ts';

export interface Trials {
  /** Of the releases that ran before, only those in `needed` will run again. */
  run(version: string, needed: string[]): Promise<Outcome>;
  /** Runs the two once more. */
  confirm(pair: Bracket): Promise<{ good: Outcome; bad: Outcome }>;
  say(text: string): void;
}

export interface Narrowed extends Bracket {
  skipped: Skipped[];
  /** What differs between the two, in all of their runs. */
  changes: Change[];
  /** What differs between the ends, and is not wholly accounted for by these two. */
  elsewhere: Change[];
}

/** A part that fails on the toss of a coin gets through them once in 64 times. */
const CONFIRMATIONS = 3;
const NO_VERDICT = 'It gave no verdict on the parts that change.';

/** With `part`, follows that part alone. */
export async function narrow({ ends, between }: Span, part: string | undefined, trials: Trials): Promise<Narrowed> {
  const good = tested(await trials.run(ends.good, []), '--good', ends.good, part);
  const bad = tested(await trials.run(ends.bad, [ends.good]), '--bad', ends.bad, part);
  const atEnds = changesBetween(good, bad);
  const followed = worthFollowing(atEnds.filter((it) => part === undefined || it.good.part === part));
  if (followed.length === 0) throw alike(ends, good, bad, part);
  for (const { good, bad } of followed) trials.say(`Following ${good.part}: ${good.verdict} → ${bad.verdict}`);

  const outcomes = new Map([
    [ends.good, good],
    [ends.bad, bad],
  ]);
  const found = await search(ends, between, async (version, bracket) => {
    const outcome = await trials.run(version, [bracket.good, bracket.bad]);
    outcomes.set(version, outcome);
    const side = sideOf(outcome, followed);
    const skip = outcome.obstacle ?? NO_VERDICT;
    trials.say(side ? `${version} is ${side}` : `${version} is stepped over. ${skip}`);
    return side ?? { skip };
  });

  const first = { good: outcomes.get(found.good) ?? good, bad: outcomes.get(found.bad) ?? bad };
  const unsteady = await unsteadyParts(found, first, followed, trials);
  const steady = ({ key }: Change) => !unsteady.has(key);
  const changes = changesBetween(first.good, first.bad).filter(steady);
  const elsewhere = atEnds.filter((change) => steady(change) && !changes.some((it) => isSame(it, change)));
  return { ...found, changes, elsewhere };
}

/** The keys of the parts to which one release gave two verdicts. If one was followed, the search went by chance. */
async function unsteadyParts(
  pair: Bracket,
  first: Record<keyof Bracket, Outcome>,
  followed: Change[],
  trials: Trials,
): Promise<Set<string>> {
  const unsteady = new Set<string>();
  for (let count = 0; count < CONFIRMATIONS; count++) {
    const again = await trials.confirm({ good: pair.good, bad: pair.bad });
    for (const side of ['good', 'bad'] as const)
      for (const [key, { verdict }] of first[side].verdicts)
        if (again[side].verdicts.get(key)?.verdict !== verdict) unsteady.add(key);
    const parts = followed.flatMap(({ key, good }) => (unsteady.has(key) ? good.part : []));
    if (parts.length === 0) continue;
    throw new LabError(
      `When ${pair.good} and ${pair.bad} were run again, ${listOf(parts)} did not get the same verdict, so there is no answer.`,
      again.good.obstacle ??
        again.bad.obstacle ??
        'Look for a race in the subject, lower --jobs, or follow another part with --part.',
    );
  }
  return unsteady;
}

function isSame(a: Change, b: Change): boolean {
  return a.key === b.key && a.good.verdict === b.good.verdict && a.bad.verdict === b.bad.verdict;
}

function tested(outcome: Outcome, flag: string, version: string, wanted: string | undefined): Outcome {
  const parts = [...outcome.verdicts.values()].map(({ part }) => part);
  if (parts.length === 0) {
    throw new LabError(
      `${flag} ${version} could not be tested, so it cannot be an end. ${outcome.obstacle ?? ''}`.trim(),
      'Choose a release on which `crosslab run` gives a verdict. `crosslab frameworks` shows the range.',
    );
  }
  if (wanted !== undefined && !parts.includes(wanted))
    throw new LabError(`${flag} ${version} gave no verdict on ${wanted}.`, `It gave one on ${listOf(parts)}.`);
  return outcome;
}

function alike(ends: Bracket, good: Outcome, bad: Outcome, part: string | undefined): LabError {
  const lone = (a: Outcome, b: Outcome) => [...a.verdicts].flatMap(([key, it]) => (b.verdicts.has(key) ? [] : it.part));
  const open = part === undefined ? [...lone(good, bad), ...lone(bad, good)] : [];
  if (open.length > 0) {
    return new LabError(
      `No verdict differs between ${ends.good} and ${ends.bad}, but only one of them gave one on ${listOf(open)}.`,
      bad.obstacle ?? good.obstacle ?? 'Choose other ends.',
    );
  }
  return new LabError(
    `${ends.good} and ${ends.bad} give the same verdicts${part ? ` on ${part}` : ''}, so there is no change to find.`,
    'Choose ends that differ. A change that was undone between them does not show.',
  );
}
