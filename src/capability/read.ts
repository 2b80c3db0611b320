import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { LabError } from '../contract/errors.ts';
import { combine, discover } from './discover.ts';
import { readDocument } from './document.ts';
import { pathsNeededBy } from './host-programs.ts';
import { readFolder } from './ignored/read.ts';
import { CAPACIUM_MANIFESTS } from './layouts/capacium.ts';
import { GEMINI_MANIFEST, QWEN_MANIFEST } from './layouts/extensions.ts';
import type { Folder } from './layouts/layout.ts';
import { instructionsAt } from './parts/prompts.ts';
import { serversInFile } from './parts/servers.ts';
import { skillAt } from './parts/skills.ts';
import { pluginsIn } from './plugins.ts';
import type { Snapshot } from './read-tree.ts';
import { ARCHIVE, BUNDLE_MANIFEST, fromArchive, readArchive } from './repository/bundle.ts';
import {
  besidePlugins,
  type Explained,
  withOwnPackages,
  withOwnServers,
  withShipped,
} from './repository/own-servers.ts';
import { PACKAGE_MANIFESTS, Repository } from './repository/shipped.ts';
import { type Part, partsOf, type Subject } from './subject.ts';
import { Tree } from './tree.ts';

const MANIFEST_NAMES = ['plugin.json', 'marketplace.json', GEMINI_MANIFEST, QWEN_MANIFEST, ...CAPACIUM_MANIFESTS];
const MAX_NOTES = 20;

export interface LoadOptions {
  /** Only this entry of a marketplace. */
  plugin?: string | undefined;
  /** Leaves out the subject that holds the servers which a marketplace's repository ships beside its plugins. */
  pluginsOnly?: boolean;
  /** Also reads the ignored files that the author's own tests name. */
  forTests?: boolean;
}

export type BareSubject = Omit<Subject, 'config'>;

export interface Reading {
  /** The folder that the user named, with no parts. */
  whole: BareSubject;
  /** They too may have no parts. */
  subjects: BareSubject[];
}

/** Reads what git has of the folder, and the ignored files and `node_modules` that its parts turn out to need. */
export function readSubjects(path: string, options: LoadOptions = {}): Reading {
  if (ARCHIVE.test(path) && statSync(path, { throwIfNoEntry: false })?.isFile()) return readBundle(path, options);
  const { dir, file } = locate(path);
  const [root, label] = [realpathSync.native(dir), dir === resolve(path) ? path : dirname(path)];
  return readFolder({ root, label, file, forTests: options.forTests }, (snapshot) => read(path, options, snapshot));
}

function read(path: string, options: LoadOptions, { files, leftOut }: Snapshot): Reading {
  const { dir, file } = locate(path);
  const root = realpathSync.native(dir);
  const top: Folder = { tree: new Tree(files), name: basename(dir) };

  const plugins = file ? undefined : pluginsIn(top, path, options.plugin);
  if (!plugins && options.plugin !== undefined) throw new LabError(`${path}: not a marketplace`, 'Leave out --plugin.');
  const whole = { name: top.name, dir: '', tree: top.tree, ...combine(top.tree, []) };
  const repository = new Repository(top.tree, root);
  const locateSubjects = (): Explained[] => {
    if (file) return [subjectOfFile(repository, whole, file, path)];
    if (!plugins) return [withOwnServers(repository, { ...whole, ...discover(top) })];
    const name = plugins.some((plugin) => plugin.name === top.name) ? `${top.name} (package)` : top.name;
    const isWanted = options.plugin === undefined && !options.pluginsOnly;
    const listed = plugins.map((plugin) => withOwnPackages(repository, plugin));
    return [...listed, ...(isWanted ? besidePlugins(repository, listed, { ...whole, name }) : [])];
  };
  const toSubject = ({ dir: below, tree, notes = [], ...rest }: Explained): BareSubject => ({
    ...rest,
    root: join(root, below),
    files: tree.files,
    notes: [...notes, ...notesOn(leftOut, below && `${below}/`)],
    hostPaths: hostPathsOf(rest.parts),
  });
  return { whole: toSubject(whole), subjects: locateSubjects().map(toSubject) };
}

/** A package's manifest stands for the server that it declares, whatever else the folder holds. */
function subjectOfFile(repository: Repository, whole: Explained, file: string, path: string): Explained {
  const shipped = PACKAGE_MANIFESTS.includes(file) ? repository.shipped(file) : undefined;
  if (shipped && shipped.servers.length + shipped.untested.length > 0) return withShipped(repository, whole, shipped);
  // Its `repository` and `bugs` have a `url`, and would pass for servers.
  if (/^(package\.json|pyproject\.toml)$/.test(file) && !whole.tree.bytes(file).includes('mcpServers')) {
    const { fault } = readDocument(whole.tree, file) ?? {};
    if (fault) throw new LabError(`${path}:${fault.line}: ${fault.message}`, 'Mend that line.');
    throw new LabError(`${path}: has no bin or script to start`, 'Name the server with `crosslab run -- COMMAND`.');
  }
  return { ...whole, ...combine(whole.tree, [{ parts: partsOfFile(whole, file, path) }]) };
}

function readBundle(path: string, { plugin }: LoadOptions): Reading {
  if (plugin !== undefined) throw new LabError(`${path}: not a marketplace`, 'Leave out --plugin.');
  const [root, tree] = [realpathSync.native(dirname(path)), new Tree(readArchive(path, path))];
  const { servers, untested } = new Repository(tree, root).shipped(BUNDLE_MANIFEST);
  if (servers.length + untested.length === 0) {
    const fault = readDocument(tree, BUNDLE_MANIFEST)?.fault;
    const cause = fault
      ? `its ${BUNDLE_MANIFEST}:${fault.line} cannot be parsed: ${fault.message}`
      : `it has no ${BUNDLE_MANIFEST} with a server.mcp_config at its top`;
    throw new LabError(`${path}: ${cause}`, 'Check the manifest with `mcpb validate`, and pack it again.');
  }
  const whole = { ...combine(tree, []), name: basename(path), root, files: tree.files, notes: [] };
  const parts = servers.map((server) => fromArchive(server, tree));
  return { whole, subjects: [{ ...whole, parts, untested, hostPaths: hostPathsOf(parts) }] };
}

/** Only a Python that crosslab chose counts: an author's own command never decides what a sandbox is shown. */
function hostPathsOf(parts: Part[]): string[] {
  return partsOf(parts, 'server').flatMap(({ interpreter }) => (interpreter ? pathsNeededBy(interpreter) : []));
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
  if (/^(skill|agents|claude|gemini|qwen)\.md$|\.json$|^pyproject\.toml$/i.test(file))
    return { dir: dirname(full), file };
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
