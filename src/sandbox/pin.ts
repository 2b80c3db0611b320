import { existsSync, readFileSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import { LabError } from '../contract/errors.ts';
import { packageRoot } from '../util/package.ts';
import { displayPath } from '../util/paths.ts';
import { digest } from '../util/text.ts';
import { copyDiskFiles, type DiskFiles, digestDiskFiles, findDiskFiles } from './disk-pin.ts';
import { installStep } from './npm.ts';
import type { Settings } from './settings.ts';

const PIN_FILES = ['package.json', 'package-lock.json'];
export const LINKER: string = join(packageRoot, 'frameworks/link-bins.mjs');

/** An npm project that installs one agent at one version. Its first dependency is the agent; with none, that is on disk. */
export interface AgentPin {
  id: string;
  dir: string;
  package: string;
  version: string;
  /** Set for an agent on disk. `package` is then its program's name, and its version is known only once it runs. */
  disk?: DiskFiles;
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

export interface PinManifest {
  dependencies?: Record<string, string> | undefined;
  engines?: { node?: string | undefined } | undefined;
  crosslab: { bin: Record<string, string>; needs?: string[] | undefined };
}

/** `manifest` is its package.json, where that has been read and checked already. */
export function readPin(id: string, dir: string, manifest?: PinManifest): AgentPin {
  const text = readFileSync(join(dir, 'package.json'), 'utf8');
  const { dependencies = {}, engines, crosslab }: PinManifest = manifest ?? JSON.parse(text);
  const [name, version = ''] = Object.entries(dependencies)[0] ?? [];
  const common = { id, dir, node: engines?.node };
  if (name === undefined) {
    const disk = findDiskFiles(dir, crosslab.bin, crosslab.needs ?? []);
    const content = digest(text, digestDiskFiles(disk), readFileSync(LINKER));
    return { ...common, disk, package: Object.keys(crosslab.bin)[0] ?? id, version: 'disk', content };
  }
  const lock = join(dir, 'package-lock.json');
  if (!existsSync(lock))
    throw new LabError(`There is no ${displayPath(lock)}.`, 'Run `npm install --package-lock-only` in that folder.');
  return { ...common, package: name, version, content: digest(text, readFileSync(lock), readFileSync(LINKER)) };
}

/** Writes the npm project from which a pin is installed. */
export async function layOutPin(pin: AgentPin, dir: string): Promise<void> {
  if (pin.disk) return copyDiskFiles(pin.disk, dir);
  for (const name of PIN_FILES) await copyFile(join(pin.dir, name), join(dir, name));
}

/**
 * Installs a pin into `dir`. No install script runs. `npm install` keeps to the lock; unlike `npm ci`, it also accepts
 * a lock that lacks the optional packages of some other systems.
 */
export async function installPin(pin: AgentPin, dir: string, settings: Settings, signal?: AbortSignal): Promise<void> {
  const goal = `install ${pin.package}@${pin.version}`;
  await layOutPin(pin, dir);
  // npm's own cache would keep the download.
  const cache = pin.isTemporary ? ['--cache', join(pin.dir, 'npm')] : [];
  const install = ['npm', 'install', '--ignore-scripts', '--include=optional', '--prefix', dir, ...cache];
  if (!pin.disk) await installStep(install, dir, goal, settings, signal);
  await installStep([process.execPath, LINKER], dir, goal, settings, signal);
}
