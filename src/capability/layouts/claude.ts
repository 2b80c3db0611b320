import { asRecord } from '../../util/json.ts';
import { asTexts, type Document, readDocument } from '../document.ts';
import { hooksInFile } from '../parts/hooks.ts';
import { commandsAt, namedCommands, subagentsAt } from '../parts/prompts.ts';
import { serversInFile } from '../parts/servers.ts';
import { skillAt, skillFile, skillsIn } from '../parts/skills.ts';
import type { Manifest, Part } from '../subject.ts';
import {
  declaredHooks,
  declaredPaths,
  declaredServers,
  type Folder,
  type Found,
  type Layout,
  manifestOf,
  uncovered,
} from './layout.ts';

export const CLAUDE_MANIFEST = '.claude-plugin/plugin.json';

export const claudePlugin: Layout = (folder) =>
  folder.tree.isFile(CLAUDE_MANIFEST) || folder.entries?.['claude-plugin'] ? read(folder) : undefined;

/** A plugin with no manifest. Skills and servers alone do not make one: they are at home in any agent. */
export const conventionalPlugin: Layout = (folder) => {
  if (skillFile(folder.tree, '')) return undefined;
  const found = read(folder);
  return found.parts.some(needsPlugin) ? found : undefined;
};

function needsPlugin(part: Part): boolean {
  if (part.kind === 'server') return JSON.stringify(part).includes('CLAUDE_PLUGIN_ROOT');
  return part.kind === 'subagent' ? part.description !== undefined : part.kind !== 'skill';
}

/** Listed commands and agents replace the conventional folders; skills, hooks and servers add to them. */
function read(folder: Folder): Found {
  const { tree, name } = folder;
  const manifest = readDocument(tree, CLAUDE_MANIFEST);
  const entry = folder.entries?.['claude-plugin'];
  const documents = [manifest, entry].filter((document) => document !== undefined);
  // Entries that share the marketplace's root each get only the skills that they list.
  const onlyListed = folder.holdsMarketplace && entry?.fields.skills !== undefined;
  const skills = [...(onlyListed ? [] : ['skills']), ...declaredPaths(documents, 'skills')].flatMap((dir) =>
    skillsIn(tree, dir, name),
  );
  return {
    manifest: { ...manifestOf('claude-plugin', folder, manifest), ...userConfigOf(documents) },
    parts: [
      ...(skills.length || onlyListed ? skills : skillAt(tree, '', name)),
      ...serversInFile(tree, '.mcp.json'),
      ...declaredServers(tree, documents),
      ...hooksInFile(tree, 'hooks/hooks.json'),
      ...declaredHooks(tree, documents),
      ...declaredPaths(documents, 'commands', ['commands']).flatMap((path) => commandsAt(tree, path, 'markdown')),
      ...documents.flatMap((document) => namedCommands(tree, document)),
      ...declaredPaths(documents, 'agents', ['agents']).flatMap((path) => subagentsAt(tree, path)),
    ],
    untested: uncovered(tree, documents, [
      ['lspServers', '.lsp.json', 'language servers'],
      ['outputStyles', 'output-styles', 'output styles'],
      ['monitors', 'monitors/monitors.json', 'monitors, which run only in the terminal UI'],
      ['workflows', 'workflows', 'workflows'],
      ['themes', 'themes', 'themes'],
      ['channels', '', 'channels'],
      ['bin', 'bin', 'the programs that bin/ puts on the PATH'],
      ['settings', 'settings.json', "a plugin's default settings"],
    ]),
  };
}

function userConfigOf(documents: Document[]): Pick<Manifest, 'userConfig'> {
  const options = documents.flatMap(({ fields }) => Object.entries(asRecord(fields.userConfig)));
  const defaults = options.map(([key, option]) => {
    const value = asRecord(option).default;
    return [key, value === undefined ? undefined : asTexts(value).join(',')];
  });
  return defaults.length > 0 ? { userConfig: Object.fromEntries(defaults) } : {};
}
