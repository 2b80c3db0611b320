/** Which of a repository's folders are builds for single agents, as opposed to its contributors' settings. */

import { posix } from 'node:path';
import { defaultIds } from '../../util/framework-folders.ts';
import { groupBy } from '../../util/lists.ts';
import { readDocument } from '../document.ts';
import { commandLineOf } from '../hook-source.ts';
import { skillFile } from '../parts/skills.ts';
import type { BareSubject } from '../read.ts';
import type { Part } from '../subject.ts';
import { below, parentOf, Tree } from '../tree.ts';
import { isInAgentsFolder } from './assemble.ts';
import { asWholeProject, buildIn, type FolderBuild } from './folder.ts';
import { holdsManifest } from './manifests.ts';
import { allReaders, hiddenFolderOf, type Reader, readerNamed } from './readers.ts';
import { syntaxFault } from './syntax.ts';

const NOT_SHIPPED = /^(\..*|_*(tests?|e2e|fixtures?|testdata|examples?|docs?|evals?|benchmarks?|src|lib)_*)$/i;
const NAMED_KINDS = ['skill', 'command', 'subagent'];
const DEEPEST = 3;
/** So many equal copies were generated, and not installed by a contributor. */
const MIRRORS = 3;

export interface Detected {
  /** By a framework's id. */
  builds: Map<string, FolderBuild>;
  /** The subject that those at the root are builds of. */
  of: BareSubject | undefined;
}

/** `subjects` are the repository as it reads without builds. */
export function detectBuilds(tree: Tree, subjects: BareSubject[]): Detected {
  const hasPlaces = tree.list('').some((path) => /^\.|\.jsonc?$/.test(path));
  const all = (hasPlaces ? allReaders() : [])
    .map((reader): [Reader, FolderBuild] => [reader, buildIn(tree, '', reader)])
    .filter(([, { parts }]) => parts.length > 0);
  const chosen = subjects.map((subject) => (all.length > 0 ? atRoot(all, tree, subject) : []));
  const index = chosen.findIndex(({ length }) => length > 0);
  return { builds: new Map([...(chosen[index] ?? []), ...inNamedFolders(tree)]), of: subjects[index] };
}

/** By a plugin's name: each framework that has it in its own format in some subfolder, with that folder. The nearest is last. */
export function pluginsByName(tree: Tree): Map<string, [id: string, dir: string][]> {
  const isShipped = (dir: string) => !NOT_SHIPPED.test(posix.basename(dir));
  const dirs = tree.folders('', (dir) => dir !== '' && (!isShipped(dir) || dir.split('/').length > DEEPEST));
  const found = dirs
    .filter((dir) => dir && isShipped(dir) && holdsManifest(tree, dir))
    .flatMap((dir) =>
      allReaders().map(({ id, manifest = '' }) => ({
        id,
        dir,
        name: readDocument(tree, below(dir, manifest))?.fields.name,
      })),
    )
    .filter(({ name }) => typeof name === 'string');
  const groups = groupBy(found.toReversed(), ({ name }) => String(name));
  return new Map(groups.map((group) => [String(group[0].name), group.map(({ id, dir }) => [id, dir])]));
}

/** Folders side by side that are named for agents, such as `configs/codex` and `configs/opencode`. */
function inNamedFolders(tree: Tree): [string, FolderBuild][] {
  const isEnd = (dir: string) =>
    dir !== '' &&
    (NOT_SHIPPED.test(posix.basename(dir)) ||
      skillFile(tree, dir) !== undefined ||
      holdsManifest(tree, dir) ||
      dir.split('/').length > DEEPEST);
  const inner = tree.folders('', isEnd).filter((dir) => dir && !isEnd(dir));
  return groupBy(inner, parentOf)
    .filter((siblings) => siblings.length > 1)
    .map((siblings) =>
      siblings.flatMap((dir) => [readerNamed(posix.basename(dir)) ?? []].flat().map((reader) => ({ dir, reader }))),
    )
    .flatMap((named) => (named.length > 1 ? named : []))
    .map(({ dir, reader }): [string, FolderBuild] => [reader.id, buildIn(tree, dir, reader)])
    .filter(([, { parts }]) => parts.some(({ kind }) => kind !== 'instructions'));
}

function atRoot(builds: [Reader, FolderBuild][], tree: Tree, subject: BareSubject): [string, FolderBuild][] {
  const isAtRoot = subject.files === tree.files;
  const isShipped = (part: Part) => {
    // A script in an agent's folder passes for a plugin, and may be a contributor's all the same.
    if (part.formats.some((format) => format !== 'opencode-plugin')) return true;
    if (part.kind === 'server') return part.release !== undefined;
    return !isAtRoot || !(isInAgentsFolder(part.file) || part.kind === 'instructions');
  };
  const product = subject.parts.filter(isShipped);
  if (product.length > 0) return sharingWith(product, builds, tree, subject).map(([{ id }, build]) => [id, build]);
  return unlessAlike(builds, tree, subject).map(([{ id }, build]) => [id, asWholeProject(build, tree)]);
}

/** Beside a product, a build is one whose skills, commands or subagents are mostly the product's. */
function sharingWith(product: Part[], builds: [Reader, FolderBuild][], tree: Tree, subject: BareSubject) {
  const shipped = new Map(product.flatMap((part) => (NAMED_KINDS.includes(part.kind) ? [[part.id, part]] : [])));
  // A link into the product is how contributors try it.
  const folderOf = ({ file }: Part) => hiddenFolderOf(tree.get(file)?.path ?? '');
  const isCopy = (part: Part) => shipped.has(part.id) && folderOf(part) !== undefined;
  const isMirrored = new Set(builds.flatMap(([, { parts }]) => parts.filter(isCopy).map(folderOf))).size >= MIRRORS;
  const count = (parts: Part[], kind: string) => new Set(parts.flatMap((it) => (it.kind === kind ? it.id : []))).size;
  const sharing = builds.filter(([, { parts }]) =>
    NAMED_KINDS.some((kind) => {
      const shared = count(parts.filter(isCopy), kind);
      return shared > 0 && shared * 2 >= Math.max(count(parts, kind), isMirrored ? 0 : count(product, kind));
    }),
  );
  const originals = new Tree(subject.files);
  const differs = ({ id, file }: Part) => tree.text(file) !== originals.text(shipped.get(id)?.file ?? '');
  return isMirrored || sharing.some(([, { parts }]) => parts.filter(isCopy).some(differs)) ? sharing : [];
}

/** With no other product they are all builds, unless the subject's own parts say all that they do. */
function unlessAlike(builds: [Reader, FolderBuild][], tree: Tree, { parts }: BareSubject) {
  const key = (part: Part) =>
    part.kind === 'server'
      ? JSON.stringify([part.id, commandLineOf(part), part.url, part.cwd, part.env])
      : `${part.kind} ${tree.text(part.file)}`;
  const known = new Set(parts.map(key));
  const differs = ([{ real, places }, build]: [Reader, FolderBuild]) =>
    real &&
    (build.parts.some((part) => !known.has(key(part))) ||
      places.mcp.some((file) => isInAgentsFolder(file) && syntaxFault(tree, file)));
  const usual = defaultIds();
  const differing = builds.filter(differs);
  // An agent outside the default does not change what the default agents get.
  if (differing.some(([{ id }]) => usual.includes(id))) return builds;
  return differing.length > 0 ? builds.filter(([{ id }]) => !usual.includes(id)) : [];
}
