/** What an author's installer has put in, read from the files that it changed. */
import { join, posix } from 'node:path';
import type { Target } from '../../agents/target.ts';
import { agentFiles } from '../../capability/builds/agent-files.ts';
import { numberedAfter } from '../../capability/builds/assemble.ts';
import { partsInPlaces } from '../../capability/builds/in-places.ts';
import { holdsManifest } from '../../capability/builds/manifests.ts';
import { type Reader, readerNamed } from '../../capability/builds/readers.ts';
import { filesUsedBy } from '../../capability/builds/used-files.ts';
import { discover } from '../../capability/discover.ts';
import type { Manifest, Part, Subject } from '../../capability/subject.ts';
import { Tree } from '../../capability/tree.ts';
import { displayPath } from '../../util/paths.ts';
import { sha256 } from '../../util/tree-diff.ts';
import type { Entry } from '../../worker/protocol.ts';
import { firstManifest } from './manifests.ts';

const PLUGIN_STORE = /^~\/.*(plugins|extensions)\//;

export interface Installed {
  subject: Subject;
  /** Set where it used the agent's own plugin mechanism. `dirs` are the plugin's copies, as `~/…` or in the checkout. */
  plugin?: { manifest: Manifest; dirs: string[] };
}

/** `changed` has the home's files as `~/…`, and the project's. */
export function partsInChanges(changed: Entry[], { framework }: Target): Pick<Subject, 'parts' | 'untested'> {
  return partsInPlaces(treeOf(changed), readerNamed(framework.id) as Reader, (place) => place);
}

export function installedFrom(checkout: Subject, changed: Entry[], target: Target): Installed {
  const tree = treeOf(changed);
  const loose = partsInChanges(changed, target);
  const plugins = [
    ...pluginsIn(tree, target).filter(({ dir }) => PLUGIN_STORE.test(dir)),
    ...enabledIn(checkout, changed, target),
  ];
  // A marketplace's clone holds a plugin whether or not it is installed.
  const first = plugins.find(({ dir }) => !dir.includes('/marketplaces/'));
  const copies = plugins.filter(({ manifest }) => manifest.name === first?.manifest.name);
  const ofPlugin = first?.contents.parts.filter(({ formats }) => formats.includes(first.manifest.format)) ?? [];
  const parts = [...ofPlugin, ...numberedAfter(ofPlugin, loose.parts)];
  const files = treeOf([
    ...(first?.tree.files ?? checkout.files),
    ...changed.filter(({ path }) => !isIn(path, copies)),
  ]).files;

  const used = new Set(
    filesUsedBy({ root: '.', parts: loose.parts, manifests: [] }).map((it) => it.replaceAll('\\', '/')),
  );
  const unread = agentFiles(tree).filter(
    ({ file, kind }) =>
      kind !== 'settings' &&
      !used.has(file) &&
      !isIn(
        file,
        plugins.filter((it) => copies.includes(it) || it.dir.includes('/marketplaces/')),
      ),
  );
  // Until now, every part of the other builds seemed to be missing from this one.
  const isLacking = ({ id }: { id: string }) =>
    !parts.some((part) => part.id === id || (part.kind === 'hook' && id.startsWith('hook:')));
  const reason = `The installer wrote it, but not where ${target.framework.name} is known to read such a file.`;
  return {
    subject: {
      ...checkout,
      files,
      parts,
      manifests: first ? [first.manifest] : [],
      untested: [
        ...checkout.untested.filter(isLacking),
        ...loose.untested,
        ...unread.map(({ file }) => ({ id: `file:${file}`, reason })),
      ],
      origins: originsOf(parts, new Tree(files), checkout),
    },
    ...(first && {
      plugin: { manifest: first.manifest, dirs: [...new Set([first, ...copies].map(({ dir }) => dir))] },
    }),
  };
}

const isIn = (path: string, plugins: { dir: string }[]) => plugins.some(({ dir }) => path.startsWith(`${dir}/`));

/** With the folders that the files lie in. Of two entries at one path, the later counts. */
function treeOf(entries: Entry[]): Tree {
  const byPath = new Map<string, Entry>();
  for (const entry of entries) {
    for (let dir = posix.dirname(entry.path); dir !== '.' && !byPath.has(dir); dir = posix.dirname(dir))
      byPath.set(dir, { path: dir, type: 'dir' });
    byPath.set(entry.path, entry);
  }
  return new Tree([...byPath.values()]);
}

/** The plugins of a tree that the agent can take. */
function pluginsIn(within: Tree, { agent }: Target) {
  return within
    .folders('')
    .filter((dir) => holdsManifest(within, dir))
    .flatMap((dir) => {
      const tree = within.subtree(dir);
      const contents = discover({ tree, name: posix.basename(dir) });
      const manifest = firstManifest(contents, agent?.driver.plugins?.formats ?? []);
      return manifest?.file?.endsWith('.json') ? { dir, tree, contents, manifest } : [];
    });
}

/** An agent may run a local plugin from where it lies, and only note it in its config, as `name@marketplace`. */
function enabledIn(checkout: Subject, changed: Entry[], target: Target) {
  const configs = changed.flatMap((it) =>
    it.type === 'file' && /^~\/[^/]+\/[^/]+\.(json|toml)$/.test(it.path) ? it.data : [],
  );
  return pluginsIn(new Tree(checkout.files), target).filter(({ manifest }) =>
    configs.some((data) => data.includes(`"${manifest.name}@`)),
  );
}

/** A file that was copied unchanged goes by the name that its author knows. */
function originsOf(parts: Part[], tree: Tree, { files, root }: Subject): Record<string, string> {
  const sizes = new Set(parts.map(({ file }) => tree.bytes(file).length));
  const alike = files.flatMap((it) => (it.type === 'file' && sizes.has(it.data.length) ? it : []));
  const shallowLast = alike.toSorted((a, b) => b.path.split('/').length - a.path.split('/').length);
  const byHash = new Map(shallowLast.map(({ path, data }) => [sha256(data), displayPath(join(root, path))]));
  return Object.fromEntries(parts.map(({ file }) => [file, byHash.get(sha256(tree.bytes(file))) ?? file]));
}
