import { extname } from 'node:path';
import { LabError } from '../contract/errors.ts';
import { type AgentPin, readPin } from '../sandbox/pin.ts';
import type { Settings } from '../sandbox/settings.ts';
import { defaultIds, expandAll } from '../util/framework-folders.ts';
import { splitVersion } from '../util/framework-spec.ts';
import type { Driver } from './driver.ts';
import { type Framework, findFramework } from './registry.ts';

/** A framework at one version. `agent` is absent for one that is config-only. */
export interface Target {
  /** As reports show it: the framework's `spec`, with `@version` where one was asked for. */
  label: string;
  framework: Framework;
  /** `caveat` is a sentence, for a release that the driver is not known to work on. */
  agent: { pin: AgentPin; driver: Driver; caveat?: string | undefined } | undefined;
}

export function pinOf({ id, dir }: Framework): AgentPin {
  return readPin(id, dir);
}

async function outsidePin({ id, dir }: Framework): Promise<AgentPin> {
  return readPin(id, dir, await (await import('./pin-schema.ts')).readPinManifest(dir));
}

export async function loadDriver({ id, dir, spec }: Framework): Promise<Driver> {
  if (spec !== id) return (await import('./outside-driver.ts')).loadOutsideDriver(dir);
  const driver = new URL(`../../frameworks/${id}/driver${extname(import.meta.url)}`, import.meta.url);
  return (await import(driver.href)).default;
}

/** Takes `ID`, `ID@1.2.3`, `ID@1.2` or `ID@latest`. Another version needs the network once, and a range or tag always. */
export async function resolveTarget(spec: string, settings: Settings, signal?: AbortSignal): Promise<Target> {
  const { version } = splitVersion(spec);
  const framework = await findFramework(spec);
  const label = version ? `${framework.spec}@${version}` : framework.spec;
  if (!framework.real) {
    if (version)
      throw new LabError(`${framework.name} is config-only, so it has no versions.`, `Use ${framework.spec}.`);
    return { label, framework, agent: undefined };
  }
  const pin = framework.spec === framework.id ? pinOf(framework) : await outsidePin(framework);
  const pinned = { pin, driver: await loadDriver(framework) };
  return { label, framework, agent: version ? await agentAt(pinned, version, settings, signal) : pinned };
}

type Agent = NonNullable<Target['agent']>;

async function agentAt(
  { pin, driver }: Agent,
  wanted: string,
  settings: Settings,
  signal?: AbortSignal,
): Promise<Agent> {
  const [{ findVersion, repin }, { driverAt, outsideRange, programsAt }] = await Promise.all([
    import('../sandbox/repin.ts'),
    import('./versions.ts'),
  ]);
  const version = await findVersion(pin, wanted, settings, signal);
  return {
    pin: await repin(pin, { version, bin: programsAt(driver, version) }, settings, signal),
    driver: driverAt(driver, version),
    caveat: outsideRange(driver, pin.version, version),
  };
}

/** With no `specs`, the default agents. `all` stands for every real one. */
export async function resolveTargets(specs: string[] | undefined, settings: Settings, signal?: AbortSignal) {
  const wanted = specs ? expandAll(specs) : defaultIds();
  const targets = await Promise.all(wanted.map((spec) => resolveTarget(spec, settings, signal)));
  return [...new Map(targets.map((target) => [target.label, target])).values()];
}

export function realAgent({ agent, framework }: Target): Agent {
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
    if (model !== undefined && (await findFramework(name)).spec === framework.spec) own = model;
  return own || specs.findLast((spec) => !spec.includes('='));
}
