import type { Case } from '../../../contract/case.ts';
import { LabError } from '../../../contract/errors.ts';
import type { Backend } from '../../../sandbox/backend.ts';
import { verdicts } from '../../../util/checks.ts';
import { didYouMean } from '../../../util/spelling.ts';
import { plural } from '../../../util/text.ts';
import { CELL_TIMEOUT_MS, checkOf } from '../cases.ts';
import { type MockName, STREAM_NAMES } from '../mocks/streams.ts';
import type { AnimusPlugin } from '../plugin.ts';
import { providerScenarioSchema } from '../provider/files.ts';
import { ask, judge, type ProviderRun, startProvider } from '../provider/run.ts';
import { Rig } from '../rig.ts';
import { type ConformanceOutcome, ConformanceTrial } from '../trial.ts';
import { type Sample, spreadsOf } from './statistics.ts';

const STREAMING = ['streaming-short', 'streaming-medium', 'streaming-long'];
const TOOLS = ['tool-call-single', 'tool-call-parallel'];
export const SUITES = {
  smoke: ['streaming-short'],
  streaming: STREAMING,
  tools: TOOLS,
  full: [...STREAMING, ...TOOLS, 'error-recovery'],
};

export interface BenchPlan {
  scenarios: string[];
  models: string[];
  prompt: string;
  iterations: number;
  warmup: number;
  timeoutMs: number;
  mock?: MockName | undefined;
}

/** One plugin, scenario and model, with what has been measured of it. */
export interface Measurement {
  plugin: AnimusPlugin;
  scenario: string;
  model: string;
  samples: Sample[];
  errors: { iteration: number; phase: 'warmup' | 'measurement'; outcome: ConformanceOutcome }[];
}

export interface BenchOptions extends BenchPlan {
  failFast: boolean;
  rerun(measurement: Measurement): string[];
  onMeasured(measurement: Measurement): void;
}

/** Run these one at a time, or they will disturb each other's figures. */
export function benchCases(plugins: AnimusPlugin[], backend: Backend, options: BenchOptions): Case[] {
  const unknown = options.scenarios.find((name) => !STREAM_NAMES.includes(name));
  if (unknown) {
    const hint = `${didYouMean(unknown, STREAM_NAMES)}There are: ${STREAM_NAMES.join(', ')}.`;
    throw new LabError(`The mocks have no scenario "${unknown}".`, hint);
  }
  const measurements = plugins.flatMap((plugin) =>
    options.scenarios.flatMap((scenario) =>
      options.models.map((model): Measurement => ({ plugin, scenario, model, samples: [], errors: [] })),
    ),
  );
  return measurements.map((measurement) => {
    const { plugin, scenario, model, samples, errors } = measurement;
    const part = `model:${model}`;
    return {
      id: `bench/${plugin.path}/${scenario}/${model}`,
      suite: 'bench',
      subject: plugin.name,
      framework: null,
      rerun: options.rerun(measurement),
      timeoutMs: CELL_TIMEOUT_MS,
      prepare: (progress, signal) => backend.prepare(undefined, progress, signal),
      async run(cell) {
        const { pass, skip } = verdicts(scenario, part);
        if (options.failFast && measurements.some(({ errors }) => errors.length > 0)) {
          return cell.check(skip('An earlier cell failed, and --fail-fast is set.'));
        }
        await measure(await Rig.open(backend, cell, plugin, { mock: options.mock }), measurement, options);
        options.onMeasured(measurement);
        if (errors[0]) return cell.check(checkOf({ ...errors[0].outcome, scenario }, part));
        const { median } = spreadsOf(samples).duration;
        cell.check(pass(`${plural(samples.length, 'sample')}, with a median duration of ${median.toFixed(1)} ms.`));
      },
    };
  });
}

async function measure(rig: Rig, measurement: Measurement, options: BenchOptions): Promise<void> {
  const scenario = providerScenarioSchema.parse({
    name: measurement.scenario,
    timeout_ms: options.timeoutMs,
    request: { prompt: options.prompt, model: measurement.model },
    expected_response: { exit_code: 0 },
  });
  for (const [phase, count] of [
    ['warmup', options.warmup],
    ['measurement', options.iterations],
  ] as const) {
    for (let iteration = 1; iteration <= count; iteration++) {
      const trial = new ConformanceTrial(rig);
      let sample: Sample | undefined;
      const outcome = await trial.conclude(async () => {
        sample = await timedRun(await startProvider(trial, scenario), iteration);
        return '';
      });
      if (outcome.status === 'fail') measurement.errors.push({ iteration, phase, outcome });
      else if (sample && phase === 'measurement') measurement.samples.push(sample);
      if (outcome.status === 'fail' && options.failFast) return;
    }
  }
}

async function timedRun(run: ProviderRun, iteration: number): Promise<Sample> {
  const { session, trial } = run;
  // Both go down one pipe in this order, so the worker reads its clock just before it hands over the request.
  const [sentAt, { answer, events }] = await Promise.all([trial.rig.sandbox.now(), ask(run)]);
  const { result } = await judge(run, answer, events);
  const endedAt = 'at' in answer ? answer.at : sentAt;
  const firstOutput = session.notices.find(({ method }) => method === 'agent/output');
  return {
    iteration,
    startup: session.startupMs,
    ttft: (firstOutput?.at ?? endedAt) - sentAt,
    duration: endedAt - sentAt,
    notifications: events.length,
    bytes: Buffer.byteLength(result.output),
  };
}
