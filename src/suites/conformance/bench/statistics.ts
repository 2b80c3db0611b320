export const STATISTICS = ['min', 'median', 'p95', 'avg', 'max'] as const;
export type Spread = Record<(typeof STATISTICS)[number], number>;

export const TIMES = ['ttft', 'duration', 'startup'] as const;
type Time = (typeof TIMES)[number];

/** Times are milliseconds on the worker's monotonic clock, with their fractions. */
export interface Sample extends Record<Time, number> {
  iteration: number;
  notifications: number;
  bytes: number;
}

export function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** Percentiles are by nearest rank. */
export function spreadOf(values: number[]): Spread {
  const sorted = values.toSorted((a, b) => a - b);
  const rank = (percent: number) => sorted[Math.max(1, Math.ceil((percent * sorted.length) / 100)) - 1] ?? Number.NaN;
  return { min: rank(0), median: rank(50), p95: rank(95), avg: sum(values) / values.length, max: rank(100) };
}

export function spreadsOf(samples: Sample[]): Record<Time, Spread> {
  const of = (time: Time) => spreadOf(samples.map((sample) => sample[time]));
  return { ttft: of('ttft'), duration: of('duration'), startup: of('startup') };
}

/** Bytes per second. */
export function throughputOf(samples: Sample[]): number {
  const ms = sum(samples.map(({ duration }) => duration));
  return ms === 0 ? 0 : (sum(samples.map(({ bytes }) => bytes)) * 1000) / ms;
}
