import { readFileSync } from 'node:fs';
import { copyFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { LabError } from '../contract/errors.ts';
import { packageRoot } from '../util/package.ts';
import { digest } from '../util/text.ts';
import { cachedDir } from './cache.ts';
import { openHost } from './process-pipe.ts';
import type { Settings } from './settings.ts';

export const PIN_FILES: string[] = ['package.json', 'package-lock.json'];
export const LINKER: string = join(packageRoot, 'frameworks/link-bins.mjs');

/** An npm project that installs one agent at one version. Its first dependency is the agent. */
export interface AgentPin {
  id: string;
  dir: string;
  package: string;
  version: string;
  /** Changes whenever the installed files would. */
  content: string;
}

export function readPin(id: string, dir: string): AgentPin {
  const [manifest = '', lock = ''] = PIN_FILES.map((name) => readFileSync(join(dir, name), 'utf8'));
  const [name = '', version = ''] = Object.entries<string>(JSON.parse(manifest).dependencies)[0] ?? [];
  return { id, dir, package: name, version, content: digest(manifest, lock, readFileSync(LINKER)) };
}

/** Runs a step of an install on the host, with the user's npm settings. Returns its stdout. */
async function step(argv: string[], cwd: string, goal: string, settings: Settings, signal?: AbortSignal) {
  const host = await openHost(settings, cwd, signal);
  const env = { npm_config_fetch_retries: '1', npm_config_fetch_retry_mintimeout: '500', npm_config_audit: 'false' };
  const result = await host.run({ argv, env }).finally(() => host.dispose());
  if (result.code === 0) return result.stdout;
  const lines = result.stderr.split('\n').filter((line) => line.trim() && !line.startsWith('npm warn'));
  const cause = result.spawnError ? `${argv[0]} is not on PATH` : lines.slice(0, 3).join('; ') || result.signal;
  throw new LabError(
    `Could not ${goal}: ${cause}`,
    'Agents come from npm, once. Check the version, the network and your npm settings, then run `crosslab setup`.',
  );
}

/**
 * Installs a pin into `dir`. No install script runs. `npm install` keeps to the lock; unlike `npm ci`, it also accepts
 * a lock that lacks the optional packages of some other systems.
 */
export async function installPin(pin: AgentPin, dir: string, settings: Settings, signal?: AbortSignal): Promise<void> {
  const goal = `install ${pin.package}@${pin.version}`;
  for (const name of PIN_FILES) await copyFile(join(pin.dir, name), join(dir, name));
  await step(
    ['npm', 'install', '--ignore-scripts', '--include=optional', '--prefix', dir],
    dir,
    goal,
    settings,
    signal,
  );
  await step([process.execPath, LINKER], dir, goal, settings, signal);
}

/** The pin of another version of the same agent. `wanted` is a version or a tag such as `latest`. */
export async function repin(pin: AgentPin, wanted: string, settings: Settings, signal?: AbortSignal) {
  const goal = `find ${pin.package}@${wanted}`;
  const lookUp = ['npm', 'view', `${pin.package}@${wanted}`, 'version'];
  const exact = /^\d+\.\d+\.\d+(-[\w.-]+)?$/;
  const version = exact.test(wanted) ? wanted : (await step(lookUp, pin.dir, goal, settings, signal)).trim();
  if (!exact.test(version)) throw new LabError(`Could not ${goal}.`, 'Give a full version, or a tag such as latest.');
  if (version === pin.version) return pin;

  const dir = join(settings.cacheDir, 'pins', `${pin.id}-${version}-${pin.content}`);
  await cachedDir(dir, signal, async (draft) => {
    const manifest = JSON.parse(readFileSync(join(pin.dir, 'package.json'), 'utf8'));
    manifest.dependencies[pin.package] = version;
    await writeFile(join(draft, 'package.json'), JSON.stringify(manifest, null, 2));
    const resolve = ['npm', 'install', '--package-lock-only', '--ignore-scripts', '--prefix', draft];
    await step(resolve, draft, goal, settings, signal);
  });
  return readPin(pin.id, dir);
}
