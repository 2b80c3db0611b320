import { modelFor, resolveTargets } from '../../../agents/target.ts';
import { resolveSubject } from '../../../capability/fixtures.ts';
import { loadSubjects } from '../../../capability/load.ts';
import type { Case } from '../../../contract/case.ts';
import { LabError } from '../../../contract/errors.ts';
import type { Progress } from '../../../contract/events.ts';
import { type LiveFlags, liveAccess, liveArgs, liveNotice } from '../../../lab/conversation/live-access.ts';
import type { PlanContext } from '../../../sandbox/backend.ts';
import { asOperand, joinedFlags, plural } from '../../../util/text.ts';
import { evalCase } from './cases.ts';

const TRIAL_SECONDS = 300;

export interface EvalFlags extends LiveFlags {
  framework?: string[];
  plugin?: string;
  trials: number;
  baseline: boolean;
  model?: string[];
  /** For each trial, in seconds. */
  timeout?: number;
}

/** Turns the arguments of `crosslab eval SUBJECT` into cases. */
export async function planEvals(path: string, flags: EvalFlags, context: PlanContext, say: Progress): Promise<Case[]> {
  const access = liveAccess(flags, context.settings.hostEnv);
  if (!access) {
    throw new LabError(
      'An eval asks a real model, so it needs both --live and CROSSLAB_LIVE_EVAL=1. Nothing was sent.',
      '`crosslab run` checks for free that the subject loads.',
    );
  }
  const [subject, ...others] = await loadSubjects(resolveSubject(path), {
    plugin: flags.plugin,
    pluginsOnly: true,
  });
  if (!subject || others.length > 0) throw new LabError(`${path}: holds several plugins`, 'Choose one with --plugin.');
  const { evals, frameworks } = subject.config;
  if (!evals?.length || subject.parts.length === 0) {
    throw new LabError(
      `${path}: has no ${evals?.length ? 'part that the lab can install' : 'evals'}`,
      'List prompts under `evals` in its crosslab.yaml, each as `- prompt: ...`.',
    );
  }
  const wanted = flags.framework ?? frameworks;
  if (wanted.length === 0)
    throw new LabError(
      'No framework is chosen to pay for.',
      'Give --framework, or list `frameworks` in crosslab.yaml.',
    );

  const { trials, baseline } = flags;
  const targets = await resolveTargets(wanted, context.settings, context.signal);
  const lives = targets.map(access);
  const backend = await context.backend();
  const cases: Case[] = [];
  for (const target of targets) {
    const model = await modelFor(flags.model, target);
    const rerun = [
      ...['eval', asOperand(path), ...joinedFlags({ plugin: flags.plugin, framework: target.label, model })],
      ...[...joinedFlags({ sandbox: backend.kind, trials }), ...(baseline ? [] : ['--no-baseline'])],
      ...liveArgs(flags),
    ];
    const trialTimeoutMs = (flags.timeout ?? TRIAL_SECONDS) * 1000;
    cases.push(
      evalCase(subject, { backend, target, live: access(target), model, trials, baseline, trialTimeoutMs, rerun }),
    );
  }
  const most = targets.length * evals.length * trials * (baseline ? 2 : 1);
  say(liveNotice(flags, `up to ${plural(most, 'trial')}`, lives));
  return cases;
}
