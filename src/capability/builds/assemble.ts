/** All that one framework gets, from a folder that was detected or that crosslab.yaml names. */

import { join, posix } from 'node:path';
import { LabError } from '../../contract/errors.ts';
import { listOf } from '../../util/text.ts';
import type { Config } from '../config.ts';
import { combine, discover } from '../discover.ts';
import { readDocument } from '../document.ts';
import { commandLineOf } from '../hook-source.ts';
import { hooksInScript } from '../layouts/opencode.ts';
import { hooksAt } from '../parts/hooks.ts';
import { commandsAt, instructionsAt, subagentsAt } from '../parts/prompts.ts';
import { serverMapPath, serversInFile } from '../parts/servers.ts';
import { skillFile } from '../parts/skills.ts';
import type { BareSubject } from '../read.ts';
import { binsOf } from '../repository/npm-package.ts';
import { withOwnPackages } from '../repository/own-servers.ts';
import { Repository } from '../repository/shipped.ts';
import type { Build, Part } from '../subject.ts';
import { inside, type Tree } from '../tree.ts';
import { asWholeProject, buildIn, type FolderBuild } from './folder.ts';
import { holdsManifest } from './manifests.ts';
import { hiddenFolderOf, type Reader } from './readers.ts';

type Stated = NonNullable<Config['builds']>[string];
type Shared = Pick<BareSubject, 'parts' | 'manifests' | 'runtimes' | 'untested'>;

/** The folder that the user named. */
export interface Checkout {
  root: string;
  tree: Tree;
}

export const NOTHING_SHARED: Shared = { parts: [], manifests: [], runtimes: {}, untested: [] };

/** `shared` is what goes in beside the folder's own parts, as any subject's would. */
export function buildOf({ root, tree }: Checkout, folder: FolderBuild, shared: Shared, reader: Reader): Build {
  const located = { ...shared, parts: [...shared.parts, ...folder.parts], name: '', dir: '', tree };
  const { parts, notes = [] } = withOwnPackages(new Repository(tree, root), located);
  const bins = programsIn(tree);
  const words = new Set(folder.parts.map((part) => commandLineOf(part).split(' ')[0]));
  const own = folder.copies.flatMap(({ from, along }) => (along ? [] : from));
  const sources = listOf(own) + (own.length < folder.copies.length ? ', with the files beside them' : '');
  const note = `Taken for the build for ${reader.name}, and copied into its project: ${sources}.`;
  return {
    ...shared,
    root,
    files: tree.files,
    parts,
    untested: [...shared.untested, ...folder.untested],
    notes: [...(folder.parts.length > 0 ? [note] : []), ...notes],
    copies: folder.copies,
    ...(Object.keys(bins).some((name) => words.has(name)) && { programs: bins }),
    stated: false,
  };
}

function programsIn(tree: Tree): Record<string, string> {
  const { fields = {} } = readDocument(tree, 'package.json') ?? {};
  return Object.fromEntries(binsOf({ name: String(fields.name), fields }).map(({ name, file }) => [name, file]));
}

export function statedBuild(
  checkout: Checkout,
  { source = '', install, remove = [], cwd }: Stated,
  reader: Reader,
): Build {
  const { root, tree } = checkout;
  const bare = { ...NOTHING_SHARED, root, files: tree.files, stated: true };
  if (install) {
    const notes = [`${reader.name} got what the installer in crosslab.yaml put there.`];
    return { ...bare, notes, installer: { install, remove, cwd }, programs: programsIn(tree) };
  }
  const fault = (what: string, next: string) =>
    new LabError(`crosslab.yaml: the source for ${reader.id}, "${source}", ${what}`, next);
  const path = inside('', source);
  if (path === undefined || !tree.get(path))
    throw fault(
      'is no file or folder of the subject',
      'Give its path from crosslab.yaml. If a build makes it, run that first.',
    );
  const build = buildFrom(checkout, path, reader);
  if (build.parts.length === 0)
    throw fault(
      `holds nothing for ${reader.name}`,
      'Name a plugin, a folder of skills, or files that this agent reads.',
    );
  return { ...build, stated: true, notes: [`${reader.name} got ${source}, as crosslab.yaml says.`] };
}

