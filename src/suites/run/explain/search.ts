/** Looks for the variations that make one failure go, within a number of runs. */
import type { Part } from '../../../capability/subject.ts';
import type { Check } from '../../../contract/report.ts';
import { groupBy } from '../../../util/lists.ts';
import { clonesOf } from './clones.ts';
import { healedCheck } from './outcome.ts';
import type { Suspect, Variation } from './variation.ts';
import type { Variations } from './vary/index.ts';

/** Runs the failure's agent. */
export type RunWith = (variations: Variation[], only?: (part: Part) => boolean) => Promise<Check[]>;

/** Two runs that differ only by `variations`. */
export interface Cure {
  variations: Variation[];
  before: Check;
  after: Check;
}

/** With these, a script that fails on the toss of a coin gets a false cause once in 64 times at most. */
const CONFIRMATIONS = 3;

export class Search {
  runs = 0;
  /** Set where two runs of the same files did not agree. */
  isFlaky = false;
  /** Set where it stopped with variations untried. */
  isCutShort = false;
  readonly #suspect: Suspect;
  readonly #variations: Variations;
  readonly #runWith: RunWith;
  readonly #mostRuns: number;
  readonly #cures: AsyncGenerator<Cure>;

  constructor(suspect: Suspect, variations: Variations, runWith: RunWith, mostRuns: number) {
    this.#suspect = suspect;
    this.#variations = variations;
    this.#runWith = runWith;
    this.#mostRuns = mostRuns;
    this.#cures = this.#all();
  }

  /** The first is the cause. Later ones are sought only as other repairs. */
  async next(): Promise<Cure | undefined> {
    return (await this.#cures.next()).value;
  }

  async #run(variations: Variation[], only?: (part: Part) => boolean): Promise<Check[]> {
    this.isCutShort ||= this.runs >= this.#mostRuns;
    if (this.isCutShort) return [];
    this.runs++;
    return this.#runWith(variations, only);
  }

  async *#all(): AsyncGenerator<Cure> {
    const { part, check } = this.#suspect;
    const { own, others, around } = this.#variations;
    if (own.length + others.length + around.length === 0) return;
    const failureIn = (checks: Check[]) =>
      checks.find((it) => it.part === check.part && it.id === check.id && it.status === 'fail');
    // With fewer parts a cell is quicker. A failure that needs the others is most likely a clash.
    const alone = ({ id }: Part) => id === part.id || (part.kind === 'hook' && id === part.owner);
    const byItself = failureIn(await this.#run([], alone));
    const before = byItself ?? failureIn(await this.#run([]));
    this.isFlaky = !before && !this.isCutShort;
    if (!before) return;

    const only = byItself ? alone : undefined;
    const cure = async (variations: Variation[]) => {
      const after = healedCheck(check, await this.#run(variations, only));
      return after && { variations, before, after };
    };
    const isSteady = async ({ variations }: Cure) => {
      // The author's own code is where chance is most likely to come in.
      for (let left = part.kind === 'hook' || part.kind === 'server' ? CONFIRMATIONS : 1; left > 0; left--) {
        if (failureIn(await this.#run([], only)) && (await cure(variations))) continue;
        this.isFlaky = !this.isCutShort;
        return false;
      }
      return true;
    };
    const [namesakes, rest] = [true, false].map((is) =>
      others.filter(({ cause }) => cause.endsWith('same name') === is),
    );
    let isFound = false;
    for (const variation of [...(namesakes ?? []), ...(await this.#screened(own))]) {
      if (isFound && !variation.keepsMeaning) continue;
      const found = await cure([variation]);
      if (!found) continue;
      if (!isFound && !(await isSteady(found))) return;
      isFound = true;
      yield found;
    }
    if (isFound) return;

    // Several things may be wrong at once. Of the ways to change one thing, one is taken.
    const repairs = groupBy(
      own.filter((it) => it.keepsMeaning),
      ({ cause }) => cause,
    ).map((same) => same.at(-1) as Variation);
    const removals = own.filter(({ change }) => change === 'leaving it out');
    const groups = [rest ?? [], repairs.length > 1 ? repairs : [], around, removals.length > 1 ? removals : []];
    for (const group of groups.filter(({ length }) => length > 0)) {
      const all = await cure(group);
      if (!all) continue;
      const fewest = await smallest(all, cure);
      if (await isSteady(fewest)) yield fewest;
      return;
    }
  }

  /** Leaves out those that did not help on a clone. */
  async #screened(variations: Variation[]): Promise<Variation[]> {
    const { check } = this.#suspect;
    const clones = clonesOf(this.#suspect, variations);
    if (!clones) return variations;
    const ids = [clones.control, ...clones.ids.values()];
    const checks = await this.#run([clones.variation], ({ id }) => ids.includes(id));
    const fails = (id: string | undefined) =>
      checks.some((it) => it.part === id && it.id === check.id && it.status === 'fail');
    return fails(clones.control) ? variations.filter((it) => !fails(clones.ids.get(it))) : variations;
  }
}

/** Halves the variations while one half is enough, and then drops each that is not needed. */
export async function smallest(
  found: Cure,
  cure: (variations: Variation[]) => Promise<Cure | undefined>,
): Promise<Cure> {
  const { variations } = found;
  if (variations.length === 1) return found;
  const middle = Math.ceil(variations.length / 2);
  const halves = [variations.slice(0, middle), variations.slice(middle)];
  const lessOne = variations.length > 2 ? variations.map((left) => variations.filter((it) => it !== left)) : [];
  for (const fewer of [...halves, ...lessOne]) {
    const smaller = await cure(fewer);
    if (smaller) return smallest(smaller, cure);
  }
  return found;
}
