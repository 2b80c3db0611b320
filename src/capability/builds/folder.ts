/** One folder as the build for one framework: its parts, and what has to be copied for them. */

import { posix } from 'node:path';
import { groupBy } from '../../util/lists.ts';
import { commandLineOf, scriptsOf } from '../hook-source.ts';
import { MCP_FILES } from '../layouts/loose.ts';
import { serversInFile } from '../parts/servers.ts';
import { type Copy, isFunction, type Part } from '../subject.ts';
import { below, inside, parentOf, type Tree } from '../tree.ts';
import { type InPlaces, type Locate, partsInPlaces } from './in-places.ts';
import { allReaders, hiddenFolderOf, type Reader } from './readers.ts';

export interface FolderBuild extends InPlaces {
  copies: Copy[];
}

const isInProject = (place: string) => !place.startsWith('~/');
const withoutHiddenFolder = (place: string) => place.slice((hiddenFolderOf(place)?.length ?? -1) + 1);

/** `dir` may be laid out as a project, with `.codex/hooks.json`, or as the inside of such a folder, with `hooks.json`. */
export function buildIn(tree: Tree, dir: string, reader: Reader): FolderBuild {
  const asProject: Locate = (place, kind) => {
    // At a repository's root, these are for contributors or for all agents alike.
    const isCommon = dir === '' && (kind === 'instructions' || MCP_FILES.includes(place));
    return isInProject(place) && !isCommon ? below(dir, place) : undefined;
  };
  const asInside: Locate = (place) => {
    const folder = hiddenFolderOf(place);
    const isOwn = folder ? reader.folders.includes(folder) : isInProject(place);
    return isOwn ? below(dir, withoutHiddenFolder(place)) : undefined;
  };
  const isProject = dir === '' || tree.list(dir).some((path) => isReadFolder(posix.basename(path), reader));
  const found = partsInPlaces(tree, reader, isProject ? asProject : asInside, true);
  // A script may run only because one of these lists it.
  const configs = reader.places.mcp.filter((place) => !place.includes('/') && tree.isFile(below(dir, place)));
  const copies = found.parts.flatMap((part): Copy[] => [
    ...(isProject ? copiesAsProject(part, dir, reader) : copiesAsInside(part, dir)),
    ...(part.kind === 'instructions' ? part.imports.map(({ file }) => beside(part, file)) : []),
    ...namedBy(part, tree, dir, isProject),
    ...(isProject && importsFromOutside(part, tree, dir) ? restOf(tree, dir) : []),
    ...(part.kind === 'hook' && isFunction(part) ? configs.map((to) => ({ from: below(dir, to), to })) : []),
  ]);
  const distinct = groupBy(copies, ({ to }) => to).map(([first]) => first);
  // A file of servers that the agent does not read is there for its users to copy entries from.
  const toEnter = dir && !found.parts.some(({ kind }) => kind === 'server') ? ['mcp.json', '.mcp.json'] : [];
  const servers = toEnter.map((file) => serversInFile(tree, below(dir, file))).find(({ length }) => length > 0) ?? [];
  return {
    ...found,
    parts: [...found.parts, ...(found.parts.length > 0 ? servers : [])],
    copies: distinct.filter(({ to }) => !distinct.some((other) => to.startsWith(`${other.to}/`))),
  };
}

function isReadFolder(name: string, { places }: Reader): boolean {
  return Object.values(places).some((all) => all.some((place) => hiddenFolderOf(place) === name));
}

/** An agent's own folder goes in whole. Of another agent's, it gets only what it reads. */
function copiesAsProject({ place = '' }: Part, dir: string, { folders }: Reader): Copy[] {
  const folder = hiddenFolderOf(place);
  const to = !folder ? place : folders.includes(folder) ? folder : place.split('/', 2).join('/');
  return [{ from: below(dir, to), to }];
}

function copiesAsInside({ file, place = '' }: Part, dir: string): Copy[] {
  const folder = hiddenFolderOf(place);
  return [folder ? { from: dir, to: folder } : { from: file, to: place }];
}

function beside({ file, place = '' }: Part, other: string): Copy {
  return { from: other, to: posix.join(posix.dirname(place), posix.relative(`/${posix.dirname(file)}`, `/${other}`)) };
}

/** What a command names outside the agent's folder, such as `scripts/check.sh` or `~/.codex/hooks/check.sh`. */
function namedBy(part: Part, tree: Tree, dir: string, isProject: boolean): Copy[] {
  const line = commandLineOf(part).replace(/["']/g, '');
  const inHome = [...line.matchAll(/(?:~|\$\{?HOME\}?)\/(\.config\/[\w.-]+|\.[\w.-]+)\/([\w./-]+)/g)].flatMap(
    ([, folder = '', rest = '']) => {
      const base = isProject ? below(dir, folder) : dir;
      const [top = ''] = rest.split('/');
      return tree.isFile(below(base, rest)) ? { from: below(base, top), to: `~/${folder}/${top}` } : [];
    },
  );
  const words = [...line.matchAll(/(?:^|[\s=]|(?:PROJECT_DIR\}?|\))\/)(?:\.\/)?(\w[\w./-]*|\.\w[\w./-]*)/g)];
  const inProject = words.flatMap(([, path = '']): Copy[] => {
    const base = [dir, ''].find((it) => inside(it, path) && tree.isFile(below(it, path)));
    const [top = ''] = path.split('/');
    if (base === undefined) return [];
    return top.startsWith('.') ? [{ from: below(base, top), to: top }] : restOf(tree, base);
  });
  // A command may try the project first, and then the home.
  return inProject.length > 0 ? inProject : inHome;
}

/** Whether a script in the agent's folder brings in one from beside that folder. */
function importsFromOutside(part: Part, tree: Tree, dir: string): boolean {
  const line = part.kind === 'hook' && isFunction(part) ? part.file : commandLineOf(part);
  const isOutside = (path = '') =>
    !path.slice(dir ? dir.length + 1 : 0).startsWith('.') && (tree.isFile(path) || tree.isFile(`${path}.js`));
  return scriptsOf(tree, line, dir).some((file) =>
    (tree.text(file).match(/(\.\.\/)+[\w./-]+/g) ?? []).some((written) => isOutside(inside(parentOf(file), written))),
  );
}

/** All of a folder that no agent reads by itself. A script there may import any of it. */
function restOf(tree: Tree, dir: string): Copy[] {
  const read = new Set(allReaders().flatMap(({ places }) => [...places.instructions, ...places.mcp]));
  return tree.list(dir).flatMap((from): Copy[] => {
    const to = posix.basename(from);
    return to.startsWith('.') || read.has(to) ? [] : [{ from, to, along: true }];
  });
}

/** For a repository that is itself the project in which its users work. */
export function asWholeProject(build: FolderBuild, tree: Tree): FolderBuild {
  const rest = restOf(tree, '').filter(({ to }) => !build.copies.some((copy) => copy.to === to));
  return { ...build, copies: [...build.copies, ...rest] };
}
