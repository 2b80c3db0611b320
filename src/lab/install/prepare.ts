import { posix } from 'node:path';
import type { Subject } from '../../capability/subject.ts';
import { LabError } from '../../contract/errors.ts';
import type { Progress } from '../../contract/events.ts';
import { describeExit } from '../../rpc/client.ts';
import type { Backend } from '../../sandbox/backend.ts';
import { digestEntries, type PreparedTree, preparedTree } from '../../sandbox/prepared.ts';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import { clip, shellQuote } from '../../util/text.ts';
import { type PrepareStep, prepareSteps } from './prepare-steps.ts';

/** Below the sandbox's `lab` folder. The subject's copy and the package managers' caches lie side by side in it. */
const STAGE = 'subject';

export interface PreparedSubject {
  subject: Subject;
  /** Why fetching or building failed, with the command's output as its hint. */
  failure: LabError | undefined;
  /** Copies the subject and all that was fetched for it into a sandbox. Returns the copy's path. */
  stage(sandbox: Sandbox): Promise<string>;
}

class StepFailure extends LabError {}

/** Settings go in files, because some agents pass next to no environment to a server. */
async function usePackageCaches(sandbox: Sandbox, offline: boolean, registry: string | undefined): Promise<void> {
  const { home, lab } = sandbox.paths;
  const cache = `${lab}/${STAGE}/.cache`;
  const npm = { cache: `${cache}/npm`, offline, registry, 'update-notifier': false, audit: false, 'fetch-retries': 1 };
  const lines = Object.entries(npm).flatMap(([key, value]) => (value === undefined ? [] : [`${key}=${value}\n`]));
  await sandbox.write(`${home}/.npmrc`, lines.join(''));
  await sandbox.write(
    `${home}/.config/uv/uv.toml`,
    `cache-dir = ${JSON.stringify(`${cache}/uv`)}\noffline = ${offline}\n`,
  );
}

/** Fetches and builds what a subject needs, unless the cache has it. */
export async function prepareSubject(
  subject: Subject,
  backend: Backend,
  progress: Progress,
  signal?: AbortSignal,
): Promise<PreparedSubject> {
  const folder = posix.basename(subject.name).replace(/[^\w-]+/g, '-') || 'subject';
  // npm's cache is keyed by address, so a cell must name the same registry. It gets no credentials.
  const registry = backend.settings.hostEnv.npm_config_registry?.replace(/\/\/[^/]*@/, '//');
  let tree: PreparedTree | undefined;

  async function stage(sandbox: Sandbox, network = false): Promise<string> {
    const { lab, stage: dir } = sandbox.paths;
    // What was fetched or built may hold the path where that happened.
    if (tree && dir !== `${lab}/${STAGE}`) await sandbox.writeTree(lab, [{ type: 'link', path: STAGE, target: dir }]);
    if (tree) await sandbox.writeTree(dir, await tree.load());
    else await sandbox.writeTree(`${dir}/${folder}`, [{ path: '.', type: 'dir' }, ...subject.files]);
    if (tree || network) await usePackageCaches(sandbox, !network, registry);
    return `${dir}/${folder}`;
  }

  async function build(sandbox: Sandbox, steps: PrepareStep[], network: boolean): Promise<string> {
    const root = await stage(sandbox, network);
    for (const { argv, dir } of steps) {
      progress(`Preparing ${subject.name}: ${shellQuote(argv)}`);
      const result = await sandbox.run({ argv, cwd: `${root}/${dir}`, env: subject.config.env });
      if (result.code === 0) continue;
      throw new StepFailure(
        `\`${shellQuote(argv)}\` ${describeExit(result)}.`,
        clip(result.stdout + result.stderr, 2000),
      );
    }
    return posix.dirname(root);
  }

  const all = prepareSteps(subject);
  try {
    for (const network of [true, false]) {
      const steps = all.filter((step) => step.network === network);
      if (steps.length === 0) continue;
      const content = [
        folder,
        digestEntries(subject.files),
        JSON.stringify([all, network, registry, subject.config.env]),
      ];
      tree = await preparedTree(backend, content, (sandbox) => build(sandbox, steps, network), signal, { network });
    }
    return { subject, failure: undefined, stage };
  } catch (error) {
    if (error instanceof StepFailure) return { subject, failure: error, stage };
    throw error;
  }
}
