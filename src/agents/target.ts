import { extname } from 'node:path';
import { LabError } from '../contract/errors.ts';
import { type AgentPin, readPin, repin } from '../sandbox/pin.ts';
import type { Settings } from '../sandbox/settings.ts';
import type { Driver } from './driver.ts';
import { type Framework, findFramework, realFrameworks } from './registry.ts';

/** A framework at one version. `agent` is absent for one that is config-only. */
export interface Target {
  /** As reports show it: the id, with `@version` where one was asked for. */
  label: string;
  framework: Framework;
  agent: { pin: AgentPin; driver: Driver } | undefined;
}

export function pinOf({ id, dir }: Framework): AgentPin {
  return readPin(id, dir);
}

export async function loadDriver({ id }: Framework): Promise<Driver> {
  const driver = new URL(`../../frameworks/${id}/driver${extname(import.meta.url)}`, import.meta.url);
  return (await import(driver.href)).default;
}

/** Takes `codex`, `codex@0.170.0` or `codex@latest`. Another version than the pinned one needs the network, once. */
export async function resolveTarget(spec: string, settings: Settings, signal?: AbortSignal): Promise<Target> {
  const [, name = '', version] = /^(.*?)(?:@(.+))?$/s.exec(spec) ?? [];
  const framework = await findFramework(name);
  const label = version ? `${framework.id}@${version}` : framework.id;
  if (!framework.real) {
    if (version) throw new LabError(`${framework.name} is config-only, so it has no versions.`, `Use ${framework.id}.`);
    return { label, framework, agent: undefined };
  }
  const pin = version ? await repin(pinOf(framework), version, settings, signal) : pinOf(framework);
  return { label, framework, agent: { pin, driver: await loadDriver(framework) } };
}

/** With no `specs`, every real framework. */
export async function resolveTargets(specs: string[] | undefined, settings: Settings, signal?: AbortSignal) {
  const wanted = specs ?? (await realFrameworks()).map(({ id }) => id);
  const targets = await Promise.all(wanted.map((spec) => resolveTarget(spec, settings, signal)));
  return [...new Map(targets.map((target) => [target.label, target])).values()];
}

export function realAgent({ agent, framework }: Target): NonNullable<Target['agent']> {
  if (agent) return agent;
  throw new LabError(
    `${framework.name} is config-only: it has no agent to run.`,
    '`crosslab frameworks` shows the real ones.',
  );
}

/** A target's model, from a list of `NAME` and `FRAMEWORK=NAME`. The second form wins. */
export async function modelFor(specs: string[] = [], { framework }: Target): Promise<string | undefined> {
  let own: string | undefined;
  for (const [name = '', model] of specs.map((spec) => spec.split(/=(.*)/s)))
    if (model !== undefined && (await findFramework(name)).id === framework.id) own = model;
  return own || specs.findLast((spec) => !spec.includes('='));
}
