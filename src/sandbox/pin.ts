import { readFileSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { LabError } from '../contract/errors.ts';
import { packageRoot } from '../util/package.ts';
import { digest } from '../util/text.ts';
import { installStep } from './npm.ts';
import type { Settings } from './settings.ts';

export const PIN_FILES: string[] = ['package.json', 'package-lock.json'];
export const LINKER: string = join(packageRoot, 'frameworks/link-bins.mjs');

/** An npm project that installs one agent at one version. Its first dependency is the agent. */
export interface AgentPin {
  id: string;
  dir: string;
  package: string;
  version: string;
  /** The versions of Node that it runs on, where that is not all of crosslab's: `engines.node` of the pin. */
  node?: string | undefined;
  /** Changes whenever the installed files would. */
  content: string;
  /** Set for another release than the one in the framework's folder. */
  isOther?: true;
  /** Set where the install serves one run, which deletes it. */
  isTemporary?: true;
  /** Why it cannot be installed or run here, once that is known. */
  fault?: LabError | undefined;
}

export function readPin(id: string, dir: string): AgentPin {
  const [manifest = '', lock = ''] = PIN_FILES.map((name) => readFileSync(join(dir, name), 'utf8'));
  const { dependencies, engines } = JSON.parse(manifest);
  const [name = '', version = ''] = Object.entries<string>(dependencies)[0] ?? [];
  return {
    id,
    dir,
    package: name,
    version,
    node: engines?.node,
    content: digest(manifest, lock, readFileSync(LINKER)),
  };
}

/**
 * Installs a pin into `dir`. No install script runs. `npm install` keeps to the lock; unlike `npm ci`, it also accepts
 * a lock that lacks the optional packages of some other systems.
 */
export async function installPin(pin: AgentPin, dir: string, settings: Settings, signal?: AbortSignal): Promise<void> {
  const goal = `install ${pin.package}@${pin.version}`;
  for (const name of PIN_FILES) await copyFile(join(pin.dir, name), join(dir, name));
  // npm's own cache would keep the download.
  const cache = pin.isTemporary ? ['--cache', join(pin.dir, 'npm')] : [];
  const install = ['npm', 'install', '--ignore-scripts', '--include=optional', '--prefix', dir, ...cache];
  await installStep(install, dir, goal, settings, signal);
  await installStep([process.execPath, LINKER], dir, goal, settings, signal);
}
