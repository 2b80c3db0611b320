import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import type { EntryInfo } from '../../worker/protocol.ts';
import type { Installation } from './installation.ts';

/** Files this short, such as `{}`, are alike by chance. */
const DISTINCTIVE_BYTES = 32;

/** The files and links of the home and the project, with `~/` before the former. */
export async function listFiles(sandbox: Sandbox): Promise<EntryInfo[]> {
  const [home, project] = await Promise.all([
    sandbox.snapshot(sandbox.paths.home),
    sandbox.snapshot(sandbox.paths.project),
  ]);
  return [...home.map((entry) => ({ ...entry, path: `~/${entry.path}` })), ...project].filter(
    ({ type }) => type !== 'dir',
  );
}

/** The new files that are copies of the subject's, or are named after it. The agent's own plugin cache is its affair. */
export function leftovers({ subject, plugin }: Installation, before: EntryInfo[], after: EntryInfo[]): string[] {
  const old = new Set(before.map(({ path }) => path));
  const hashes = new Set(
    subject.files.flatMap((entry) =>
      entry.type === 'file' && entry.data.length >= DISTINCTIVE_BYTES
        ? [createHash('sha256').update(entry.data).digest('hex')]
        : [],
    ),
  );
  const names = new Set([posix.basename(subject.name), ...subject.manifests.map(({ name }) => name)]);
  const isNamed = (path: string) =>
    path.split('/').some((name) => names.has(name.replace(/^\./, '').split('.')[0] ?? ''));
  const isCached = (path: string) => plugin && path.includes(`/${plugin.marketplace.name}/${plugin.name}/`);
  return after
    .filter(({ path, hash = '' }) => !old.has(path) && !isCached(path) && (hashes.has(hash) || isNamed(path)))
    .map(({ path }) => path);
}
