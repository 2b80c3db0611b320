import type { Target } from '../../../agents/target.ts';
import type { Eval } from '../../../capability/evals.ts';
import type { Subject } from '../../../capability/subject.ts';
import { type Case, type CellContext, fulfils } from '../../../contract/case.ts';
import { LabError } from '../../../contract/errors.ts';
import type { Check } from '../../../contract/report.ts';
import type { Live } from '../../../lab/conversation/traffic.ts';
import { type PreparedSubject, prepareSubject } from '../../../lab/install/prepare.ts';
import type { Backend } from '../../../sandbox/backend.ts';
import { verdicts } from '../../../util/checks.ts';
import { didYouMean } from '../../../util/spelling.ts';
import { digest } from '../../../util/text.ts';
import { timeLimit } from '../../../util/waiting.ts';
import { ladderCases } from '../cases.ts';
import { evalChecks, triggerOf } from './eval-checks.ts';
import { type Bench, type EvalTrial, runTrial } from './trial.ts';
import { isObservable } from './uses.ts';

const LONGEST_TIMER_MS = 2 ** 31 - 1;

export interface EvalOptions {
  backend: Backend;
  target: Target;
  live: Live;
  model: string | undefined;
  /** For each prompt, with the subject; and as many without it if `baseline` is set. */
  trials: number;
  baseline: boolean;
  trialTimeoutMs: number;
  rerun: string[];
}

/** One subject in one framework: the free ladder, then the trials. */
export function evalCase(subject: Subject, options: EvalOptions): Case {
  const { backend, target, trials, trialTimeoutMs } = options;
  const evals = subject.config.evals ?? [];
  const ladder = ladderCases(subject, [target], { backend, scope: 'user', path: subject.root })[0] as Case;
  let prepared: PreparedSubject;
  return {
    ...ladder,
    id: `eval ${subject.name} ${target.label}`,
    suite: 'eval',
    rerun: options.rerun,
    timeoutMs: Math.min((ladder.timeoutMs ?? 0) + evals.length * trials * 2 * trialTimeoutMs, LONGEST_TIMER_MS),
    fingerprint: digest(ladder.fingerprint ?? '', JSON.stringify([trials, options.baseline, options.model])),

    async prepare(progress, signal) {
      await ladder.prepare?.(progress, signal);
      prepared = await prepareSubject(subject, backend, progress, signal);
    },

    async run(cell) {
      const rungs = await climbFirst(ladder, cell);
      const tools = [...new Set(rungs.map(({ part }) => part).filter((part) => /^tool:.*\//.test(part)))];
      const bench = { ...options, prepared, tools, timeoutMs: trialTimeoutMs, signal: cell.signal, facts: cell.facts };
      const host = new URL(options.live.upstream.url).host;
      cell.facts.notes.push(`Live trials go to ${host}, with ${options.model ?? "the agent's default model"}.`);
      for (const [index, spec] of evals.entries()) {
        const name = spec.name ?? String(index + 1);
        const part = `eval:${name}`;
        const obstacle = obstacleTo(part, spec, subject, rungs, ladder);
        if (obstacle) cell.check(obstacle);
        else {
          const done = await runTrials(bench, spec, options);
          const checks = evalChecks(part, spec, done);
          cell.check(...checks);
          // Reports print no message of a pass, and here the message is the result.
          for (const { status, message } of checks) if (status === 'pass') cell.facts.notes.push(`${part}: ${message}`);
          await cell.attach(`trials-${name}.json`, JSON.stringify({ prompt: spec.prompt, trials: done }, null, 2));
        }
      }
    },
  };
}

/** Runs the ladder inside the cell, under its own time limit, and ends its sandbox before any trial. */
async function climbFirst(ladder: Case, cell: CellContext): Promise<Check[]> {
  const rungs: Check[] = [];
  const cleanups: (() => unknown)[] = [];
  const limit = timeLimit(cell.signal, ladder.timeoutMs, new LabError('The ladder timed out.', 'Try `crosslab run`.'));
  try {
    await ladder.run({
      ...cell,
      signal: limit.signal,
      check: (...checks) => void rungs.push(...checks),
      defer: (cleanup) => void cleanups.unshift(cleanup),
    });
  } finally {
    limit.clear();
    cell.check(...rungs);
    for (const cleanup of cleanups) await cleanup();
  }
  return rungs;
}

/** Why an eval is not worth paying for. A failure that the author expects holds up only the evals of that part. */
function obstacleTo(id: string, spec: Eval, { parts }: Subject, rungs: Check[], ladder: Case): Check | undefined {
  const { skip, error } = verdicts('trials', id);
  const isExpected = (rung: Check) => ladder.expectedFailures?.some((it) => fulfils(it, rung));
  const red = rungs.find(
    (rung) =>
      (rung.status === 'fail' || rung.status === 'error') &&
      rung.id !== 'removed' &&
      (!isExpected(rung) || rung.part === spec.part),
  );
  if (red) return skip(`Not paid for: ${red.part} did not pass \`${red.id}\` in the ladder.`);
  if (
    !rungs.some(({ id, status }) => id === 'advertised' && (status === 'pass' || status === 'warn')) &&
    triggerOf(spec)
  )
    return skip('Not paid for: this framework offers the model no part of the subject.');
  if (triggerOf(spec) === undefined) return undefined;

  const visible = [
    ...rungs.map(({ part }) => part).filter((part) => /^(tool|server):/.test(part)),
    ...parts.flatMap((part) =>
      (part.kind === 'skill' || part.kind === 'subagent') && isObservable(part, parts, spec.prompt) ? part.id : [],
    ),
  ];
  if (spec.part ? visible.includes(spec.part) : visible.length > 0) return undefined;
  return error(
    `Not paid for: ${spec.part ?? 'the subject'} is or has no skill, tool or subagent whose use would show.`,
    {
      hint: `${didYouMean(spec.part ?? '', visible)}A skill needs a body with words of its own. Or expect only text or files.`,
    },
  );
}

/** The two arms take turns, so that a cap or a change at the provider hits both alike. */
async function runTrials(bench: Bench, spec: Eval, { trials, baseline }: EvalOptions): Promise<EvalTrial[]> {
  const done: EvalTrial[] = [];
  for (let round = 0; round < trials && !bench.signal.aborted; round++)
    for (const withSubject of baseline ? [true, false] : [true]) done.push(await runTrial(bench, spec, withSubject));
  bench.signal.throwIfAborted();
  return done;
}
