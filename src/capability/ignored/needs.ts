/** Where to start looking for the ignored files that a subject relies on. */

import { join } from 'node:path';
import { bytesOf } from '../../util/content.ts';
import { asRecord } from '../../util/json.ts';
import { pathWithin } from '../../util/paths.ts';
import { asTexts } from '../document.ts';
import { sourcesIn } from '../repository/source-signs.ts';
import { isFunction, type Part, type Server, type Subject } from '../subject.ts';
import { below, inside, parentOf, Tree } from '../tree.ts';
import { upwards } from './disk.ts';
import type { Follower } from './follower.ts';
import type { Selection } from './selection.ts';

/** The paths in these files are followed. */
const MANIFESTS = [
  ...['plugin.json', 'gemini-extension.json', 'qwen-extension.json'],
  ...['.claude-plugin/plugin.json', '.claude-plugin/marketplace.json', '.codex-plugin/plugin.json'],
  ...['.agents/plugins/marketplace.json', 'capability.yaml', 'capability.yml', 'capability.json', '.skillpkg.json'],
];
const USUAL_PLACES = [
  ...['SKILL.md', 'skills', 'commands', 'agents', 'hooks/hooks.json', '.mcp.json', 'mcp.json'],
  ...['package.json', 'server.json', 'manifest.json', '.opencode/plugins', '.opencode/plugin'],
];
const TEST = /\.(scenario\.(ya?ml|json)|feature)$/i;
const SCRIPTED_TEST = /\.(test|spec)\.[cm]?[jt]s$/i;

export type Needing = Pick<Subject, 'parts' | 'manifests' | 'files'>;

/** What a folder's layout calls for, before its parts are known. */
export function bringUsualPlaces(selection: Selection, follower: Follower, dir: string): void {
  const found = (paths: string[]) => paths.flatMap((path) => selection.disk.find(below(dir, path)));
  const context = found(['gemini-extension.json']).length > 0 ? ['GEMINI.md'] : [];
  // A skill's file may be made from a template beside it.
  const generated = found(['skills/*/SKILL.md']).filter((path) => !selection.isIgnored(parentOf(path)));
  for (const path of [...found([...MANIFESTS, ...USUAL_PLACES, ...context]), ...generated]) selection.bring(path);
  for (const path of found(MANIFESTS)) follower.file(path, 'settings');
  followConfig(selection, follower, dir);
  follower.package(dir, false);
}

/** Every word of crosslab.yaml that looks like a path is taken for one, whatever its key. */
export function followConfig(selection: Selection, follower: Follower, dir: string): void {
  for (const path of ['crosslab.yaml', 'crosslab.yml'].flatMap((name) => selection.disk.find(below(dir, name)))) {
    selection.bring(path);
    follower.file(path, 'settings');
  }
}

/** What the parts of the subject in `dir` name. */
export function followParts(selection: Selection, follower: Follower, { parts, files }: Needing, dir: string): void {
  for (const part of parts) {
    const release = part.kind === 'server' ? part.release : undefined;
    if (release?.kind !== 'npm') followPart(follower, part, dir, files);
    // Its pack is made apart. This is for the note, and for telling a server by its code.
    else follower.package(below(pathWithin(selection.root, join(release.root, release.own.dir)) ?? ''), false);
  }
  if (!parts.some(({ kind }) => kind === 'server' || kind === 'hook')) return;
  // A build adds modules to a Python package, such as its version, and code may load them by any means.
  for (const path of selection.ignored.entries) {
    const isInPackage = selection.disk.isFile(below(parentOf(path), '__init__.py'));
    if (/\.(py|so|pyd)$/.test(path) && isInPackage) selection.bring(path);
  }
}

function followPart(follower: Follower, part: Part, dir: string, files: Needing['files']): void {
  if (part.kind === 'server') followServer(follower, part, dir, files);
  else if (part.kind !== 'hook') follower.file(below(dir, part.file), 'prose');
  else if (isFunction(part)) follower.file(below(dir, part.file), 'script');
  else {
    const words = asTexts([part.handler.command, part.handler.args].flat());
    // From beside its file, where a launcher may look for the script that it is given.
    follower.command(words, parentOf(below(dir, part.file)));
  }
}

function followServer(follower: Follower, server: Server, dir: string, files: Needing['files']): void {
  const { command = '', args, env, cwd = '', start = [], release } = server;
  if (release?.kind === 'python') {
    const sources = sourcesIn(new Tree(files), release.source ?? '').filter((path) => path.endsWith('.py'));
    for (const path of sources) follower.file(below(dir, path), 'script');
  } else {
    const from = inside(dir, cwd.replace(/^\$\{\w+\}/, '.')) ?? dir;
    const words = [command, ...args, ...start];
    for (const base of new Set([from, below(dir, parentOf(server.file))])) {
      follower.command(words, base);
      follower.command(
        Object.values(env).filter((value) => /[./]/.test(value) || 'PYTHONPATH' in env),
        base,
      );
    }
    // Without them its dependencies would be fetched, whether or not it loads any.
    for (const script of words.filter((word) => /\.[cm]?[jt]s$/.test(word))) {
      const folders = upwards(parentOf(inside(from, script.replace(/^\$\{\w+\}/, '.')) ?? ''));
      const home = folders.find((each) => Object.keys(asRecord(follower.fieldsOf(each).dependencies)).length > 0);
      if (home !== undefined) follower.usingModules.add(home);
    }
  }
}

/** What the author's scenarios, features and mocha files name. */
export function followTests(follower: Follower, files: Needing['files']): void {
  for (const entry of files) {
    if (entry.type !== 'file') continue;
    const isOurs = SCRIPTED_TEST.test(entry.path) && /['"]crosslab['"]/.test(bytesOf(entry.data).toString());
    if (isOurs || TEST.test(entry.path)) follower.file(entry.path, 'steps');
  }
}

/** The files by which a subject's parts were found. */
export function filesOfParts({ parts, manifests }: Needing): string[] {
  const files = parts.map((part) => (part.kind === 'skill' && part.dir ? part.dir : part.file));
  return [...files, ...manifests.flatMap(({ file }) => file ?? [])];
}
