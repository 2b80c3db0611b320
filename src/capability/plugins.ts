import { posix } from 'node:path';
import { LabError } from '../contract/errors.ts';
import { didYouMean } from '../util/spelling.ts';
import { holdsManifest, VENDOR_MANIFESTS } from './builds/manifests.ts';
import { type Contents, combine, discover } from './discover.ts';
import { asText } from './document.ts';
import { AGENT_PLUGIN_MANIFEST } from './layouts/agent-plugin.ts';
import type { Folder } from './layouts/layout.ts';
import { FROM_COMMAND, type Listing, readMarketplaces } from './layouts/marketplace.ts';
import { skillFile } from './parts/skills.ts';
import type { Tree } from './tree.ts';

const MAX_LOCAL_PLUGINS = 1000;

/** A subject, by its folder below the one that the user named. */
export interface Located extends Contents {
  name: string;
  dir: string;
  tree: Tree;
  plugin?: string;
}

interface PluginFolder {
  source: Listing['source'];
  entries: Listing[];
}

/** The plugins of a marketplace, or of a folder of plugins. Undefined for any other folder. */
export function pluginsIn(top: Folder, label: string, only: string | undefined): Located[] | undefined {
  const marketplaces = readMarketplaces(top.tree);
  const listings = marketplaces.flatMap((marketplace) => marketplace.listings);
  const plugins = listings.length ? byName(listings) : pluginFolders(top);
  if (plugins.size === 0) return undefined;
  if (only !== undefined && !plugins.has(only)) throw unknownPlugin(label, only, [...plugins.keys()]);
  const chosen = [...plugins].filter(([name]) => name === (only ?? name));
  if (chosen.filter(([, { source }]) => 'dir' in source).length > MAX_LOCAL_PLUGINS) {
    throw new LabError(`${label}: holds over ${MAX_LOCAL_PLUGINS} plugins`, 'Choose one with --plugin.');
  }

  const title = asText(marketplaces[0]?.document.fields.name) || top.name;
  const located = only === undefined && listings.length ? unlistedRoot(top, listings) : [];
  const untested: Contents['untested'] = [];
  for (const [name, { source, entries }] of chosen) {
    const skip = (reason: string) => untested.push({ id: `plugin:${name}`, reason: reason });
    if ('remote' in source)
      skip(
        source.remote === FROM_COMMAND
          ? 'A command makes this plugin. Run it, and then crosslab on the folder that it prints.'
          : 'It is a remote entry. Check it out, and run crosslab on that folder.',
      );
    else if ('broken' in source) skip(source.broken);
    else {
      const folder = folderOf(top, source.dir, entries);
      const contents = discover(folder);
      const place = { name: plugins.size === 1 && !source.dir ? top.name : `${title}/${name}`, dir: source.dir };
      if (contents.parts.length) located.push({ ...contents, ...place, tree: folder.tree, plugin: name });
      else skip(contents.untested[0]?.reason ?? 'It holds no skill, server, hook, command or subagent.');
    }
  }
  const rest = { ...combine(top.tree, []), name: title, dir: '', tree: top.tree, untested };
  if (!untested.length) return located;
  return [...located, located.some(({ name }) => name === title) ? { ...rest, name: `${title} (marketplace)` } : rest];
}

/** Two vendors' marketplaces may list one plugin. The first says where it is. */
function byName(listings: Listing[]): Map<string, PluginFolder> {
  const plugins = new Map<string, PluginFolder>();
  for (const listing of listings) {
    const plugin = plugins.get(listing.name) ?? { source: listing.source, entries: [] };
    if (!plugin.entries.some(({ format }) => format === listing.format)) plugin.entries.push(listing);
    plugins.set(listing.name, plugin);
  }
  return plugins;
}

/** The subfolders of a folder that is nothing itself, if any of them is a plugin. */
function pluginFolders({ tree }: Folder): Map<string, PluginFolder> {
  const isPlugin = (dir: string) => holdsManifest(tree, dir);
  const own = [
    'skills',
    '.claude/skills',
    '.agents/skills',
    AGENT_PLUGIN_MANIFEST,
    'capability.yaml',
    '.mcp.json',
  ].some((path) => tree.get(path));
  if (own || isPlugin('') || skillFile(tree, '')) return new Map();
  const dirs = ['', 'plugins']
    .map((parent) => tree.list(parent).filter((dir) => tree.isDir(dir) && !posix.basename(dir).startsWith('.')))
    .find((each) => each.some(isPlugin));
  return new Map(dirs?.map((dir) => [posix.basename(dir), { source: { dir }, entries: [] }]));
}

/** A marketplace's root may be a plugin that it does not list. */
function unlistedRoot(top: Folder, listings: Listing[]): Located[] {
  if (listings.some(({ source }) => 'dir' in source && !source.dir)) return [];
  if (!VENDOR_MANIFESTS.some((file) => top.tree.isFile(file))) return [];
  const contents = discover(top);
  return contents.parts.length ? [{ ...contents, name: top.name, dir: '', tree: top.tree }] : [];
}

function folderOf(top: Folder, dir: string, listings: Listing[]): Folder {
  const up = '../'.repeat(dir ? dir.split('/').length : 0);
  return {
    tree: top.tree.subtree(dir),
    name: dir ? posix.basename(dir) : top.name,
    entries: Object.fromEntries(listings.map(({ format, entry }) => [format, { ...entry, file: up + entry.file }])),
    holdsMarketplace: !dir,
  };
}

function unknownPlugin(label: string, plugin: string, names: string[]): LabError {
  const listed = `${names.slice(0, 10).join(', ')}${names.length > 10 ? ' and more' : ''}`;
  return new LabError(`${label}: no plugin named "${plugin}"`, `${didYouMean(plugin, names)}It has ${listed}.`);
}
