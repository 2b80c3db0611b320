import { zipSync } from 'fflate';
import type { CellContext } from '../../../contract/case.ts';
import { LabError } from '../../../contract/errors.ts';
import type { Check } from '../../../contract/report.ts';
import type { DockerBackend } from '../../../sandbox/docker.ts';
import { verdicts } from '../../../util/checks.ts';
import { clip } from '../../../util/text.ts';
import type { BehaviourRun } from '../browser/run.ts';
import type { PluginFiles } from '../files.ts';
import { MANIFEST } from '../plugin.ts';
import type { Instance } from './instance.ts';
import { residueChecks } from './residue.ts';
import { runHook } from './scripts.ts';
import { type HostState, readState } from './state.ts';

export interface Lifecycle {
  root: string;
  name: string;
  files: PluginFiles;
  declared: string[];
  instance: Instance;
  backend: DockerBackend;
  behaviour: BehaviourRun | undefined;
}

export async function runLifecycle(lifecycle: Lifecycle, cell: CellContext): Promise<void> {
  const { name, files, declared, instance, behaviour } = lifecycle;
  const { api } = instance;
  if (isListed(name, { listed: await api.list() })) {
    const refusal = await api.uninstall(name);
    if (refusal)
      throw new LabError(
        `The image's own plugin "${name}" cannot be uninstalled: ${refusal}`,
        'Rename yours, or use another --image.',
      );
    cell.facts.notes.push(`The image came with a plugin "${name}", which was uninstalled first.`);
  }
  // Before the baseline, so that what the tests themselves change is not held against the plugin.
  await behaviour?.withoutPlugin();
  const [defaults, before] = [await api.settings(), await readState(instance)];

  const refusal = await api.install(zipSync(Object.fromEntries(files), { level: 1 }));
  const installation = installed(name, refusal, await readState(instance));
  cell.check(installation);
  if (installation.status === 'pass') {
    cell.check(...(await runHook('verify-installed', lifecycle, cell)));
    await behaviour?.withPlugin();
  }
  if (refusal === undefined) cell.check(removed(name, await api.uninstall(name), await readState(instance)));

  // Before the hook, which must not get the chance to tidy up. An install that failed can leave residue too.
  const after = await readState(instance);
  cell.check(...residueChecks(`plugin:${name}`, { before, after, defaults, declared }));
  if (refusal === undefined) cell.check(...(await runHook('verify-uninstalled', lifecycle, cell)));
}

function isListed(name: string, { listed }: Pick<HostState, 'listed'>): boolean {
  return listed.some((plugin) => plugin.is_custom && plugin.name === name);
}

export function installed(name: string, refusal: string | undefined, state: HostState): Check {
  const verdict = verdicts('installed', `plugin:${name}`);
  const manifest = `usr/plugins/${name}/${MANIFEST}`;
  const hint = 'Run `crosslab lint` on the plugin, and see agent-zero.log in the report.';
  if (refusal !== undefined) return verdict.fail(`The host refused it: ${clip(refusal, 1000)}`, { hint });
  if (!state.manifests.includes(manifest))
    return verdict.fail(`The host accepted it, but has no ${manifest}.`, { hint });
  if (!isListed(name, state)) return verdict.fail('The host accepted it, but does not list it.', { hint });
  return verdict.pass(`It is listed, and in usr/plugins/${name}.`);
}

export function removed(name: string, refusal: string | undefined, state: HostState): Check {
  const verdict = verdicts('removed', `plugin:${name}`);
  const hint = 'Look at the uninstall hook, at anything that the plugin leaves running, and at agent-zero.log.';
  if (refusal !== undefined) return verdict.fail(`The host could not uninstall it: ${clip(refusal, 1000)}`, { hint });
  if (isListed(name, state)) return verdict.fail('It is still listed.', { hint });
  if (state.entries.includes(`usr/plugins/${name}`)) return verdict.fail('Its folder is still there.', { hint });
  return verdict.pass('It is no longer listed, and its folder is gone.');
}
