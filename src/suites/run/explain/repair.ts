/** Chooses, from the cures of a subject's failures, those that can go into one patch, and proves it on every agent. */
import type { Check } from '../../../contract/report.ts';
import { groupBy } from '../../../util/lists.ts';
import { healedCheck, worseChecks } from './outcome.ts';
import type { Cure, Search } from './search.ts';
import type { Variation } from './variation.ts';

/** Each costs a run of every agent. */
const MOST_ROUNDS = 5;

export interface Harm {
  change: string;
  framework: string;
  check: Check;
}

export interface Inquiry {
  framework: string;
  /** The id of the part that is varied. */
  part: string;
  check: Check;
  search: Pick<Search, 'next'>;
  /** The cure that is up for the patch. */
  cure: Cure | undefined;
  /** For each repair that was refused, what it made worse. */
  harms: Harm[];
  isMended?: boolean;
}

export type ChecksByAgent = Map<string, Check[]>;

const isRepair = (cure: Cure | undefined): cure is Cure => Boolean(cure?.variations.every((it) => it.keepsMeaning));
const nameOf = ({ file, line, cause, change }: Variation) => JSON.stringify([file, line, cause, change]);

/** Returns the variations of the patch, which may be none, and the checks with them. Marks the inquiries that it mends. */
export async function proveRepairs(
  inquiries: Inquiry[],
  baseline: ChecksByAgent,
  runAll: (variations: Variation[]) => Promise<ChecksByAgent>,
): Promise<{ repairs: Variation[]; patched: ChecksByAgent }> {
  const accepted = new Map<string, Variation>();
  const refused = new Map<string, Harm>();
  const noteHarms = ({ cure, harms }: Inquiry) =>
    harms.push(...(cure?.variations ?? []).flatMap((it) => refused.get(nameOf(it)) ?? []));
  const isTried = ({ variations }: Cure) =>
    variations.some((it) => refused.has(nameOf(it))) || variations.every((it) => accepted.has(nameOf(it)));
  let together = true;
  let current = baseline;

  for (let round = 0; round < MOST_ROUNDS; round++) {
    for (const inquiry of inquiries.filter(({ isMended }) => !isMended)) {
      while (isRepair(inquiry.cure) && isTried(inquiry.cure)) {
        noteHarms(inquiry);
        inquiry.cure = await inquiry.search.next();
      }
    }
    // Two repairs of one part may undo each other, so each round takes one.
    const open = groupBy(
      inquiries.filter(({ cure, isMended }) => !isMended && isRepair(cure)),
      ({ part }) => part,
    ).map(([first]) => first);
    const chosen: Inquiry[] = together ? open : open.slice(0, 1);
    if (chosen.length === 0) break;
    const added = chosen
      .flatMap(({ cure }) => cure?.variations ?? [])
      .map((it): [string, Variation] => [nameOf(it), it]);
    const after = await runAll([...new Map([...accepted, ...added]).values()]);
    const harms = [...current].flatMap(([framework, before]) =>
      worseChecks(before, after.get(framework) ?? []).map((check) => ({ framework, check })),
    );
    const heals = ({ framework, check }: Inquiry) => healedCheck(check, after.get(framework) ?? []) !== undefined;
    if (harms.length === 0 && chosen.every(heals)) {
      for (const [name, variation] of added) accepted.set(name, variation);
      for (const inquiry of inquiries) inquiry.isMended = heals(inquiry);
      current = after;
      continue;
    }
    const harmOf = ({ part }: Inquiry) => harms.find(({ check }) => chosen.length === 1 || isOfPart(check, part));
    const guilty = chosen.filter((inquiry) => harmOf(inquiry) || (harms.length === 0 && !heals(inquiry)));
    together &&= guilty.length > 0;
    for (const inquiry of guilty) {
      const harm = harmOf(inquiry) ?? inquiry;
      for (const it of inquiry.cure?.variations ?? [])
        refused.set(nameOf(it), { change: it.change, framework: harm.framework, check: harm.check });
    }
  }
  for (const inquiry of inquiries) noteHarms(inquiry);
  return { repairs: [...accepted.values()], patched: current };
}

/** A tool, a prompt or a resource belongs to its server. */
export function isOfPart({ part }: Check, id: string): boolean {
  return (
    part === id ||
    (id.startsWith('server:') && part.replace(/^(tool|prompt|resource):/, 'server:').startsWith(`${id}/`))
  );
}
