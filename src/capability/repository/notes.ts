/** Tells the user what was taken for a server, and what was not. */
import { unique } from '../../util/lists.ts';
import { displayPath } from '../../util/paths.ts';
import { listOf } from '../../util/text.ts';
import { readDocument } from '../document.ts';
import type { Part, Server } from '../subject.ts';
import { ARCHIVE } from './bundle.ts';
import { packageCall, startsSame } from './launchers.ts';
import { IN_PROJECT } from './release.ts';
import { PACKAGE_MANIFESTS, type Repository } from './shipped.ts';
import { sourcesIn } from './source-signs.ts';
import { PNPM_WORKSPACE } from './workspace.ts';

const CODE_MANIFESTS = ['package.json', 'pyproject.toml', 'setup.py', 'go.mod', 'Cargo.toml', 'pom.xml', 'Gemfile'];
const NO_SERVER = 'No MCP server was recognised. If this folder holds one, name it with `crosslab run -- COMMAND`.';

export function notesOnServers(repository: Repository, servers: Server[]): string[] {
  const notes = servers.flatMap((server) => {
    const { id, file, release, derived, command } = server;
    if (release?.kind === 'python')
      return `${id} is the script of ${file}. It runs from its source, not from a wheel, with ${command ?? 'your Python'}.`;
    if (release?.kind === 'npm') {
      const { own, npx, root } = release;
      const how =
        own.fields.private === true
          ? 'built but, being private, not packed'
          : 'packed and installed as it would be published';
      const workspace =
        root.length < repository.root.length ? ` It is built in its workspace, ${displayPath(root)}.` : '';
      return `${id} is this checkout's ${own.name || 'package'}, ${how}${npx ? ', in place of the release that npx would fetch' : `, as found in ${file}`}.${workspace}`;
    }
    const fetched = packageCall(server, 'npx') ?? packageCall(server, 'uvx');
    if (fetched && (derived || server.cwd === IN_PROJECT))
      return `${id} is the published ${fetched.name}, which ${file} names: this folder holds no code to pack for it.`;
    return derived ? `${id} is the server that ${file} declares.` : [];
  });
  return unique(notes);
}

/** Servers in subfolders that are no members of a workspace. */
export function notesOnOtherFolders(repository: Repository, tested: Server[]): string[] {
  const dirs = unique(PACKAGE_MANIFESTS.flatMap((name) => repository.foldersWith(name)));
  const isTested = (server: Server) => tested.some((it) => it.id === server.id || startsSame(it, server));
  const others = dirs.filter((dir) => dir && repository.shippedIn(dir).servers.some((server) => !isTested(server)));
  return others.length > 0
    ? [`Not tested: the servers in ${listOf(others.sort())}. Name each folder as a subject.`]
    : [];
}

/** For a folder that has at most what a repository keeps for its contributors, and no server of its own. */
export function notesOnBareFolder(repository: Repository, parts: Part[], doubts: string[]): string[] {
  const { tree } = repository;
  const faults = [...PACKAGE_MANIFESTS, PNPM_WORKSPACE].flatMap((file) => {
    const fault = readDocument(tree, file)?.fault;
    return fault ? `${file}:${fault.line} cannot be parsed: ${fault.message}.` : [];
  });
  const archives = tree
    .list('')
    .flatMap((file) => (ARCHIVE.test(file) ? `To test ${file}, name it as the subject.` : []));
  const causes = [...faults, ...doubts, ...archives, ...notesOnOtherFolders(repository, [])];
  const isCode =
    CODE_MANIFESTS.some((file) => tree.isFile(file)) ||
    (parts.every(({ kind }) => kind === 'instructions') && sourcesIn(tree, '').length > 0);
  if (!isCode) return causes;
  const files = unique(parts.map(({ file }) => file));
  const tested = `Only ${listOf(files, 3)} ${files.length > 1 ? 'are' : 'is'} tested, and none of this folder's code.`;
  return [...(files.length > 0 ? [tested] : []), ...(causes.length > 0 ? causes : [NO_SERVER])];
}
