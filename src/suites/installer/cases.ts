import { allFrameworks, type Framework, findFramework } from '../../agents/registry.ts';
import { loadDriver, resolveTargets } from '../../agents/target.ts';
import type { Case } from '../../contract/case.ts';
import { LabError } from '../../contract/errors.ts';
import type { Scope } from '../../install/client-schema.ts';
import { prepareTarget } from '../../lab/warm.ts';
import type { Backend } from '../../sandbox/backend.ts';
import type { Settings } from '../../sandbox/settings.ts';
import { defaultIds } from '../../util/framework-folders.ts';
import { didYouMean } from '../../util/spelling.ts';
import { asOperand, flagsOf } from '../../util/text.ts';
import { builtin } from './builtin.ts';
import { runCell } from './cell.ts';
import { external } from './external.ts';
import { HOMES, type Home } from './homes.ts';
import type { Installer } from './installer.ts';
import { isLacking } from './packages.ts';
import { placesFor, placesOf } from './places.ts';
import { BUILTIN, readSpec } from './spec.ts';

/** A cell runs an installer about a hundred times. */
const TIMEOUT_MS = 900_000;

export interface InstallerOptions {
  framework?: string[] | undefined;
  home?: string[] | undefined;
  scope: Scope;
  agents: boolean;
  files?: string | undefined;
}

/** One case for each framework. The back end is asked for only once the input is known to be sound. */
export async function installerCases(
  nameOrFile: string,
  options: InstallerOptions,
  context: { settings: Settings; signal: AbortSignal; backend(): Promise<Backend> },
): Promise<Case[]> {
  const { scope, agents, files } = options;
  const all = await allFrameworks();
  const installer = await loadInstaller(nameOrFile, options, all);
  const homes = selectHomes(options.home);
  const chosen = options.framework ?? defaults(installer, scope, all).map(({ id }) => id);
  const usual = defaultIds();
  // An agent outside the default runs only where it is asked for. Otherwise its files are checked.
  const targets = (await resolveTargets(chosen, context.settings, context.signal)).map((target) => ({
    ...target,
    driver: target.agent?.driver,
    agent: options.framework || usual.includes(target.framework.id) ? target.agent : undefined,
  }));
  const others = await Promise.all(
    all.filter(({ id }) => usual.includes(id)).map(async (it) => ({ framework: it, driver: await loadDriver(it) })),
  );
  const expected = await Promise.all(
    installer.expectedFailures.map(async (it) => ({
      ...it,
      framework: it.framework && (await findFramework(it.framework)).id,
    })),
  );

  const backend = await context.backend();
  const flags = flagsOf({
    sandbox: backend.kind,
    home: options.home && homes.join(','),
    scope: scope !== 'user' && scope,
    files,
  });
  const plan = { installer, backend, homes, areHomesNamed: options.home !== undefined, scope, others };

  return targets.map(({ label, framework, driver, agent }) => ({
    id: `installer/${installer.name}/${label}`,
    suite: 'installer',
    subject: installer.name,
    framework: label,
    rerun: [
      'installer',
      asOperand(nameOrFile),
      '--framework',
      label,
      ...flags,
      ...flagsOf({ 'no-agents': !agents || (framework.real && !agent) }),
    ],
    timeoutMs: TIMEOUT_MS,
    fingerprint: JSON.stringify([installer.fingerprint, homes, plan.areHomesNamed, scope, agents]),
    expectedFailures: expected.filter((it) => (it.framework ?? framework.id) === framework.id),
    async prepare(progress, signal) {
      await backend.prepare(undefined, progress, signal);
      await installer.prepare(backend, progress, signal);
      if (agents && agent) await prepareTarget(backend, { label, framework, agent }, progress, signal);
    },
    run: (cell) => runCell(cell, { label, framework, driver, agent: agents ? agent : undefined }, plan),
  }));
}

async function loadInstaller(nameOrFile: string, { files }: InstallerOptions, all: Framework[]): Promise<Installer> {
  if (nameOrFile.toLowerCase() === BUILTIN) {
    if (files) throw new LabError(`${BUILTIN} has no files to replace.`, 'Leave out --files.');
    return builtin;
  }
  const spec = await readSpec(nameOrFile, files);
  const ids: Record<string, string> = {};
  for (const framework of all) {
    for (const [tool, id] of Object.entries(framework.ids)) if (tool === spec.name) ids[framework.id] = id;
  }
  for (const [name, id] of Object.entries(spec.frameworks)) ids[(await findFramework(name)).id] = id;
  return external(spec, ids);
}

/** Those with a place for something that it installs; of a tool whose ids are on record, only those that it knows. */
function defaults({ name, packages, ids }: Installer, scope: Scope, all: Framework[]): Framework[] {
  const onRecord = all.some((framework) => Object.hasOwn(framework.ids, name));
  const anyMachine = { home: '/home', project: '/project', platform: 'linux' };
  return all
    .filter(({ id }) => !onRecord || Object.hasOwn(ids, id))
    .filter((framework) => {
      const places = placesOf({ framework, driver: undefined }, scope, anyMachine);
      return packages.some((it) =>
        it.members.some(({ kind }) => placesFor(kind, places, it).length > 0 || isLacking(framework, kind)),
      );
    });
}

function selectHomes(names: string[] | undefined): Home[] {
  const wanted = names?.map((name) => name.toLowerCase()) ?? HOMES;
  const unknown = wanted.find((name) => !HOMES.some((home) => home === name));
  if (unknown !== undefined || wanted.length === 0) {
    throw new LabError(
      `Unknown home "${unknown ?? ''}".`,
      `${didYouMean(unknown ?? '', HOMES)}There are: ${HOMES.join(', ')}.`,
    );
  }
  return HOMES.filter((home) => wanted.includes(home));
}
