import { existsSync } from 'node:fs';
import type { Case } from '../../../contract/case.ts';
import { LabError } from '../../../contract/errors.ts';
import { pullImage } from '../../../sandbox/application.ts';
import type { DockerBackend } from '../../../sandbox/docker.ts';
import type { Settings } from '../../../sandbox/settings.ts';
import { verdicts } from '../../../util/checks.ts';
import { displayPath } from '../../../util/paths.ts';
import { asOperand, flagsOf } from '../../../util/text.ts';
import { findBehaviourFiles, loadBehaviours, type Suite } from '../browser/behaviours.ts';
import { BehaviourRun } from '../browser/run.ts';
import { expectedFailures, loadPlugin } from '../load.ts';
import { findRepository, MANIFEST } from '../plugin.ts';
import { PythonParser } from '../python/parser.ts';
import { declaredPackages } from '../static/dependencies.ts';
import { startInstance } from './instance.ts';
import { RESIDUE_CHECKS } from './residue.ts';
import { runLifecycle } from './run.ts';
import { build } from './scripts.ts';

const DEFAULT_IMAGE = 'agent0ai/agent-zero:latest';
/** The real image can take a quarter of an hour to boot. */
const TIMEOUT_MS = 3600_000;
const RED_PROOF_MS = 30_000;
const CHECKS = ['installed', 'removed', 'verify-installed', 'verify-uninstalled', ...RESIDUE_CHECKS];

export interface LifecycleOptions {
  image?: string | undefined;
  chromium?: string | undefined;
  browser: boolean;
  redProof: boolean;
}

/** The lifecycle of the plugin at `path`. `connect` is called only once the input has been found sound. */
export async function agentZeroCase(
  path: string,
  options: LifecycleOptions,
  settings: Settings,
  connect: () => Promise<DockerBackend>,
): Promise<Case> {
  const repository = await findRepository(path);
  if (!repository) {
    throw new LabError(
      `${path}: ${existsSync(path) ? 'no Agent Zero plugin here' : 'no such folder'}`,
      `Name a folder with a ${MANIFEST}, at its root or in usr/plugins/<name>/.`,
    );
  }
  const { root, plugins, devkit } = repository;
  const image = options.image ?? devkit.a0_image ?? DEFAULT_IMAGE;
  const behaviourFiles = await findBehaviourFiles(root);
  const hasBehaviour = behaviourFiles.specs.length + behaviourFiles.features.length > 0;
  const redProofMs = options.redProof ? redProofCap(settings) : undefined;
  const expected = await expectedFailures(root, CHECKS);
  const backend = await connect();
  const subject = displayPath(path);
  let suite: Suite | undefined;
  let plugin: Awaited<ReturnType<typeof pack>>;

  return {
    id: `agent-zero/${subject}`,
    suite: 'agent-zero',
    subject,
    framework: null,
    rerun: ['agent-zero', asOperand(subject), ...rerunFlags(options)],
    timeoutMs: TIMEOUT_MS,
    expectedFailures: expected,

    async prepare(progress, signal) {
      if (devkit.build) {
        progress(`Building ${subject}: ${devkit.build}`);
        await build(devkit.build, root, settings, signal);
      }
      plugin = await pack(plugins[0], root);
      if (options.browser && hasBehaviour) suite = await loadBehaviours(behaviourFiles, root, options, settings);
      await pullImage(backend, image, progress, signal);
    },

    async run(cell) {
      const { name, title } = plugin;
      if (plugins.length > 1)
        cell.facts.notes.push(`Only ${displayPath(plugins[0])} was tested; name another by its folder.`);
      const instance = await startInstance(backend, { image, env: devkit.e2e_pod_env }, cell);
      const target = { instance, pluginName: name, displayName: devkit.display_name ?? title };
      const behaviour = suite && (await BehaviourRun.start(suite, target, redProofMs, cell));
      await runLifecycle({ ...plugin, root, instance, backend, behaviour }, cell);

      const verdict = verdicts('behaviour', `plugin:${name}`);
      const hint = 'Add tests/e2e/behaviour.mjs, tests/e2e/specs/*.mjs or tests/e2e/features/*.feature.';
      if (!hasBehaviour) cell.check(verdict.warn('Nothing tests what the plugin does once installed.', { hint }));
      else if (!suite) cell.check(verdict.skip('Left out by --no-browser.'));
    },
  };
}

async function pack(dir: string, root: string) {
  const parser = await PythonParser.create();
  try {
    const { files, manifest, source } = await loadPlugin(dir, root, parser);
    const { name, fields } = manifest;
    return { files, name, title: String(fields.title || name), declared: declaredPackages(source) };
  } finally {
    parser.dispose();
  }
}

function redProofCap({ hostEnv }: Settings): number {
  const given = hostEnv.RED_PROOF_TIMEOUT_MS?.trim();
  if (!given) return RED_PROOF_MS;
  if (/^[1-9]\d{0,7}$/.test(given)) return Number(given);
  throw new LabError(`RED_PROOF_TIMEOUT_MS is "${given}".`, 'Give a whole number of milliseconds, such as 60000.');
}

function rerunFlags({ image, chromium, browser, redProof }: LifecycleOptions): string[] {
  return flagsOf({ image, chromium, 'no-browser': !browser, 'no-red-proof': !redProof });
}
