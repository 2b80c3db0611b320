/** Sorts what a repository ships from what it keeps for its contributors, and says which was taken for what. */
import { posix } from 'node:path';
import { unique } from '../../util/lists.ts';
import { listOf } from '../../util/text.ts';
import { CAPACIUM_MANIFESTS } from '../layouts/capacium.ts';
import { INSTRUCTION_FILES } from '../layouts/loose.ts';
import type { Located } from '../plugins.ts';
import { type Part, partsOf, type Server } from '../subject.ts';
import { packageCall, runsOwnCode, startsSame } from './launchers.ts';
import { notesOnBareFolder, notesOnOtherFolders, notesOnServers } from './notes.ts';
import { binsOf, defaultBin } from './npm-package.ts';
import { pythonServer } from './python-project.ts';
import { IN_PROJECT } from './release.ts';
import type { Repository, Shipped } from './shipped.ts';
import { sourcesIn } from './source-signs.ts';

export interface Explained extends Located {
  notes?: string[];
}

/** A subject whose entries get the checkout's packages, where they name one. */
export function withOwnPackages(repository: Repository, subject: Located): Explained {
  const parts = subject.parts.map((part) => (part.kind === 'server' ? withOwnPackage(repository, part) : part));
  return { ...subject, parts, notes: notesOnServers(repository, partsOf(parts, 'server')) };
}

/** A folder's one subject, as the layouts of skills and plugins found it, with the servers that the folder ships. */
export function withOwnServers(repository: Repository, found: Located): Explained {
  const subject = withOwnPackages(repository, found);
  const own = ownCodeIn(subject);
  if (!own) return withShipped(repository, subject, undeclared(repository, [subject]));
  const packed = repository.shippedIn('').servers.find(({ release }) => release?.kind === 'npm');
  if (!packed || own.formats.length > 0) return subject;
  const note = `${own.id} runs the checkout, as ${own.file} says. To test the package, name ${packed.file} as the subject.`;
  return { ...subject, notes: [...(subject.notes ?? []), note] };
}

/** A subject for the servers that a marketplace's repository ships, and that none of its plugins starts. */
export function besidePlugins(repository: Repository, plugins: Located[], whole: Located): Explained[] {
  if (plugins.some(ownCodeIn)) return [];
  const shipped = undeclared(repository, plugins);
  return shipped.servers.length > 0 ? [withShipped(repository, whole, shipped)] : [];
}

/** Where there is such a server, the author has said how this folder's code is started. */
function ownCodeIn({ parts, tree }: Located): Server | undefined {
  const isOwn = (server: Server) =>
    runsOwnCode(server, tree) || CAPACIUM_MANIFESTS.includes(posix.basename(server.file));
  return partsOf(parts, 'server').find((server) => !server.release && isOwn(server));
}

function undeclared(repository: Repository, subjects: Located[]): Shipped {
  const declared = subjects.flatMap(({ parts }) => partsOf(parts, 'server'));
  const { servers, untested, doubts = [] } = repository.shipped();
  const isDeclared = declared.some(({ release }) => release);
  return {
    doubts: isDeclared ? [] : doubts,
    servers: servers.filter((shipped) => !declared.some((server) => startsSame(server, shipped))),
    untested: isDeclared ? [] : untested,
  };
}

/** An entry that has `npx` or `uvx` fetch a package of this repository is to get the checkout's. */
function withOwnPackage(repository: Repository, server: Server): Server {
  const inProject = server.cwd === undefined ? { cwd: IN_PROJECT } : {};
  const uvx = server.formats.length === 0 ? packageCall(server, 'uvx') : undefined;
  const project = uvx && repository.pythonProject(uvx.name);
  if (project) {
    const launch = { args: server.args.slice(uvx.words.length), env: server.env };
    const { id, name } = server;
    return { ...pythonServer(repository.tree, project, repository.python(project.dir), launch), id, name };
  }
  const call = packageCall(server, 'npx');
  const found = call && repository.npmPackage(call.name);
  if (!found) return server;
  // A manifest with no code beside it cannot be packed, and a private package is not the one that npx fetches.
  const bins = binsOf(found);
  const hasCode =
    sourcesIn(
      repository.tree,
      found.dir,
      bins.map(({ file }) => posix.join(found.dir, file)),
    ).length > 0;
  if (!hasCode || bins.length === 0 || found.fields.private === true) return { ...server, ...inProject };
  const bin = call.bin === undefined ? defaultBin(found) : bins.find(({ name }) => name === call.bin);
  const npx = { words: call.words, fitsCheckout: call.version === '' || call.version === found.fields.version };
  return { ...server, ...inProject, release: { ...repository.release(found, bin), npx } };
}

export function withShipped(repository: Repository, subject: Explained, shipped: Shipped): Explained {
  const { servers, untested, doubts = [] } = shipped;
  const { parts, manifests, notes = [] } = subject;
  if (servers.length + untested.length === 0 && !partsOf(parts, 'server').some(({ release }) => release)) {
    const isBare = manifests.length === 0 && parts.every(isForContributors);
    return { ...subject, notes: [...notes, ...(isBare ? notesOnBareFolder(repository, parts, doubts) : [])] };
  }
  const aside = parts.filter(isForContributors);
  const kept = parts.filter((part) => !aside.includes(part));
  // A plugin may reach the hosted server under the name of the package.
  const suffix = (id: string) => (kept.some((part) => part.id === id) ? '-package' : '');
  const added = servers.map((it) => ({ ...it, id: it.id + suffix(it.id), name: it.name + suffix(it.id) }));
  const instructions = INSTRUCTION_FILES.filter(
    (file) => subject.tree.isFile(file) && !kept.some((it) => it.file === file),
  );
  const files = unique([...aside.map(({ file }) => file), ...instructions]);
  return {
    ...subject,
    parts: [...kept, ...added],
    untested: [...subject.untested, ...untested.map((it) => ({ ...it, id: it.id + suffix(it.id) }))],
    notes: [
      ...notes,
      ...notesOnServers(repository, added),
      ...(files.length > 0
        ? [`Taken for contributors' files, and not tested: ${listOf(files)}. To test one, name it as the subject.`]
        : []),
      ...doubts,
      ...notesOnOtherFolders(repository, [...partsOf(kept, 'server'), ...added]),
    ],
  };
}

function isForContributors(part: Part): boolean {
  if (part.formats.length > 0) return false;
  if (part.kind === 'server') return part.release === undefined && part.cwd !== IN_PROJECT;
  return part.kind === 'instructions' || part.file.startsWith('.');
}
