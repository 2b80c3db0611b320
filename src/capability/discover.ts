import { LabError } from '../contract/errors.ts';
import { agentPlugin } from './layouts/agent-plugin.ts';
import { capacium } from './layouts/capacium.ts';
import { claudePlugin, conventionalPlugin } from './layouts/claude.ts';
import { codexPlugin } from './layouts/codex.ts';
import { geminiExtension, qwenExtension } from './layouts/extensions.ts';
import type { Folder, Found } from './layouts/layout.ts';
import { looseParts } from './layouts/loose.ts';
import { npmPackage } from './layouts/npm-package.ts';
import { opencodePlugin } from './layouts/opencode.ts';
import { hooksOf } from './parts/hooks.ts';
import { skillsBelow, skillsIn } from './parts/skills.ts';
import { type Part, partsOf, type Subject } from './subject.ts';
import type { Tree } from './tree.ts';

const MAX_PARTS = 5_000;
const MANIFEST_LAYOUTS = [claudePlugin, codexPlugin, agentPlugin, geminiExtension, qwenExtension, capacium];
const KIND_ORDER: Part['kind'][] = ['skill', 'server', 'hook', 'command', 'subagent', 'instructions'];

export type Contents = Pick<Subject, 'parts' | 'manifests' | 'runtimes' | 'untested'>;

/** Follows manifests first, and searches only where they name nothing. */
export function discover(folder: Folder): Contents {
  const declared = MANIFEST_LAYOUTS.flatMap((layout) => layout(folder) ?? []);
  const packaged = declared.length ? declared : [conventionalPlugin(folder) ?? []].flat();
  const fromNpm = [npmPackage(folder) ?? []].flat();
  const isAlone = fromNpm.length > 0 && packaged.length === 0;
  const unnamed = unnamedParts(folder, isAlone ? fromNpm : packaged);
  // Such a package has no way to name a server.
  const servers = { parts: isAlone ? partsOf(looseParts(folder).parts, 'server') : [] };
  const found = [...packaged, ...fromNpm, unnamed, servers, opencodePlugin(folder) ?? { parts: [] }];
  return combine(folder.tree, found);
}

/** What the packaging leaves out, unless it does so on purpose. */
function unnamedParts(folder: Folder, packaged: Found[]): Found {
  const { tree, name } = folder;
  // The rest of a marketplace's root belongs to its other entries.
  if (folder.holdsMarketplace && folder.entries?.['claude-plugin']?.fields.skills !== undefined) return { parts: [] };
  if (packaged.every(({ parts, untested }) => !parts.length && !untested?.length)) return looseParts(folder);
  const skills = partsOf(
    packaged.flatMap(({ parts }) => parts),
    'skill',
  );
  const choosesSkills = skills.some(({ dir }) => !/^skills\/[^/]+$/.test(dir));
  if (choosesSkills) return { parts: [] };
  const grouped = skillsBelow(tree, 'skills', name);
  return { parts: grouped.length ? grouped : skillsIn(tree, '', name) };
}

/** One part for each thing in the folder, however many manifests include it. */
export function combine(tree: Tree, found: Found[]): Contents {
  const merged = new Map<string, Part>();
  for (const { manifest, parts } of found) {
    for (const part of parts) {
      const key = identity(tree, part);
      const first = merged.get(key) ?? part;
      if (manifest && !first.formats.includes(manifest.format)) first.formats.push(manifest.format);
      merged.set(key, first);
    }
  }
  if (merged.size > MAX_PARTS) {
    throw new LabError(`The subject has over ${MAX_PARTS.toLocaleString('en')} parts.`, 'Name one of its subfolders.');
  }
  const owners = [...merged.values()].filter((part) => part.kind === 'skill' || part.kind === 'subagent');
  const all = [...merged.values(), ...owners.flatMap((owner) => hooksOf(tree, owner))];
  const ordered = all.sort((a, b) => KIND_ORDER.indexOf(a.kind) - KIND_ORDER.indexOf(b.kind));
  const { parts: unique, shadowed } = withUniqueIds(ordered);
  const files = new Set(unique.flatMap(({ kind, file }) => (kind === 'hook' ? [] : file)));
  const parts = unique.filter((part) => part.kind !== 'hook' || !part.owner || files.has(part.file));
  return {
    parts,
    manifests: found.flatMap(({ manifest }) => manifest ?? []),
    runtimes: Object.assign({}, ...found.map(({ runtimes }) => runtimes)),
    untested: [...found.flatMap(({ untested = [] }) => untested), ...shadowed],
  };
}

/** Copies of a skill, as repositories keep one for each agent, are one skill. */
function identity(tree: Tree, part: Part): string {
  if (part.kind === 'skill') return `${part.id}\0${tree.text(part.file)}`;
  return [part.id, tree.get(part.file)?.path ?? part.file, ...(part.kind === 'hook' ? part.path : [])].join('\0');
}

/** An event's handlers are numbered. Of other parts with one name, only the first can be installed. */
function withUniqueIds(all: Part[]): { parts: Part[]; shadowed: Subject['untested'] } {
  const byId = new Map<string, Part[]>();
  const shadowed: Subject['untested'] = [];
  const parts = all.flatMap((part): Part[] => {
    const namesakes = byId.get(part.id) ?? [];
    const rival = part.kind === 'hook' ? undefined : namesakes.find((other) => meet(part, other));
    const id = namesakes.length ? `${part.id}#${namesakes.length + 1}` : part.id;
    namesakes.push(part);
    byId.set(part.id, namesakes);
    if (!rival) return [part.kind === 'hook' ? { ...part, id } : part];
    shadowed.push({ id, reason: `${part.file} has the same name as ${rival.file}, which is tested in its place.` });
    return [];
  });
  return { parts, shadowed };
}

/** Whether some agent would be given both. */
function meet(a: Part, b: Part): boolean {
  return !a.formats.length || !b.formats.length || a.formats.some((format) => b.formats.includes(format));
}
