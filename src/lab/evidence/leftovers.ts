import { posix } from 'node:path';
import { partsOf, type Subject } from '../../capability/subject.ts';
import { hashOf } from '../../util/content.ts';
import { diffTrees, type TreeEntry } from '../../util/tree-diff.ts';

/** Files this short, such as `{}`, are alike by chance. */
const DISTINCTIVE_BYTES = 32;
/** Agents name folders of their own so, and a subject may have such a name too. */
const COMMON_NAMES = ['skills', 'agents', 'commands', 'hooks', 'plugins', 'extensions', 'mcp'];

/** A new file that outlived its subject. */
export interface Leftover {
  path: string;
  /** The subject's file that it is a copy of. Undefined if it is only named after the subject. */
  copyOf: string | undefined;
}

/** The new files that are copies of the subject's, or are named after it, but for those that are the agent's own. */
export function leftovers(
  subject: Pick<Subject, 'name' | 'files' | 'manifests' | 'parts'>,
  before: TreeEntry[],
  after: TreeEntry[],
  isAgents: (path: string) => boolean,
): Leftover[] {
  const added = new Set(diffTrees(before, after).flatMap(({ path, change }) => (change === 'added' ? path : [])));
  const candidates = after.filter(({ path, type }) => type !== 'dir' && added.has(path) && !isAgents(path));
  // An agent's backup of its own config can be the same, byte for byte, as the file that declares a server.
  const configs = partsOf(subject.parts, 'server').map(({ file }) => file);
  const originals = new Map(
    subject.files.flatMap((entry) =>
      entry.type === 'file' && entry.data.length >= DISTINCTIVE_BYTES && !configs.includes(entry.path)
        ? [[hashOf(entry.data), entry.path]]
        : [],
    ),
  );
  const names = [posix.basename(subject.name), ...subject.manifests.map(({ name }) => name)].filter(
    (name) => !COMMON_NAMES.includes(name),
  );
  const isNamed = (path: string) =>
    path.split('/').some((name) => names.includes(name.replace(/^\./, '').split('.')[0] ?? ''));
  return candidates
    .map(({ path, hash = '' }) => ({ path, copyOf: originals.get(hash) }))
    .filter(({ path, copyOf }) => copyOf !== undefined || isNamed(path));
}
