/** The JSON and CSV of animus-plugin-bench. Its fields hold whole milliseconds; ours are added after them. */
import { stringify } from 'csv-stringify/sync';
import { version } from '../../../util/package.ts';
import type { BenchPlan, Measurement } from './cases.ts';
import { type Sample, STATISTICS, spreadsOf, sum, TIMES, throughputOf } from './statistics.ts';

const columnsOf = (time: string) => STATISTICS.map((statistic) => `${time}_${statistic}_ms`);
const FIGURES = [
  ...columnsOf('ttft'),
  ...columnsOf('duration'),
  ...['notification_avg', 'output_bytes_total', 'throughput_bps'],
  ...columnsOf('startup'),
];

function inWholeMs(sample: Sample): Sample {
  return { ...sample, ...Object.fromEntries(TIMES.map((time) => [time, Math.floor(sample[time])])) };
}

function figuresOf(exact: Sample[]): Record<string, number> {
  const samples = exact.map(inWholeMs);
  const spreads = spreadsOf(samples);
  return {
    ...Object.fromEntries(
      TIMES.flatMap((time) => STATISTICS.map((name) => [`${time}_${name}_ms`, spreads[time][name]])),
    ),
    notification_avg: sum(samples.map(({ notifications }) => notifications)) / samples.length,
    output_bytes_total: sum(samples.map(({ bytes }) => bytes)),
    throughput_bps: throughputOf(samples),
  };
}

function sampleJson(sample: Sample) {
  return {
    iteration: sample.iteration,
    ...Object.fromEntries(TIMES.map((time) => [`${time}_ms`, Math.floor(sample[time])])),
    notification_count: sample.notifications,
    output_bytes: sample.bytes,
    ...Object.fromEntries(TIMES.map((time) => [`${time}_us`, Math.floor(sample[time] * 1000)])),
  };
}

export function benchJson(measurements: Measurement[], plan: BenchPlan, startedAt: string, command: string[]) {
  return {
    schema: 'animus.plugin_bench.v1',
    started_at: startedAt,
    finished_at: new Date().toISOString(),
    host: { name: 'crosslab', version, command },
    cases: measurements.map(({ plugin, scenario, model, samples, errors }) => ({
      plugin_name: plugin.name,
      plugin_path: plugin.path,
      scenario,
      model,
      prompt: plan.prompt,
      iterations_requested: plan.iterations,
      warmup_iterations: plan.warmup,
      timeout_ms: plan.timeoutMs,
      samples: samples.map(sampleJson),
      errors: errors.map(({ iteration, phase, outcome }) => ({ iteration, phase, message: outcome.message })),
      summary: samples.length > 0 ? { sample_count: samples.length, ...figuresOf(samples) } : null,
    })),
  };
}

export function benchCsv(measurements: Measurement[]): string {
  const rows = measurements.map(({ plugin, scenario, model, samples, errors }) => {
    const figures = samples.length > 0 ? figuresOf(samples) : {};
    return [
      ...[
        plugin.name,
        plugin.path,
        scenario,
        model,
        errors.length > 0 ? 'fail' : 'pass',
        samples.length,
        errors.length,
      ],
      ...FIGURES.map((column) => figures[column]?.toFixed(/avg|bps/.test(column) ? 3 : 0)),
    ];
  });
  const header = ['plugin', 'plugin_path', 'scenario', 'model', 'status', 'sample_count', 'error_count', ...FIGURES];
  return stringify([header, ...rows], { escape_formulas: true });
}
