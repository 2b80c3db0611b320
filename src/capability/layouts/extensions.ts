import { asRecord } from '../../util/json.ts';
import { asList, type Document, readDocument } from '../document.ts';
import { hooksInFile } from '../parts/hooks.ts';
import { commandsAt, instructionsAt, subagentsAt } from '../parts/prompts.ts';
import { serversAt } from '../parts/servers.ts';
import { skillsIn } from '../parts/skills.ts';
import type { Manifest, Part } from '../subject.ts';
import { declaredHooks, declaredPaths, type Folder, type Layout, manifestOf } from './layout.ts';

export const GEMINI_MANIFEST = 'gemini-extension.json';
export const QWEN_MANIFEST = 'qwen-extension.json';

export const geminiExtension: Layout = (folder) => {
  const manifest = readDocument(folder.tree, GEMINI_MANIFEST);
  if (!manifest) return undefined;
  const parts = [...sharedParts(folder, manifest, 'GEMINI.md'), ...hooksInFile(folder.tree, 'hooks/hooks.json')];
  return { manifest: { ...manifestOf('gemini-extension', folder, manifest), ...settingsOf(manifest) }, parts };
};

export const qwenExtension: Layout = (folder) => {
  const manifest = readDocument(folder.tree, QWEN_MANIFEST);
  if (!manifest) return undefined;
  const parts = [
    ...sharedParts(folder, manifest, 'QWEN.md'),
    ...commandsAt(folder.tree, 'commands', 'markdown'),
    ...declaredHooks(folder.tree, [manifest], ['hooks/hooks.json']),
  ];
  return { manifest: { ...manifestOf('qwen-extension', folder, manifest), ...settingsOf(manifest) }, parts };
};

function settingsOf({ fields }: Document): Pick<Manifest, 'settings'> {
  const settings = asList(fields.settings).map((setting) => String(asRecord(setting).envVar));
  return settings.length > 0 ? { settings } : {};
}

function sharedParts({ tree, name }: Folder, manifest: Document, contextFile: string): Part[] {
  return [
    ...skillsIn(tree, 'skills', name),
    ...serversAt(manifest, ['mcpServers']),
    ...commandsAt(tree, 'commands', 'toml'),
    ...subagentsAt(tree, 'agents'),
    ...declaredPaths([manifest], 'contextFileName', [contextFile]).flatMap((file) => instructionsAt(tree, file)),
  ];
}
