import { randomUUID } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { resolveSubject } from '../capability/fixtures.ts';
import { LabError, messageOf } from '../contract/errors.ts';
import { realAgent, resolveTarget } from '../lab/agent.ts';
import { stepSchema } from '../lab/steps.ts';
import { chooseBackend, type SandboxChoice } from '../sandbox/choose.ts';
import type { DockerBackend } from '../sandbox/docker.ts';
import { type Emit, type ExecResult, stamper, strictJson } from '../suites/exec/events.ts';
import { loadRecipe, targetOf } from '../suites/exec/recipe.ts';
import { type ExecOptions, Execution, stoppedAtOnce } from '../suites/exec/run.ts';
import { Stop } from '../suites/exec/stop.ts';
import { oneLine } from '../util/printable.ts';
import { readYamlFile } from '../util/user-file.ts';
import { abortable } from '../util/waiting.ts';
import { liveAccess } from './live.ts';
import type { LiveFlags } from './live-options.ts';
import { printError, say } from './print-error.ts';
import { readSettings } from './settings.ts';

/** Linux's limit for one argument, which is how an agent gets its prompt, less room for a flag. */
const PROMPT_LIMIT = 128 * 1024 - 64;
const EXIT = { success: 0, couldNot: 1, failure: 3 };

export interface ExecFlags extends LiveFlags {
  recipe: string;
  task: string;
  image?: string;
  json: 'true' | 'false';
  resultFile?: string;
  timeout: number;
  framework?: string;
  script?: string;
  model?: string;
  sandbox?: SandboxChoice;
  artifacts: string;
}

export async function execCommand(flags: ExecFlags): Promise<void> {
  const stop = new Stop();
  stop.listen(process);
  stop.after(flags.timeout, process.uptime());
  process.stdout.on('error', () => stop.now('a closed stdout'));
  try {
    const options = await abortable(stop.work, plan(flags, stop)).catch((error) => {
      if (error !== stop.work.reason) throw error;
    });
    const emit = options?.emit ?? emitter(`run-${randomUUID()}`, flags);
    const result = options ? await new Execution(options).run() : stoppedAtOnce(stop, emit);
    if (!result.result.success) say(result.result.summary);
    if (flags.resultFile) writeResult(flags.resultFile, result);
    else if (flags.json === 'true') emit({ type: 'result', result });
    else process.stdout.write(`${result.result.success ? 'success' : 'failure'}: ${oneLine(result.result.summary)}\n`);
    process.exitCode = result.result.success ? EXIT.success : EXIT.failure;
  } catch (error) {
    printError(error);
    process.exitCode = EXIT.couldNot;
  }
  // Work that was abandoned, such as an image build, must not hold a stopped run open.
  if (stop.work.aborted) process.stdout.write('', () => process.exit());
}

async function plan(flags: ExecFlags, stop: Stop): Promise<ExecOptions> {
  const settings = readSettings();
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
    ...{ recipe, task: flags.task, target, backend, image: flags.image, script, live, stop },
    model: flags.model ?? (live && !flags.framework ? recipe.model : undefined),
    artifactDir: join(flags.artifacts, runId),
    emit: emitter(runId, flags),
    progress: say,
  };
}

function emitter(runId: string, { json }: ExecFlags): Emit {
  return stamper(runId, (event) => json === 'true' && process.stdout.write(`${strictJson(event)}\n`));
}

function writeResult(file: string, result: ExecResult): void {
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, `${strictJson(result, 2)}\n`);
  } catch (error) {
    process.stderr.write(`${strictJson(result, 2)}\n`);
    throw new LabError(`${file}: could not be written: ${messageOf(error)}`, 'The result is printed above instead.');
  }
}
