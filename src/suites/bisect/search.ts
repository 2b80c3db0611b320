/** The search itself. It knows releases only by name and order. */

export interface Skipped {
  version: string;
  reason: string;
}

export interface Bracket {
  good: string;
  bad: string;
}

/** `bracket` is the narrowest so far. */
export type Judge = (version: string, bracket: Bracket) => Promise<'good' | 'bad' | { skip: string }>;

/** After this many releases in a bracket gave no verdict, those that lie between them are not downloaded. */
export const MAX_SKIPS = 8;
const NOT_TRIED = 'Not tried: the releases around it gave no verdict.';

/** `between` runs from the good end to the bad one. `skipped` names all that lie between the two that are found. */
export async function search(
  ends: Bracket,
  between: string[],
  judge: Judge,
): Promise<Bracket & { skipped: Skipped[] }> {
  const bracket = { ...ends };
  const reasons = new Map<string, string>();
  let open = between;
  for (let version = next(open, reasons); version !== undefined; version = next(open, reasons)) {
    const side = await judge(version, { ...bracket });
    if (typeof side === 'object') reasons.set(version, side.skip);
    else {
      const at = open.indexOf(version);
      open = side === 'good' ? open.slice(at + 1) : open.slice(0, at);
      bracket[side] = version;
    }
  }
  return { ...bracket, skipped: open.map((version) => ({ version, reason: reasons.get(version) ?? NOT_TRIED })) };
}

/** The middle of the longest untried stretch. Those at the ends come first, since faults come in runs. */
function next(open: string[], skipped: Map<string, string>): string | undefined {
  const stretches: string[][] = [[]];
  for (const version of open) {
    if (skipped.has(version)) stretches.push([]);
    else stretches.at(-1)?.push(version);
  }
  const middleOfLongest = (some: string[][]) => {
    const longest = some.reduce((a, b) => (b.length > a.length ? b : a), []);
    return longest[Math.floor(longest.length / 2)];
  };
  const atEnds = middleOfLongest([stretches[0] ?? [], stretches.at(-1) ?? []]);
  return atEnds ?? (stretches.length > MAX_SKIPS ? undefined : middleOfLongest(stretches));
}

/** How many releases a search runs at most, if each gives a verdict. */
export function stepsFor(count: number): number {
  return Math.ceil(Math.log2(count + 1));
}
