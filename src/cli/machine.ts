/** The commands about this machine, not about a subject. */

import { allFrameworks, defaultFrameworks } from '../agents/registry.ts';
import { loadDriver, pinOf, resolveTargets } from '../agents/target.ts';
import { LabError, messageOf } from '../contract/errors.ts';
import { prepareTarget } from '../lab/warm.ts';
import type { Backend } from '../sandbox/backend.ts';
import { chooseBackend, type SandboxChoice, sweepOf } from '../sandbox/choose.ts';
import { type DockerBackend, dockerBackend } from '../sandbox/docker.ts';
import { connectEngine } from '../sandbox/engine.ts';
import { localBackend } from '../sandbox/local.ts';
import type { AgentPin } from '../sandbox/pin.ts';
import { requireRegistry } from '../sandbox/registry.ts';
import { readSettings } from '../sandbox/settings.ts';
import { defaultIds } from '../util/framework-folders.ts';
import { version } from '../util/package.ts';
import { plural } from '../util/text.ts';
import { createContext } from './context.ts';
import { printError } from './print-error.ts';
import { describeCache, describeImages, freeCache, freeImages } from './space.ts';

export async function setUp(flags: { framework?: string[]; sandbox?: SandboxChoice }): Promise<void> {
  // A cluster is not needed here: it only pulls what Docker has built.
  const isForCluster = flags.sandbox === 'kubernetes';
  const { settings, signal, backend: choose } = createContext(isForCluster ? 'docker' : flags.sandbox);
  if (isForCluster) requireRegistry(settings);
  const targets = await resolveTargets(flags.framework, settings, signal);
  const backend = await choose();
  console.log(`Sandbox: ${backend.description}`);
  const push = (pin: AgentPin | undefined) => (backend as DockerBackend).push(pin, console.log, signal);
  if (isForCluster) {
    await backend.prepare(undefined, console.log, signal);
    await push(undefined);
  }
  for (const target of targets) {
    await prepareTarget(backend, target, console.log, signal);
    const { fault, version = '(config-only)' } = target.agent?.pin ?? {};
    if (fault) {
      printError(fault);
      process.exitCode = 2;
      continue;
    }
    if (isForCluster && target.agent) await push(target.agent.pin);
    console.log(`${target.label} ${version} is ready`);
  }
  await backend.close();
}

export async function listFrameworks(flags: { json?: boolean }): Promise<void> {
  const frameworks = (await allFrameworks()).sort((a, b) => Number(b.real) - Number(a.real));
  const rows = await Promise.all(
    frameworks.map(async (it) => ({
      id: it.id,
      name: it.name,
      real: it.real,
      default: defaultIds().includes(it.id),
      version: it.real ? pinOf(it).version : null,
      oldest: it.real ? ((await loadDriver(it)).versions?.oldest ?? pinOf(it).version) : null,
      aliases: it.aliases,
    })),
  );
  if (flags.json) return console.log(JSON.stringify(rows, null, 2));
  const table = [
    ['ID', 'NAME', 'AGENT', 'OLDEST', 'DEFAULT', 'ALIASES'],
    ...rows.map(({ id, name, version, oldest, default: isDefault, aliases }) => [
      id,
      name,
      version ?? 'config-only',
      oldest ?? '',
      isDefault ? 'yes' : '',
      aliases.join(', '),
    ]),
  ];
  const width = (column: number) => Math.max(...table.map((row) => row[column]?.length ?? 0));
  for (const row of table)
    console.log(
      row
        .map((text, column) => text.padEnd(width(column)))
        .join('  ')
        .trimEnd(),
    );
}

/** Exits 2 if the sandbox that `run` would take does not work. */
export async function diagnose({ sandbox: choice = 'auto' }: { sandbox?: SandboxChoice }): Promise<void> {
  const { settings, signal } = createContext();
  console.log(`crosslab ${version} on Node ${process.version}, ${process.platform} ${process.arch}`);
  console.log(describeCache(settings).join('\n'));
  const backends = {
    docker: async () => dockerBackend(settings, await connectEngine(settings)),
    local: () => localBackend(settings),
    ...(choice === 'kubernetes' && { kubernetes: () => chooseBackend(choice, settings, signal) }),
  };
  const working: string[] = [];
  for (const [kind, open] of Object.entries(backends)) {
    if (choice !== 'auto' && choice !== kind) continue;
    try {
      const backend = await open();
      console.log(`\n${(await examine(backend, signal).finally(() => backend.close())).join('\n  ')}`);
      working.push(kind);
    } catch (error) {
      console.log(`\n${kind}: ${messageOf(error)}\n  ${(error instanceof LabError && error.hint) || ''}`);
    }
  }
  console.log(working[0] ? `\nRuns will use the ${working[0]} sandbox.` : '\nNo sandbox works.');
  if (!working[0]) process.exitCode = 2;
}

/** Opens a sandbox, if that needs no download, and says which agents are ready. */
async function examine(backend: Backend, signal: AbortSignal): Promise<string[]> {
  const pins = (await defaultFrameworks()).map(pinOf);
  const ready = (await Promise.all(pins.map(async (pin) => ((await backend.isPrepared(pin)) ? [pin] : [])))).flat();
  const lines = [backend.description];
  if (ready[0] || backend.kind === 'local') {
    const sandbox = await backend.open({ agent: ready[0], signal });
    const { stdout } = await sandbox.run({ argv: ['node', '--version'] }).finally(() => sandbox.dispose());
    lines.push(`a sandbox starts, with Node ${stdout.trim()}`);
  }
  const missing = pins.filter((pin) => !ready.includes(pin)).map(({ id }) => id);
  lines.push(`${plural(ready.length, 'agent')} ready`);
  if (missing.length > 0)
    lines.push(`not yet: ${missing.join(', ')}; \`crosslab setup --sandbox ${backend.kind}\` prepares them`);
  if ('engine' in backend) lines.push(await describeImages((backend as DockerBackend).engine));
  return lines;
}

export async function sweep(flags: {
  run?: string;
  sandbox: 'docker' | 'kubernetes';
  cache?: true;
  images?: true;
}): Promise<void> {
  const settings = readSettings();
  if (flags.cache) console.log(freeCache(settings));
  if (flags.images) console.log(await freeImages(await connectEngine(settings)));
  if (flags.cache || flags.images) return;
  const { own, expired } = await (await sweepOf(flags.sandbox, settings))(flags.run);
  console.log(`Removed ${plural(own.length + expired.length, flags.sandbox === 'docker' ? 'container' : 'pod')}.`);
}