/** What a framework gets from a file or folder of the checkout. It may have no parts. */
export function buildFrom(checkout: Checkout, path: string, reader: Reader): Build {
  const { root, tree } = checkout;
  const notes = [`Taken for the build for ${reader.name}: ${path}.`];
  const contents = tree.isFile(path) ? fromFile(checkout, path, reader) : fromFolder(checkout, path, reader);
  return { root, files: tree.files, notes, stated: false, ...contents };
}

function fromFile({ root, tree }: Checkout, file: string, { scriptsKey }: Reader): Shared {
  if (/\.[cm]?[jt]s$/.test(file) && scriptsKey) {
    const manifest = { format: 'opencode-plugin' as const, name: posix.basename(root), file };
    return combine(tree, [{ manifest, parts: hooksInScript(tree, file) }]);
  }
  return combine(tree, [{ parts: partsOfFile(tree, file) }]);
}

/** A prompt is known by the folder that it lies in. */
function partsOfFile(tree: Tree, file: string): Part[] {
  if (/(^|\/)commands?\//.test(file)) return commandsAt(tree, file, file.endsWith('.toml') ? 'toml' : 'markdown');
  if (/(^|\/)agents?\/[^/]+\.md$/.test(file) && !/\/[A-Z]+\.md$/.test(file)) return subagentsAt(tree, file);
  if (/(?<!skill)\.mdc?$|rules$/i.test(file)) return instructionsAt(tree, file);
  const document = /\.(jsonc?|toml)$/.test(file) ? readDocument(tree, file) : undefined;
  if (!document) return [];
  const holdsServers = serverMapPath(document).length > 0 || /mcp[^/]*$/.test(posix.basename(file));
  return [...(holdsServers ? serversInFile(tree, file) : []), ...hooksAt(document, ['hooks'])];
}

/** A plugin or a skill is a subject of its own. Any other folder is first searched for the agent's own places. */
function fromFolder(checkout: Checkout, dir: string, reader: Reader): Shared & Partial<Build> {
  const { root, tree } = checkout;
  const subtree = tree.subtree(dir);
  const contents = discover({ tree: subtree, name: posix.basename(dir || root) });
  const isPackaged = dir !== '' && (holdsManifest(tree, dir) || skillFile(tree, dir) !== undefined);
  const folder = isPackaged ? undefined : buildIn(tree, dir, reader);
  if (!folder?.parts.length) {
    const { parts } = withOwnPackages(new Repository(tree, root), { ...contents, name: '', dir, tree: subtree });
    return { ...contents, parts, root: join(root, dir), files: subtree.files };
  }
  if (dir) return buildOf(checkout, folder, NOTHING_SHARED, reader);
  const own = new Set(folder.parts.flatMap(({ kind, id }) => (kind === 'hook' ? [] : id)));
  const parts = contents.parts.filter(({ id, file }) => !own.has(id) && !isInAgentsFolder(file));
  const manifests = contents.manifests.filter(({ format }) => parts.some(({ formats }) => formats.includes(format)));
  return buildOf(
    checkout,
    { ...asWholeProject(folder, tree), parts: numberedAfter(parts, folder.parts) },
    { ...contents, parts, manifests },
    reader,
  );
}

/** A plugin's manifest lies in a hidden folder too. */
export function isInAgentsFolder(file: string): boolean {
  return !(hiddenFolderOf(file) ?? '-plugin').endsWith('-plugin');
}

/** The hooks of one event are numbered, and those of two sources must not share a number. */
export function numberedAfter(first: Part[], later: Part[]): Part[] {
  const counts = new Map<string, number>();
  const next = (event: string) => counts.set(event, (counts.get(event) ?? 0) + 1).get(event);
  for (const part of first) if (part.kind === 'hook') next(part.event);
  return later.map((part) => {
    const number = part.kind === 'hook' ? next(part.event) : undefined;
    return part.kind === 'hook' && number !== 1 ? { ...part, id: `hook:${part.event}#${number}` } : part;
  });
}
