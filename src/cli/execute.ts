import { availableParallelism } from 'node:os';
import { setFlagsFromString } from 'node:v8';
import type { Case } from '../contract/case.ts';
import { LabError } from '../contract/errors.ts';
import type { Baseline, LabEvent } from '../contract/events.ts';
import type { Report } from '../contract/report.ts';
import { buildReport } from '../report/build.ts';
import { appendEvent, prepareFolder } from '../report/folder.ts';
import { silentDisplay } from '../report/terminal/progress.ts';
import { planOf, shardOf } from '../runner/plan.ts';
import { runCases } from '../runner/run.ts';
import { Redactor } from '../util/redact.ts';
import { inVariables } from '../util/secrets.ts';
import { plural } from '../util/text.ts';
import type { Context } from './context.ts';
import { displayOn } from './display.ts';
import type { RunFlags } from './options.ts';

const MAX_DEFAULT_JOBS = 8;

export interface ExecuteOptions {
  /** Writes the report folder, but prints nothing: for a command whose stdout has a contract of its own. */
  quiet?: boolean;
  /** Only what is worse than in it fails. */
  baseline?: Baseline | undefined;
  /** Keeps each cell's result for a later run with `reuse`. */
  keepResults?: boolean;
}

/** Runs any suite's cases, shows progress, writes the reports and sets the exit code. */
export async function execute(
  cases: Case[],
  flags: RunFlags & { env?: Record<string, string>; reuse?: boolean },
  context: Context,
  { quiet, baseline, keepResults }: ExecuteOptions = {},
): Promise<Report> {
  // By default V8 lets its heap grow to several times what is live, and agents' requests leave much garbage.
  setFlagsFromString('--heap-growing-percent=20');
  // A bad selection must not cost the user their last report.
  planOf(cases);
  const backend = await context.chosenBackend();
  await prepareFolder(flags.out);

  const redactor = new Redactor(inVariables(flags.env));
  const events: LabEvent[] = [];
  let logFailure: LabError | undefined;
  const display = quiet ? silentDisplay : displayOn(flags.json ? process.stderr : process.stdout);
  if (backend) display.say(`Sandbox: ${backend.description}`);
  if (flags.shard) {
    const { index, total } = flags.shard;
    display.say(`Shard ${index}/${total}: ${shardOf(cases, flags.shard).length} of ${plural(cases.length, 'cell')}`);
  }
  const results = keepResults
    ? (await import('../sandbox/results.ts')).storedResults(context.settings, flags.timeout)
    : undefined;
  const running = runCases(cases, {
    jobs: jobsOf(flags),
    timeoutMs: flags.timeout && flags.timeout * 1000,
    shard: flags.shard,
    baseline,
    results,
    reuse: flags.reuse,
    outDir: flags.out,
    signal: context.signal,
    redactor,
    progress: (text) => display.progress(redactor.text(text)),
    sweep: async () => (await (await context.chosenBackend())?.close()) ?? [],
    emit(raw) {
      const event = redactor.data(raw);
      events.push(event);
      display.event(event);
      try {
        if (!logFailure) appendEvent(flags.out, event);
      } catch (error) {
        logFailure = error as LabError;
        context.abort(logFailure);
      }
    },
  })
    .catch((error) => {
      throw error instanceof LabError ? new LabError(redactor.text(error.message), redactor.data(error.hint)) : error;
    })
    .finally(display.close);
  // What shows the result loads while the cells run.
  const [{ publish }] = await Promise.all([import('./publish.ts'), running]);

  const report = buildReport(events);
  if (logFailure && !report.problems.includes(logFailure.message)) {
    report.problems.push(logFailure.message);
    report.exitCode = 2;
  }
  publish(report, { ...flags, quiet });
  if (logFailure) throw logFailure;
  return report;
}

export function jobsOf({ jobs }: Pick<RunFlags, 'jobs'>): number {
  return jobs ?? Math.min(availableParallelism(), MAX_DEFAULT_JOBS);
}
