/** What an author's installer has put in, read from the files that it changed. */

import { join, posix } from 'node:path';
import type { Target } from '../../agents/target.ts';
import { agentFiles } from '../../capability/builds/agent-files.ts';
import { numberedAfter } from '../../capability/builds/assemble.ts';
import { excluder } from '../../capability/builds/exclude.ts';
import { partsInPlaces } from '../../capability/builds/in-places.ts';
import { holdsManifest } from '../../capability/builds/manifests.ts';
import { readerOf } from '../../capability/builds/readers.ts';
import { discover } from '../../capability/discover.ts';
import type { Manifest, Part, Subject } from '../../capability/subject.ts';
import { Tree } from '../../capability/tree.ts';
import { bytesOf, hashOf, type SourceEntry } from '../../util/content.ts';
import { unique } from '../../util/lists.ts';
import { displayPath } from '../../util/paths.ts';
import { firstManifest } from './manifests.ts';

const PLUGIN_STORE = /^~\/.*(plugins|extensions)\//;
const HOLDS_SERVERS = /"mcp\w*"\s*:\s*\{\s*"|^\[mcp\w*\./im;
const HOLDS_HOOKS = /"hooks"\s*:\s*\{\s*"/;

export interface Installed {
  subject: Subject;
  /** The folders in which the agent keeps its own copies of plugins, as `~/…`. */
  stores?: string[];
  /** Set where it used the agent's own plugin mechanism. `dirs` are the plugin's copies, as `~/…` or in the checkout. */
  plugin?: { manifest: Manifest; dirs: string[] };
}

/** `changed` has the home's files as `~/…`, and the project's. */
export function partsInChanges(changed: SourceEntry[], { framework }: Target): Pick<Subject, 'parts' | 'untested'> {
  return partsInPlaces(treeOf(changed), readerOf(framework.id, framework.dir), (place) => place);
}

export function installedFrom(checkout: Subject, changed: SourceEntry[], target: Target): Installed {
  const tree = treeOf(changed);
  const loose = partsInChanges(changed, target);
  const stored = pluginsIn(tree, target).filter(({ dir }) => PLUGIN_STORE.test(dir));
  const plugins = [...stored, ...enabledIn(checkout, changed, target)];
  // A marketplace's clone holds a plugin whether or not it is installed.
  const isClone = ({ dir }: { dir: string }) => dir.includes('/marketplaces/');
  const first = plugins.find((plugin) => !isClone(plugin));
  const copies = first ? [first, ...plugins.filter(({ manifest }) => manifest.name === first.manifest.name)] : [];
  const ofPlugin = first?.contents.parts.filter(({ formats }) => formats.includes(first.manifest.format)) ?? [];
  const found = [...ofPlugin, ...numberedAfter(ofPlugin, loose.parts)];
  const { files } = treeOf([
    ...(first?.tree.files ?? checkout.files),
    ...changed.filter(({ path }) => !isIn(path, copies)),
  ]);

  const sources = sourcesOf(found, new Tree(files), checkout);
  const isExcluded = excluder(checkout.config.exclude);
  const origins = found.map(({ file }) => [
    file,
    sources.has(file) ? displayPath(join(checkout.root, sources.get(file) ?? '')) : file,
  ]);
  // Until now, every part of the other builds seemed to be missing from this one.
  const isLacking = ({ id }: { id: string }) =>
    !found.some((part) => part.id === id || (part.kind === 'hook' && id.startsWith('hook:')));
  const reason = `The installer wrote it, and not all of it is where ${target.framework.name} is known to read such things.`;
  const unread = unreadFiles(tree, loose.parts).filter((file) => !isIn(file, [...copies, ...stored.filter(isClone)]));
  return {
    subject: {
      ...checkout,
      files,
      parts: found.filter(({ file }) => !isExcluded(sources.get(file) ?? '')),
      manifests: first ? [first.manifest] : [],
      untested: [
        ...checkout.untested.filter(isLacking),
        ...loose.untested,
        ...unread.map((file) => ({ id: `file:${file}`, reason })),
      ],
      origins: Object.fromEntries(origins),
    },
    stores: stored.map(({ dir }) => dir),
    ...(first && { plugin: { manifest: first.manifest, dirs: unique(copies.map(({ dir }) => dir)) } }),
  };
}

/** Files for agents that gave no part, and settings that hold servers or hooks which were not found as such. */
function unreadFiles(tree: Tree, parts: Part[]): string[] {
  const used = new Set(
    parts.flatMap((part) => [part, ...(part.kind === 'instructions' ? part.imports : [])]).map(({ file }) => file),
  );
  // An installer may keep its files in a folder of its own, and link to them.
  const isLinkedTo = (file: string) => [...used].some((other) => tree.hash(other) === tree.hash(file));
  const isMissed = (file: string, kind: Part['kind'], sign: RegExp) =>
    sign.test(tree.text(file)) && !parts.some((part) => part.file === file && part.kind === kind);
  return agentFiles(tree).flatMap(({ file, kind }) => {
    const isUnread =
      kind === 'settings'
        ? isMissed(file, 'server', HOLDS_SERVERS) || isMissed(file, 'hook', HOLDS_HOOKS)
        : !used.has(file) && !isLinkedTo(file);
    return isUnread ? file : [];
  });
}

const isIn = (path: string, plugins: { dir: string }[]) => plugins.some(({ dir }) => path.startsWith(`${dir}/`));

/** With the folders that the files lie in. Of two entries at one path, the later counts. */
function treeOf(entries: SourceEntry[]): Tree {
  const byPath = new Map<string, SourceEntry>();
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
function enabledIn(checkout: Subject, changed: SourceEntry[], target: Target) {
  const configs = changed.flatMap((it) =>
    it.type === 'file' && /^~\/[^/]+\/[^/]+\.(json|toml)$/.test(it.path) ? bytesOf(it.data) : [],
  );
  return pluginsIn(new Tree(checkout.files), target).filter(({ manifest }) =>
    configs.some((data) => data.includes(`"${manifest.name}@`)),
  );
}

/** For each part's file that was copied unchanged: the path that its author knows. */
function sourcesOf(parts: Part[], tree: Tree, { files }: Subject): Map<string, string> {
  const sizes = new Set(parts.map(({ file }) => tree.size(file)));
  const alike = files.flatMap((it) => (it.type === 'file' && sizes.has(it.data.length) ? it : []));
  const shallowLast = alike.toSorted((a, b) => b.path.split('/').length - a.path.split('/').length);
  const byHash = new Map(shallowLast.map(({ path, data }) => [hashOf(data), path]));
  return new Map(
    parts.flatMap(({ file }) => {
      const source = byHash.get(tree.hash(file));
      return source ? [[file, source]] : [];
    }),
  );
}
