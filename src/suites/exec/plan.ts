import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import * as z from 'zod';
import { realAgent, resolveTarget } from '../../agents/target.ts';
import { resolveSubject } from '../../capability/fixtures.ts';
import { LabError } from '../../contract/errors.ts';
import type { Progress } from '../../contract/events.ts';
import { type LiveFlags, liveAccess } from '../../lab/conversation/live-access.ts';
import { stepSchema } from '../../lab/conversation/steps.ts';
import { chooseBackend, type SandboxChoice } from '../../sandbox/choose.ts';
import type { DockerBackend } from '../../sandbox/docker.ts';
import type { Settings } from '../../sandbox/settings.ts';
import { readYamlFile } from '../../util/user-file.ts';
import { loadRecipe, targetOf } from './recipe.ts';
import type { ExecOptions } from './run.ts';

/** Linux's limit for one argument, which is how an agent gets its prompt, less room for a flag. */
const PROMPT_LIMIT = 128 * 1024 - 64;

export interface ExecRequest extends LiveFlags {
  recipe: string;
  task: string;
  image?: string;
  framework?: string;
  script?: string;
  model?: string;
  sandbox?: SandboxChoice;
  artifacts: string;
}

type ExecPlan = Omit<ExecOptions, 'stop' | 'emit'> & { runId: string };

/** Reads the recipe and the script, and chooses the agent and the sandbox. */
export async function planExec(flags: ExecRequest, settings: Settings, say: Progress): Promise<ExecPlan> {
  const access = liveAccess(flags, settings.hostEnv);
  const recipe = await loadRecipe(resolveSubject(flags.recipe));
  if (Buffer.byteLength(recipe.system + flags.task) > PROMPT_LIMIT)
    throw new LabError('The system text and the task together are over 128 kB.', 'Move some of it into a skill.');
  const script = flags.script ? await readYamlFile(flags.script, z.array(stepSchema)) : [];
  const target = await (flags.framework ? resolveTarget(flags.framework, settings) : targetOf(recipe, settings));
  realAgent(target);
  const live = access?.(target);
  if (live) say(`Live: relaying to ${new URL(live.upstream.url).host}`);

  const backend = await chooseBackend(flags.image ? 'docker' : (flags.sandbox ?? 'auto'), settings);
  // With Docker, the id is also the containers' label, so that whoever reads the stream can look for orphans.
  const runId = `run-${backend.kind === 'docker' ? (backend as DockerBackend).labels()['crosslab.run'] : randomUUID()}`;
  return {
    ...{ recipe, task: flags.task, target, backend, image: flags.image, script, live, runId },
    model: flags.model ?? (live && !flags.framework ? recipe.model : undefined),
    artifactDir: join(flags.artifacts, runId),
    progress: say,
  };
}
