import pLimit from 'p-limit';
import type { Case, Results } from '../contract/case.ts';
import { messageOf } from '../contract/errors.ts';
import type { Baseline, LabEvent, Progress } from '../contract/events.ts';
import { EVENTS_SCHEMA } from '../contract/formats.ts';
import { version } from '../util/package.ts';
import { type CellOptions, runCell } from './cell.ts';
import { planOf, type Shard, shardOf } from './plan.ts';

export interface RunOptions extends CellOptions {
  jobs: number;
  shard?: Shard | undefined;
  baseline?: Baseline | undefined;
  /** Is given each cell's result. With `reuse`, it is asked for one first. */
  results?: Results | undefined;
  reuse?: boolean | undefined;
  progress: Progress;
  /** Must not throw. */
  emit(event: LabEvent): void;
  /** Runs after the last cell. Returns the containers that were left behind. */
  sweep(): Promise<string[]>;
}

/** Prepares, runs and sweeps. Throws only before the first event, if the plan is empty or cannot be prepared. */
export async function runCases(cases: Case[], options: RunOptions): Promise<void> {
  const { emit, signal, results } = options;
  const plan = planOf(cases);
  const selected = shardOf(cases, options.shard);
  const limit = pLimit(options.jobs);

  const learnSecrets = () => options.redactor.add(cases.flatMap(({ secrets = [] }) => secrets));
  learnSecrets();

  const preparing = new AbortController();
  const prepareSignal = AbortSignal.any([signal, preparing.signal]);
  await limit.map(selected, async (testCase) => {
    if (prepareSignal.aborted) return;
    await testCase.prepare?.(options.progress, prepareSignal).catch((error) => preparing.abort(error));
  });
  learnSecrets();
  prepareSignal.throwIfAborted();

  const started = performance.now();
  emit({
    type: 'run.start',
    schema: EVENTS_SCHEMA,
    version,
    startedAt: new Date().toISOString(),
    plan,
    shard: options.shard ?? null,
    selected: selected.map(({ id }) => id),
    ...(options.baseline && { baseline: options.baseline }),
  });
  await limit.map(selected, async (testCase) => {
    if (signal.aborted) return;
    emit({ type: 'cell.start', id: testCase.id });
    const earlier = options.reuse ? await results?.find(testCase) : undefined;
    const cell = earlier ?? (await runCell(testCase, options));
    emit({ type: 'cell.end', cell });
    if (!earlier) await results?.keep(testCase, options.redactor.data(cell));
  });

  const problems = signal.aborted ? [messageOf(signal.reason)] : [];
  try {
    const leaked = await options.sweep();
    if (leaked.length > 0 && !signal.aborted) problems.push(`Containers outlived their cells: ${leaked.join(', ')}.`);
  } catch (error) {
    problems.push(messageOf(error));
  }
  emit({ type: 'run.end', durationMs: Math.round(performance.now() - started), problems });
}
