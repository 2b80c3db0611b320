const Z_95 = 1.959964;

export interface Rate {
  hits: number;
  trials: number;
  /** The 95% Wilson score interval, which holds up at few trials and at rates of 0 and 1. */
  low: number;
  high: number;
}

/** Of at least one trial. */
export function rateOf(results: boolean[]): Rate {
  const [hits, trials] = [results.filter(Boolean).length, results.length];
  const centre = hits + Z_95 ** 2 / 2;
  const margin = Z_95 * Math.sqrt((hits * (trials - hits)) / trials + Z_95 ** 2 / 4);
  const bound = (value: number) => Math.abs(Number((value / (trials + Z_95 ** 2)).toFixed(4)));
  return { hits, trials, low: bound(centre - margin), high: bound(centre + margin) };
}

export const percent = (share: number): string => `${Math.round(share * 100)}%`;

export function describeRate({ hits, trials, low, high }: Rate): string {
  return `${hits}/${trials} (95% interval ${percent(low)} to ${percent(high)})`;
}
