import { type BenchPlan, benchCases, type Measurement, SUITES } from '../../suites/conformance/bench/cases.ts';
import { benchCsv, benchJson } from '../../suites/conformance/bench/report.ts';
import { STATISTICS, spreadsOf, TIMES, throughputOf } from '../../suites/conformance/bench/statistics.ts';
import { checkOf } from '../../suites/conformance/cases.ts';
import { unique } from '../../util/lists.ts';
import { inertJson } from '../../util/printable.ts';
import { flagsOf, plural } from '../../util/text.ts';
import { execute } from '../execute.ts';
import type { PluginFlags } from './options.ts';
import { Printer } from './printer.ts';
import { pluginContext, pluginOf, rerunTail, saveReport } from './shared.ts';

/** With fewer samples, the 95th percentile by nearest rank is the largest. */
const SAMPLES_FOR_P95 = 20;
const LABELS = { ttft: 'first token', duration: 'duration', startup: 'start-up' };

export interface BenchFlags extends PluginFlags {
  plugin: string[];
  scenario?: string[];
  mockScenario?: string[];
  suite?: keyof typeof SUITES;
  model?: string[];
  models?: string[];
  iterations: number;
  warmup: number;
  warmupIterations?: number;
  timeoutMs: number;
  prompt: string;
  reportCsv?: string;
  failFast?: boolean;
}

function planOf(flags: BenchFlags): BenchPlan {
  const scenarios = unique([...(flags.scenario ?? []), ...(flags.mockScenario ?? [])]);
  const models = unique([...(flags.model ?? []), ...(flags.models ?? [])]);
  const { prompt, iterations, timeoutMs, mock, suite } = flags;
  return {
    ...{ prompt, iterations, timeoutMs, mock },
    scenarios: scenarios.length > 0 ? scenarios : suite ? SUITES[suite] : ['streaming-medium'],
    models: models.length > 0 ? models : ['claude-sonnet-4-6'],
    warmup: flags.warmupIterations ?? flags.warmup,
  };
}

export async function runBench(args: string[], flags: BenchFlags): Promise<void> {
  const plan = planOf(flags);
  const plugins = await Promise.all(unique(flags.plugin).map((path) => pluginOf(path, args, flags)));
  const context = pluginContext(flags);
  const backend = await context.backend();
  const printer = new Printer(flags);
  const measured: Measurement[] = [];
  const { iterations, warmup, prompt } = plan;

  const cases = benchCases(plugins, backend, {
    ...plan,
    failFast: flags.failFast ?? false,
    rerun: ({ plugin, scenario, model }) => [
      'bench',
      ...flagsOf({ plugin: plugin.path, scenario, model, iterations, warmup, prompt, 'timeout-ms': plan.timeoutMs }),
      ...rerunTail(args, flags),
    ],
    onMeasured(measurement) {
      measured.push(measurement);
      print(printer, measurement);
    },
  });
  printer.say(`Sandbox: ${backend.description}`);
  const report = await execute(
    cases.map((it) => printer.watching(it)),
    { ...flags, jobs: 1 },
    context,
    { quiet: true },
  );
  if (iterations < SAMPLES_FOR_P95) printer.say(`With fewer than ${SAMPLES_FOR_P95} iterations, p95 is the maximum.`);
  printer.finish(report);

  if (report.exitCode === 2) return;
  const command = ['crosslab', ...process.argv.slice(2)].map((word, at, words) =>
    words[at - 1] === '--env' ? word.replace(/=.*/s, '') : word.replace(/^(--env=\w+)=.*/s, '$1'),
  );
  saveReport(flags.reportJson, () => inertJson(benchJson(measured, plan, report.startedAt, command)));
  saveReport(flags.reportCsv, () => benchCsv(measured));
}

function print(printer: Printer, { plugin, scenario, model, samples, errors }: Measurement): void {
  const title = `${plugin.name} · ${scenario} · ${model}: ${plural(samples.length, 'sample')}`;
  const [error] = errors;
  if (error) {
    printer.check(checkOf({ ...error.outcome, scenario }, ''), `${title}, ${plural(errors.length, 'wrong run')}`);
    return;
  }
  const spreads = spreadsOf(samples);
  const row = (label: string, cells: readonly string[]) =>
    label.padEnd(12) + cells.map((cell) => cell.padStart(10)).join('');
  printer.verdict('pass', title, [
    row('ms', STATISTICS),
    ...TIMES.map((time) =>
      row(
        LABELS[time],
        STATISTICS.map((name) => spreads[time][name].toFixed(2)),
      ),
    ),
    `${'throughput'.padEnd(12)}${Math.round(throughputOf(samples)).toLocaleString('en').padStart(10)} bytes/s`,
  ]);
}
