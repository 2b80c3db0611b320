/** Pins for other releases of an agent than the one in its folder. */
import { readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import semver from 'semver';
import { LabError } from '../contract/errors.ts';
import { digest } from '../util/text.ts';
import { cachedDir } from './cache.ts';
import { installStep } from './npm.ts';
import { type AgentPin, readPin } from './pin.ts';
import { pickVersion, readPublished, requireReleases } from './published.ts';
import type { Settings } from './settings.ts';

const EXACT = /^\d+\.\d+\.\d+(-[\w.-]+)?$/;

/** `wanted` is a version, a range or a tag. A full version is taken on trust, so that it needs no network. */
export async function findVersion(pin: AgentPin, wanted: string, settings: Settings, signal?: AbortSignal) {
  requireReleases(pin);
  if (EXACT.test(wanted) && semver.valid(wanted)) return wanted;
  return pickVersion(await readPublished(pin, settings, signal), wanted);
}

/** `bin` names the programs that lie elsewhere in that release. Throws if the registry has no such release. */
export async function repin(
  pin: AgentPin,
  { version, bin }: { version: string; bin: Record<string, string> },
  settings: Settings,
  signal?: AbortSignal,
): Promise<AgentPin> {
  if (version === pin.version) return pin;
  const content = Object.keys(bin).length > 0 ? digest(pin.content, JSON.stringify(bin)) : pin.content;
  const dir = join(settings.cacheDir, 'pins', `${pin.id}-${version}-${content}`);
  try {
    await cachedDir(dir, signal, async (draft) => {
      const manifest = JSON.parse(new TextDecoder().decode(readFileSync(join(pin.dir, 'package.json'))));
      manifest.dependencies[pin.package] = version;
      Object.assign(manifest.crosslab.bin, bin);
      await writeFile(join(draft, 'package.json'), JSON.stringify(manifest, null, 2));
      const resolve = ['npm', 'install', '--package-lock-only', '--ignore-scripts', '--prefix', draft];
      await installStep(resolve, draft, `install ${pin.package}@${version}`, settings, signal);
    });
  } catch (error) {
    if (!(error instanceof LabError) || signal?.aborted) throw error;
    // A slip in the version ends the run. A release whose dependencies are gone is an error of its own cells.
    pickVersion(await readPublished(pin, settings, signal), version);
    return { ...pin, dir, version, content, isOther: true, fault: error };
  }
  return { ...readPin(pin.id, dir), isOther: true };
}
