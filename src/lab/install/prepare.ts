import { posix } from 'node:path';
import type { Target } from '../../agents/target.ts';
import type { Subject } from '../../capability/subject.ts';
import { LabError } from '../../contract/errors.ts';
import type { Progress } from '../../contract/events.ts';
import type { Check } from '../../contract/report.ts';
import { describeExit } from '../../rpc/client.ts';
import type { Backend } from '../../sandbox/backend.ts';
import { preparedTree } from '../../sandbox/prepared.ts';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import type { SourceEntry } from '../../util/content.ts';
import { clip, digest, shellQuote } from '../../util/text.ts';
import { subjectFor } from './own-build.ts';
import { missingFromRegistry, usePackageCaches } from './package-caches.ts';
import { prepareReleases } from './prepare-releases.ts';
import { type PrepareStep, prepareSteps } from './prepare-steps.ts';
import type { ReleaseProblem } from './release-facts.ts';

/** Below the sandbox's `lab` folder. The subject's copy and the package managers' caches lie side by side in it. */
const STAGE = 'subject';

export interface PreparedSubject {
  subject: Subject;
  /** Why fetching or building failed, with the command's output as its hint. */
  failure: LabError | undefined;
  /** Names all that was fetched or built for it. Undefined if some of that failed. */
  digest?: string | undefined;
  /** Copies the subject and all that was fetched for it into a sandbox. Returns the copy's path. */
  stage(sandbox: Sandbox): Promise<string>;
  /** A check on one of the repository's own servers, with what packing it showed to be the cause. */
  review?(check: Check): Check;
  /** What a framework gets in its place, where the subject has a build for that one. */
  buildFor?(target: Target): Promise<PreparedSubject> | undefined;
  /** Why some of those servers cannot start at all. */
  unreleased?: ReleaseProblem[];
}

class StepFailure extends LabError {}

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
  const all = prepareSteps(subject);
  const digests: string[] = [];
  let entries: SourceEntry[] = [
    { path: folder, type: 'dir' },
    ...subject.files.map((entry) => ({ ...entry, path: `${folder}/${entry.path}` })),
  ];
  const useCaches = (sandbox: Sandbox, offline: boolean) =>
    usePackageCaches(sandbox, { cache: `${sandbox.paths.lab}/${STAGE}/.cache`, offline, registry });

  async function stage(sandbox: Sandbox): Promise<string> {
    const { lab, stage: dir } = sandbox.paths;
    // What was fetched or built may hold the path where that happened.
    if (digests.length > 0 && dir !== `${lab}/${STAGE}`)
      await sandbox.writeTree(lab, [{ type: 'link', path: STAGE, target: dir }]);
    await sandbox.writeTree(dir, entries);
    // Also after a failed fetch, or `npx` would try the network until it is given up.
    if (all.length > 0) await useCaches(sandbox, true);
    return `${dir}/${folder}`;
  }

  async function build(sandbox: Sandbox, steps: PrepareStep[], network: boolean): Promise<string> {
    const root = `${sandbox.paths.stage}/${folder}`;
    await useCaches(sandbox, !network);
    for (const { argv, dir } of steps) {
      progress(`Preparing ${subject.name}: ${shellQuote(argv)}`);
      const result = await sandbox.run({ argv, cwd: `${root}/${dir}`, env: subject.config.env });
      if (result.code === 0) continue;
      const missing = missingFromRegistry(result.stderr);
      throw new StepFailure(
        `\`${shellQuote(argv)}\` ${describeExit(result)}.${missing ? ` The package registry has no ${missing}.` : ''}`,
        clip(result.stdout + result.stderr, 2000),
      );
    }
    return posix.dirname(root);
  }

  const { config, root: subjectRoot } = subject;
  const releases = await prepareReleases(subject, { backend, config, subjectRoot, registry, progress, signal });
  const prepared = (failure: LabError | undefined): PreparedSubject => ({
    ...releases,
    subject,
    failure,
    digest: failure || releases.digest === undefined ? undefined : digest(releases.digest, ...digests),
    buildFor(target) {
      const own = subjectFor(subject, target);
      return own === subject ? undefined : prepareSubject(own, backend, () => {});
    },
    async stage(sandbox) {
      const root = await stage(sandbox);
      await releases.stage(sandbox, root);
      return root;
    },
  });

  try {
    for (const network of [true, false]) {
      const steps = all.filter((step) => step.network === network);
      if (steps.length === 0) continue;
      const tree = await preparedTree(backend, {
        content: [JSON.stringify([steps, network, registry, config.env])],
        owner: JSON.stringify([subjectRoot, network]),
        base: entries,
        build: (sandbox) => build(sandbox, steps, network),
        network,
        signal,
      });
      entries = tree.entries;
      digests.push(tree.digest);
    }
    return prepared(undefined);
  } catch (error) {
    if (error instanceof StepFailure) return prepared(error);
    throw error;
  }
}
