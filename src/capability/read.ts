import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, posix, resolve } from 'node:path';
import { LabError } from '../contract/errors.ts';
import { isNeeded } from './dependencies.ts';
import { combine, discover } from './discover.ts';
import { readDocument } from './document.ts';
import { CAPACIUM_MANIFESTS } from './layouts/capacium.ts';
import { GEMINI_MANIFEST, QWEN_MANIFEST } from './layouts/extensions.ts';
import type { Folder } from './layouts/layout.ts';
import { instructionsAt } from './parts/prompts.ts';
import { serversInFile } from './parts/servers.ts';
import { skillAt } from './parts/skills.ts';
import { type Located, pluginsIn } from './plugins.ts';
import { readTree } from './read-tree.ts';
import type { Part, Subject } from './subject.ts';
import { Tree } from './tree.ts';

const MANIFEST_NAMES = ['plugin.json', 'marketplace.json', GEMINI_MANIFEST, QWEN_MANIFEST, ...CAPACIUM_MANIFESTS];
const MAX_NOTES = 20;

export interface LoadOptions {
  /** Only this entry of a marketplace. */
  plugin?: string | undefined;
}

export type BareSubject = Omit<Subject, 'config'>;

export interface Reading {
  /** The folder that the user named, with no parts. */
  whole: BareSubject;
  /** They too may have no parts. */
  subjects: BareSubject[];
}

/** Reads the folder without `node_modules`, and again with those that its parts turn out to need. */
export function readSubjects(path: string, options: LoadOptions = {}): Reading {
  const modules: string[] = [];
  const bare = read(path, options, (each) => posix.basename(each) === 'node_modules' && modules.push(each) > 0);
  const [tree, parts] = [new Tree(bare.whole.files), bare.subjects.flatMap((subject) => subject.parts)];
  const unneeded = new Set(modules.filter((each) => !isNeeded(each, tree, parts)));
  if (unneeded.size === modules.length) return bare;
  return read(path, options, (each) => unneeded.has(each) || /(^|\/)node_modules\/(\.bin\/)?crosslab$/.test(each));
}

function read(path: string, options: LoadOptions, skips: (path: string) => boolean): Reading {
  const { dir, file } = locate(path);
  const root = realpathSync.native(dir);
  const { files, leftOut } = readTree(root, dir === resolve(path) ? path : dirname(path), skips);
  const top: Folder = { tree: new Tree(files), name: basename(dir) };

  const plugins = file ? undefined : pluginsIn(top, path, options.plugin);
  if (!plugins && options.plugin !== undefined) throw new LabError(`${path}: not a marketplace`, 'Leave out --plugin.');
  const atTop = { name: top.name, dir: '', tree: top.tree };
  const located = plugins ?? [
    { ...atTop, ...(file ? combine(top.tree, [{ parts: partsOfFile(top, file, path) }]) : discover(top)) },
  ];
  const toSubject = ({ dir: below, tree, ...rest }: Located): BareSubject => ({
    ...rest,
    root: join(root, below),
    files: tree.files,
    notes: notesOn(leftOut, below && `${below}/`),
  });
  return { whole: toSubject({ ...atTop, ...combine(top.tree, []) }), subjects: located.map(toSubject) };
}

/** One that was left out, such as a link that leads outside, does not count. */
export function hasConfig({ files }: BareSubject): boolean {
  return files.some(({ path }) => /^crosslab\.ya?ml$/.test(path));
}

function notesOn(leftOut: Map<string, string>, prefix: string): string[] {
  const all = [...leftOut].filter(([path]) => path.startsWith(prefix));
  const notes = all
    .slice(0, MAX_NOTES)
    .map(([path, why]) => `Left out ${JSON.stringify(path.slice(prefix.length))}: ${why}.`);
  return all.length > MAX_NOTES ? [...notes, `Left out ${all.length - MAX_NOTES} more.`] : notes;
}

/** A manifest's path stands for its plugin; any other file is the only thing to test in its folder. */
function locate(path: string): { dir: string; file?: string } {
  const full = resolve(path);
  if (!path || !existsSync(full)) throw new LabError(`${path}: no such file or folder`, 'Check the path.');
  if (statSync(full).isDirectory()) return { dir: full };
  const file = basename(full);
  if (MANIFEST_NAMES.includes(file)) {
    return { dir: dirname(full).replace(/[/\\](\.(claude|codex)-plugin|\.agents[/\\]plugins)$/, '') };
  }
  if (/^(skill|agents|claude|gemini|qwen)\.md$|\.json$/i.test(file)) return { dir: dirname(full), file };
  throw new LabError(`${path}: not a SKILL.md, an MCP file or a manifest`, 'Name the folder of the skill or plugin.');
}

function partsOfFile({ tree, name }: Folder, file: string, path: string): Part[] {
  if (/^skill\.md$/i.test(file)) return skillAt(tree, '', name);
  if (/\.md$/i.test(file)) return instructionsAt(tree, file);
  const servers = serversInFile(tree, file);
  const fault = servers.length ? undefined : readDocument(tree, file)?.fault;
  if (fault) throw new LabError(`${path}:${fault.line}: ${fault.message}`, 'Mend the JSON on that line.');
  return servers;
}
