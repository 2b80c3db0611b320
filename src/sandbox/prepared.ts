import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { digest } from '../util/text.ts';
import { packEntries, unpackEntries } from '../worker/archive.ts';
import type { Entry } from '../worker/protocol.ts';
import type { Backend } from './backend.ts';
import { cachedDir } from './cache.ts';
import { againIfLost } from './lost.ts';
import type { Sandbox } from './sandbox.ts';

/** Files that were fetched or built once, ready to be written into any sandbox of the same back end. */
export interface PreparedTree {
  load(): Promise<Entry[]>;
}

export function digestEntries(entries: readonly Entry[]): string {
  return digest(
    packEntries(
      entries.map((entry) => (entry.type === 'file' ? { ...entry, mode: (entry.mode ?? 0) & 0o100 } : entry)),
    ),
  );
}

/**
 * Runs `build` in a sandbox that by default has the network, unless the cache holds its result for this `content`.
 * `build` returns the folder to keep. If it throws, nothing is cached.
 */
export async function preparedTree(
  backend: Backend,
  content: string[],
  build: (sandbox: Sandbox) => Promise<string>,
  signal?: AbortSignal,
  { network = true } = {},
): Promise<PreparedTree> {
  const { settings, kind } = backend;
  const system = kind !== 'local' ? settings.baseImage : `${process.platform} ${process.versions.modules}`;
  const dir = join(settings.cacheDir, 'prepared', digest(kind, system, process.arch, ...content));
  const fill = async (draft: string) => {
    await backend.prepare(undefined, () => {}, signal);
    const sandbox = await backend.open({ network, signal });
    try {
      await writeFile(join(draft, 'tree'), packEntries(await sandbox.readTree(await build(sandbox))));
    } finally {
      await sandbox.dispose();
    }
  };
  await againIfLost(() => cachedDir(dir, signal, fill));
  return { load: async () => unpackEntries(await readFile(join(dir, 'tree'))) };
}
