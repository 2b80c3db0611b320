import type { Check } from '../../../contract/report.ts';
import { RELAY_FAULT } from '../../../model/budget.ts';
import { describeExit } from '../../../rpc/client.ts';
import { evidence, verdicts } from '../../../util/checks.ts';
import type { Phase } from '../events.ts';
import type { Validation } from '../validate.ts';
import type { ExecObservation } from './observe.ts';

const MARKER = 'EXPERIMENT_OK';
const SPREAD_MS = 50;
const HARD_STOP_MS = 2000;

export interface Run extends ExecObservation, Validation {
  /** The text of the artifact `hello.txt`. */
  hello: string | undefined;
}

export type Expectation = (run: Run, part: string) => Check;

function expectation(id: string, holds: string, fault: (run: Run) => string | false | undefined): Expectation {
  return (run, part) => {
    const { pass, fail } = verdicts(id, part);
    const message = fault(run);
    return message ? fail(message, { evidence: evidence('exchange', 'stdout', run.stdout) }) : pass(holds);
  };
}

const summaryOf = ({ result }: Run) => result?.result.summary ?? '(no result)';
const endOf = ({ events }: Run, phase: Phase) =>
  events.find((event) => event.type === 'tool_end' && event.tool_name === phase);
const phaseWent = (run: Run, phase: Phase, success: boolean) => {
  const end = endOf(run, phase);
  return end?.type === 'tool_end' && end.success === success;
};

export const validStream = expectation(
  'stream',
  'The stream breaks no rule.',
  ({ violation }) => violation && `Line ${violation.line ?? 1}: ${violation.message} [${violation.rule}]`,
);

export const exits = (code: number) =>
  expectation(
    'exit-code',
    `It exited with ${code}.`,
    ({ exit }) => exit.code !== code && `It ${describeExit(exit)}, where ${code} is due.`,
  );

export const succeeds = expectation(
  'outcome',
  'The run succeeded.',
  (run) => !run.result?.result.success && `The run did not succeed: ${summaryOf(run)}`,
);

export const endsAs = (reason: string) =>
  expectation(
    'outcome',
    `It did not succeed, and its summary says "${reason}".`,
    (run) =>
      (run.result?.result.success !== false || !summaryOf(run).toLowerCase().includes(reason)) &&
      `A failure that says "${reason}" is due, but the summary is: ${summaryOf(run)}`,
  );

export const wroteHello = expectation('hello-file', 'hello.txt came back, with its one line.', ({ hello }) => {
  if (hello === undefined) return 'hello.txt is not among the artifacts.';
  return hello.trim().toLowerCase() !== 'hello' && `hello.txt holds ${JSON.stringify(hello.slice(0, 200))}.`;
});

export const saidMarker = expectation(
  'marker',
  `The model itself said ${MARKER}.`,
  ({ result }) =>
    !result?.session_log.split(/^(?=\[\w+\] )/m).some((it) => it.startsWith('[model]') && it.includes(MARKER)) &&
    `The model never said ${MARKER}.`,
);

export const countsTokens = expectation(
  'tokens',
  'Token usage was reported.',
  ({ events }) => !events.some((it) => it.type === 'token_usage' && it.input_tokens > 0) && 'No tokens were reported.',
);

export const streams = expectation(
  'streaming',
  'Events arrived while the agent was at work.',
  ({ events, arrivals }) => {
    const at = (type: string, phase: Phase) =>
      arrivals[events.findIndex((it) => it.type === type && 'tool_name' in it && it.tool_name === phase)] ?? Number.NaN;
    const spread = at('tool_end', 'await') - at('tool_start', 'submit');
    return !(spread > SPREAD_MS) && `The start of submit did not arrive over ${SPREAD_MS} ms before the end of await.`;
  },
);

export const interrupted = expectation(
  'interrupted',
  'It was interrupted while under way.',
  (run) => run.stoppedInMs === undefined && `It ended before it could be interrupted: ${summaryOf(run)}`,
);

export const keepsLog = expectation(
  'log-kept',
  'Capture ran, and the log was kept.',
  (run) => !(phaseWent(run, 'capture', true) && run.result?.session_log) && 'Capture did not run, or the log is empty.',
);

export const failsIn = (phase: Phase) =>
  expectation('phase', `${phase} failed, and no later phase began.`, (run) => {
    const last = run.events.findLast((event) => 'tool_name' in event);
    return !(phaseWent(run, phase, false) && last === endOf(run, phase)) && `The last phase is not a failed ${phase}.`;
  });

/** Slowness is a warning: it says as much about the machine as about the run. */
export const stopsQuickly: Expectation = ({ stoppedInMs = Number.NaN }, part) => {
  const { pass, warn } = verdicts('latency', part);
  const took = `It stopped in ${Math.round(stoppedInMs)} ms`;
  return stoppedInMs <= HARD_STOP_MS ? pass(`${took}.`) : warn(`${took}, where ${HARD_STOP_MS} are allowed.`);
};

export const leavesNothing = expectation(
  'swept',
  'Nothing outlived the run.',
  ({ orphans }) => orphans.length > 0 && `It left behind: ${orphans.join(', ')}.`,
);

/** A fault of the upstream is an error in place of the case's own checks. The sweep always comes last. */
export function judge(run: Run, part: string, expectations: Expectation[]): Check[] {
  const checks = summaryOf(run).startsWith(`run failed: ${RELAY_FAULT}`)
    ? [verdicts('upstream', part).error(summaryOf(run))]
    : expectations.map((expect) => expect(run, part));
  return [...checks, leavesNothing(run, part)];
}
