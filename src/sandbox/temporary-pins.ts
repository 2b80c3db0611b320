/** Installs that no other run can find, so that deleting them takes nothing from anyone. */
import { randomUUID } from 'node:crypto';
import { copyFile, mkdir, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Backend } from './backend.ts';
import { type AgentPin, readPin } from './pin.ts';

/** A pin that is older than this belongs to a run that was killed. */
const ABANDONED_MS = 24 * 60 * 60 * 1000;

const homeOf = ({ settings, kind }: Backend) => join(settings.cacheDir, 'temporary', kind);
const read = (id: string, dir: string): AgentPin => ({ ...readPin(id, dir), isOther: true, isTemporary: true });

/** The same release under a content of its own, and so in a folder or an image of its own. */
export async function temporaryPin(pin: AgentPin, backend: Backend): Promise<AgentPin> {
  const owner = randomUUID();
  const dir = join(homeOf(backend), `${pin.id}.${owner}`);
  const manifest = JSON.parse(await readFile(join(pin.dir, 'package.json'), 'utf8'));
  await mkdir(dir, { recursive: true });
  await writeFile(join(dir, 'package.json'), JSON.stringify({ ...manifest, owner }));
  await copyFile(join(pin.dir, 'package-lock.json'), join(dir, 'package-lock.json'));
  return read(pin.id, dir);
}

/** Does nothing to a pin that is not temporary. */
export async function discardPin(pin: AgentPin, backend: Backend): Promise<void> {
  if (!pin.isTemporary) return;
  await backend.discard?.(pin);
  await rm(pin.dir, { recursive: true, force: true, maxRetries: 3 });
}

export async function discardAbandonedPins(backend: Backend): Promise<void> {
  const discard = async (name: string) => {
    const dir = join(homeOf(backend), name);
    if (Date.now() - (await stat(dir)).mtimeMs > ABANDONED_MS)
      await discardPin(read(name.split('.')[0] ?? '', dir), backend);
  };
  // Another run may be at the same work.
  await Promise.allSettled((await readdir(homeOf(backend)).catch(() => [])).map(discard));
}
