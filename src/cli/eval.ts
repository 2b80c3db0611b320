import { join, resolve } from 'node:path';
import { resolveSubject } from '../capability/fixtures.ts';
import { loadSubjects } from '../capability/load.ts';
import type { Case } from '../contract/case.ts';
import { LabError } from '../contract/errors.ts';
import { findFramework } from '../framework/load.ts';
import { realAgent, resolveTargets, type Target } from '../lab/agent.ts';
import { batteryCase, selectScenarios } from '../suites/eval/battery.ts';
import { evalCase } from '../suites/eval/cases.ts';
import { loadRecipe, targetOf } from '../suites/exec/recipe.ts';
import { plural } from '../util/text.ts';
import { readUserFile } from '../util/user-file.ts';
import { type Context, createContext } from './context.ts';
import { execute } from './execute.ts';
import { isArmed, liveAccess } from './live.ts';
import type { LiveFlags } from './live-options.ts';
import type { RunFlags } from './options.ts';
import { say } from './print-error.ts';

const TRIAL_SECONDS = 300;

export interface EvalFlags extends RunFlags, LiveFlags {
  framework?: string[];
  plugin?: string;
  trials: number;
  baseline: boolean;
  battery?: boolean;
  case?: string[];
  model?: string[];
}

const flag = (name: string, value: string | number | undefined) => (value === undefined ? [] : [`--${name}=${value}`]);

export async function runEval(path: string | undefined, flags: EvalFlags): Promise<void> {
  const context = createContext(flags.sandbox);
  if (flags.battery) {
    await execute(await planBattery(path, flags, context), { ...flags, jobs: flags.jobs ?? 1 }, context);
    return;
  }
  if (path === undefined) throw new LabError('There is nothing to evaluate.', 'Name a subject, or give --battery.');
  if (flags.case) throw new LabError('--case picks from the battery.', 'Add --battery, or drop --case.');
  const { timeout: _, ...cellFlags } = flags;
  await execute(await planEvals(path, flags, context), cellFlags, context);
}

/** From `NAME` and `FRAMEWORK=NAME`. The second wins. */
async function modelFor(specs: string[] = [], { framework }: Target): Promise<string | undefined> {
  let own: string | undefined;
  for (const [name = '', model] of specs.map((spec) => spec.split(/=(.*)/s)))
    if (model !== undefined && (await findFramework(name)).id === framework.id) own = model;
  return own || specs.findLast((spec) => !spec.includes('='));
}

function liveArgs(flags: EvalFlags, share = 1): string[] {
  if (!flags.live) return [];
  return [
    '--live',
    ...flag('upstream', flags.upstream),
    ...flag('max-requests', Math.floor(flags.maxRequests / share)),
    ...flag('max-tokens', Math.floor(flags.maxTokens / share)),
  ];
}

function announce(flags: EvalFlags, work: string, urls: string[]): void {
  const hosts = [...new Set(urls.map((url) => new URL(url).host))].join(', ');
  const caps = `${plural(flags.maxRequests, 'request')} and ${plural(flags.maxTokens, 'token')}`;
  say(`Live: ${work}, relayed to ${hosts}, capped at ${caps}.`);
}

async function planEvals(path: string, flags: EvalFlags, context: Context): Promise<Case[]> {
  const access = liveAccess(flags, context.settings.hostEnv);
  if (!access) {
    throw new LabError(
      'An eval asks a real model, so it needs both --live and CROSSLAB_LIVE_EVAL=1. Nothing was sent.',
      '`crosslab run` checks for free that the subject loads.',
    );
  }
  const [subject, ...others] = await loadSubjects(resolveSubject(path), {
    exclude: [resolve(flags.out)],
    plugin: flags.plugin,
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
  const urls = targets.map((target) => access(target).upstream.url);
  const backend = await context.backend();
  const cases: Case[] = [];
  for (const target of targets) {
    const model = await modelFor(flags.model, target);
    const rerun = [
      ...['eval', path, ...flag('plugin', flags.plugin), ...flag('framework', target.label), ...flag('model', model)],
      ...[...flag('sandbox', backend.kind), ...flag('trials', trials), ...(baseline ? [] : ['--no-baseline'])],
      ...liveArgs(flags),
    ];
    const trialTimeoutMs = (flags.timeout ?? TRIAL_SECONDS) * 1000;
    cases.push(
      evalCase(subject, { backend, target, live: access(target), model, trials, baseline, trialTimeoutMs, rerun }),
    );
  }
  announce(flags, `up to ${plural(targets.length * evals.length * trials * (baseline ? 2 : 1), 'trial')}`, urls);
  return cases;
}

async function planBattery(path: string | undefined, flags: EvalFlags, context: Context): Promise<Case[]> {
  const { settings, signal } = context;
  const access = liveAccess(flags, settings.hostEnv);
  if (!access && isArmed(settings.hostEnv))
    say('Without --live the model is scripted: nothing is sent, and no live case runs.');
  const chosen = flags.framework && (await resolveTargets(flags.framework, settings, signal));
  const runs = [];
  for (const scenario of selectScenarios(flags.case)) {
    const recipeDir = resolve(resolveSubject(path ?? scenario.recipe));
    const recipe = await loadRecipe(recipeDir);
    if (!access) await readUserFile(join(recipeDir, 'script.yaml'));
    for (const target of chosen ?? [await targetOf(recipe, settings)]) {
      realAgent(target);
      runs.push({ scenario, recipeDir, target, model: await modelFor(flags.model, target) });
    }
  }
  if (access) {
    // Each case is a process of its own, and gets an equal share of the caps.
    if (Math.min(flags.maxRequests, flags.maxTokens) < runs.length)
      throw new LabError(`The caps are too low to share among ${runs.length} cases.`, 'Raise them, or give --case.');
    announce(
      flags,
      plural(runs.length, 'case'),
      runs.map(({ target }) => access(target).upstream.url),
    );
  }
  const backend = await context.backend();
  return runs.map(({ scenario, recipeDir, target, model }) => {
    const args = [...flag('framework', chosen && target.label), ...flag('model', model)];
    const rerun = [
      'eval',
      '--battery',
      ...(path ? [path] : []),
      ...args,
      ...flag('sandbox', backend.kind),
      ...liveArgs(flags),
    ];
    return batteryCase(scenario, { backend, target, recipeDir, liveArgs: liveArgs(flags, runs.length), args, rerun });
  });
}
