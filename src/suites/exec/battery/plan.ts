import { join, resolve } from 'node:path';
import { modelFor, realAgent, resolveTargets } from '../../../agents/target.ts';
import { resolveSubject } from '../../../capability/fixtures.ts';
import type { Case } from '../../../contract/case.ts';
import { LabError } from '../../../contract/errors.ts';
import type { Progress } from '../../../contract/events.ts';
import { isArmed, type LiveFlags, liveAccess, liveArgs, liveNotice } from '../../../lab/conversation/live-access.ts';
import type { PlanContext } from '../../../sandbox/backend.ts';
import { asOperand, joinedFlags, plural } from '../../../util/text.ts';
import { readUserFile } from '../../../util/user-file.ts';
import { loadRecipe, targetOf } from '../recipe.ts';
import { batteryCase, selectScenarios } from './cases.ts';

export interface BatteryFlags extends LiveFlags {
  framework?: string[];
  case?: string[];
  model?: string[];
}

/** Turns the arguments of `crosslab eval --battery` into cases. */
export async function planBattery(
  path: string | undefined,
  flags: BatteryFlags,
  context: PlanContext,
  say: Progress,
): Promise<Case[]> {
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
    const lives = runs.map(({ target }) => access(target));
    say(liveNotice(flags, plural(runs.length, 'case'), lives));
  }
  const backend = await context.backend();
  if (backend.kind === 'kubernetes')
    throw new LabError(
      'The battery looks for what a run leaves on this machine, and cannot see a cluster.',
      'Use --sandbox docker or local.',
    );
  return runs.map(({ scenario, recipeDir, target, model }) => {
    const args = joinedFlags({ framework: chosen && target.label, model });
    const rerun = [
      'eval',
      '--battery',
      ...(path ? [asOperand(path)] : []),
      ...args,
      `--sandbox=${backend.kind}`,
      ...liveArgs(flags),
    ];
    return batteryCase(scenario, { backend, target, recipeDir, liveArgs: liveArgs(flags, runs.length), args, rerun });
  });
}
