import { setMaxListeners } from 'node:events';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay, setImmediate as nextTurn } from 'node:timers/promises';
import type { Case, CellFacts } from '../contract/case.ts';
import { LabError, messageOf } from '../contract/errors.ts';
import type { Cell, Check } from '../contract/report.ts';
import { CellClock } from '../util/cell-clock.ts';
import { evidence, verdicts } from '../util/checks.ts';
import { unique } from '../util/lists.ts';
import type { Redactor } from '../util/redact.ts';
import { digest, shellQuote } from '../util/text.ts';
import { applyExpectations } from './expectations.ts';
import { requiredChecks } from './proof.ts';
import { machineTrouble, SUSPENDED } from './trouble.ts';

const DEFAULT_TIMEOUT_MS = 180_000;
/** After its signal fires, a case has this long to record what it saw. */
const UNWIND_MS = 1000;
const MAX_TRIES = 3;

export interface CellOptions {
  outDir: string;
  timeoutMs?: number | undefined;
  signal: AbortSignal;
  /** Attachments pass through it. */
  redactor: Redactor;
}

/** Runs one case. Never rejects: whatever goes wrong becomes an `error` check. */
export async function runCell(testCase: Case, options: CellOptions): Promise<Cell> {
  const losses: string[] = [];
  for (let tries = 1; ; tries++) {
    const cell = await tryCell(testCase, options, (why) => losses.push(why));
    if (losses.length < tries || tries === MAX_TRIES || options.signal.aborted) {
      cell.notes.push(...unique(losses.slice(0, tries - 1)).map((why) => `It was run again, because ${why}.`));
      return cell;
    }
  }
}

/** `onLost` is told once if the back end lost a sandbox through no fault of what ran in it. */
async function tryCell(testCase: Case, options: CellOptions, onLost: (why: string) => void): Promise<Cell> {
  const started = performance.now();
  const timeoutMs = options.timeoutMs ?? testCase.timeoutMs ?? DEFAULT_TIMEOUT_MS;
  const own = new AbortController();
  const signal = AbortSignal.any([options.signal, own.signal]);
  setMaxListeners(0, signal);
  const timeout = new LabError(
    `Timed out after ${timeoutMs / 1000} s.`,
    'Something hung, or the machine is too busy. Raise --timeout, or lower --jobs.',
  );
  const trouble = machineTrouble();
  let hasEnded = false;
  const clock = new CellClock(
    signal,
    timeoutMs,
    () => own.abort(timeout),
    (why) => {
      if (hasEnded || signal.aborted) return;
      onLost(why);
      trouble.note('The cell lost its sandbox.');
      own.abort(
        new LabError(`The cell lost its sandbox each time it was run: ${why}.`, "Look at the cluster's events."),
      );
    },
  );

  const facts: CellFacts = {
    frameworkVersion: null,
    sandbox: { kind: 'none', networkBlocked: false },
    agentMs: 0,
    notes: [],
    evidence: [],
  };
  const checks: Check[] = [];
  const cleanups: (() => unknown)[] = [];
  const artifacts: NonNullable<Cell['artifacts']> = [];
  const fault = (error: unknown) => void checks.push(faultCheck(error));

  const resumed = () => {
    // A cell that has started nothing has no time limit to miss.
    if (facts.sandbox.kind !== 'none') trouble.note(SUSPENDED);
  };
  process.setMaxListeners(0).on('SIGCONT', resumed);

  const running = (async () =>
    testCase.run({
      signal,
      facts,
      check: (...added) => void checks.push(...added),
      trouble,
      defer: (cleanup) => void cleanups.unshift(cleanup),
      async attach(name, data) {
        const label = options.redactor.text(name);
        const dir = `artifacts/${digest(testCase.id)}`;
        const artifact = { label, path: `${dir}/${artifacts.length}-${label.replace(/[^\w.-]+/g, '_').slice(-100)}` };
        artifacts.push(artifact);
        await mkdir(join(options.outDir, dir), { recursive: true });
        await writeFile(join(options.outDir, artifact.path), options.redactor.file(data));
      },
    }))();
  const abandoned = new Promise((resolve) => signal.addEventListener('abort', resolve)).then(() =>
    delay(UNWIND_MS, null, { ref: false }),
  );
  await Promise.race([running, abandoned]).catch((error) => signal.aborted || fault(error));
  clock.pause();
  hasEnded = true;
  if (signal.aborted) fault(signal.reason);
  if (checks.length === 0) fault(new LabError('The cell checked nothing.', 'A cell with no check cannot pass.'));
  for (const cleanup of cleanups) await Promise.resolve().then(cleanup).catch(fault);
  own.abort(new LabError('The cell has ended.'));

  // After a suspension, timers fire before the signal is heard.
  await nextTurn();
  process.off('SIGCONT', resumed);

  const { id, suite, subject, framework, require } = testCase;
  const fair = checks.map(trouble.asReported);
  const required = require ? requiredChecks({ ...facts, checks: fair }, require) : [];
  return {
    ...{ id, suite, subject, framework },
    ...facts,
    durationMs: Math.round(performance.now() - started),
    agentMs: Math.round(facts.agentMs),
    rerun: shellQuote(['crosslab', ...testCase.rerun]),
    ...(artifacts.length > 0 && { artifacts }),
    checks: applyExpectations([...fair, ...required], testCase.expectedFailures ?? []),
  };
}

function faultCheck(error: unknown): Check {
  const { error: verdict } = verdicts('completed', 'cell');
  if (error instanceof LabError) return verdict(error.message, error.hint ? { hint: error.hint } : {});
  return verdict(`crosslab itself failed: ${messageOf(error)}`, {
    hint: 'This is a bug in crosslab. Please report it with this evidence.',
    evidence: evidence('text', 'Stack', (error as Error)?.stack ?? ''),
  });
}
