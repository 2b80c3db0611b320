/** What a job returns if only a part of it is to be timed. */
export class OwnTime {
  readonly ms: number;
  constructor(ms: number) {
    this.ms = ms;
  }
}

/** Median wall time of each job in milliseconds. Jobs take turns, so that load falls on all alike; round one warms up. */
export async function medians<Name extends string>(jobs: Record<Name, () => Promise<unknown>>, rounds = 5) {
  const names = Object.keys(jobs) as Name[];
  const samples = new Map(names.map((name) => [name, [] as number[]]));
  for (let round = 0; round <= rounds; round++) {
    for (const name of names) {
      const started = performance.now();
      const result = await jobs[name]();
      if (round > 0) samples.get(name)?.push(result instanceof OwnTime ? result.ms : performance.now() - started);
    }
  }
  const middle = (values: number[]) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
  return Object.fromEntries([...samples].map(([name, values]) => [name, middle(values)])) as Record<Name, number>;
}

export function printRatio(label: string, ms: number, baselineMs: number, goal: string): void {
  console.log(
    `  ${label}: ${(ms / baselineMs).toFixed(2)}x (${ms.toFixed(0)} ms / ${baselineMs.toFixed(0)} ms; goal ${goal})`,
  );
}

/** Flags that make Node print its peak memory as it ends. */
export const PRINT_PEAK = [
  '--import',
  'data:text/javascript,process.on("exit",()=>console.log(process.resourceUsage().maxRSS))',
];

/** In megabytes, from the output of a process that had those flags. */
export const peakOf = (stdout: string): number => Math.round(Number(stdout.split('\n').at(-1)) / 1024);
