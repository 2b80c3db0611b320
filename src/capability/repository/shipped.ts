/** The servers that a folder ships as packages, by its manifests first and by its source second. */
import { join } from 'node:path';
import { listOf } from '../../util/text.ts';
import { pythonFor } from '../host-programs.ts';
import type { Server, Subject } from '../subject.ts';
import { below, parentOf, type Tree } from '../tree.ts';
import { BUNDLE_MANIFEST, bundleServer, otherPlatforms } from './bundle.ts';
import { defaultBin, npmServer, packageIn, roleOfPackage, serverBin } from './npm-package.ts';
import { type PythonProject, projectIn, pythonName, pythonServer, roleOfProject } from './python-project.ts';
import {
  atAddress,
  type ListedPackage,
  publishedServer,
  REGISTRY_MANIFEST,
  type RegistryEntry,
  registryEntryIn,
} from './registry-manifest.ts';
import { type Bin, type NpmPackage, type NpmRelease, plainName } from './release.ts';
import { NOT_SHIPPED, type Role } from './source-signs.ts';
import { membersOf, npmRelease } from './workspace.ts';

export const PACKAGE_MANIFESTS: string[] = [REGISTRY_MANIFEST, 'package.json', BUNDLE_MANIFEST, 'pyproject.toml'];

export interface Shipped {
  servers: Server[];
  untested: Subject['untested'];
  /** On programs that hold a server's code, and were not taken for servers. */
  doubts?: string[];
}

const NONE: Shipped = { servers: [], untested: [] };
const only = (server: Server): Shipped => ({ servers: [server], untested: [] });
const notTested = (name: string, reason: string): Shipped => ({
  servers: [],
  untested: [{ id: `server:${plainName(name)}`, reason }],
});

/** The folder that the user named, with the packages in it. */
export class Repository {
  readonly tree: Tree;
  /** On the host. */
  readonly root: string;

  constructor(tree: Tree, root: string) {
    this.tree = tree;
    this.root = root;
  }

  /** The folders that hold a file of this name, nearest first, less those of tests and examples. */
  foldersWith(name: string): string[] {
    const files = this.tree.files.filter(({ path }) => path === name || path.endsWith(`/${name}`));
    const dirs = files.flatMap(({ path }) => (NOT_SHIPPED.test(path) ? [] : parentOf(path)));
    return dirs.sort((a, b) => a.length - b.length);
  }

  npmPackage(name: string): NpmPackage | undefined {
    const dirs = this.foldersWith('package.json');
    return dirs.map((dir) => packageIn(this.tree, dir)).find((found) => name && found?.name === name);
  }

  pythonProject(name: string): PythonProject | undefined {
    const projects = this.foldersWith('pyproject.toml').map((dir) => projectIn(this.tree, dir));
    return projects.find((project) => project && pythonName(project.name) === pythonName(name));
  }

  release(found: NpmPackage, bin: Bin | undefined): NpmRelease {
    return npmRelease(this.root, found, bin);
  }

  python(dir = ''): string {
    return pythonFor(join(this.root, dir));
  }

  /** With `manifest`, only what that file at the root declares. */
  shipped(manifest?: string): Shipped {
    const dirs = ['', ...(manifest ? [] : membersOf(this.root).map(({ dir }) => dir))];
    const found = dirs.filter((dir) => !NOT_SHIPPED.test(`${dir}/`)).map((dir) => this.shippedIn(dir, manifest));
    // A server.json at the root may stand for a member. The member's own files then add nothing.
    const all = found.flatMap(({ servers }) => servers);
    const key = ({ release, id }: Server) => release?.folder ?? id;
    const servers = all.filter((server, index) => all.findIndex((other) => key(other) === key(server)) === index);
    const untested = found.flatMap((each) => each.untested).filter(({ id }) => !servers.some((it) => it.id === id));
    return { servers: withUniqueNames(servers), untested, doubts: found.flatMap(({ doubts = [] }) => doubts) };
  }

  /** The first of a folder's manifests that tells of a server counts. */
  shippedIn(dir: string, manifest?: string): Shipped {
    const isDeclared = packageIn(this.tree, dir)?.fields.mcpName !== undefined;
    const npm = ['package.json', () => this.#fromPackage(dir, manifest !== undefined)] as const;
    const bundle = [BUNDLE_MANIFEST, () => (dir ? NONE : this.#fromBundle())] as const;
    const readers = [
      [REGISTRY_MANIFEST, () => this.#fromRegistry(dir)] as const,
      ...(isDeclared ? [npm, bundle] : [bundle, npm]),
      ['pyproject.toml', () => this.#fromProject(dir, manifest !== undefined)] as const,
    ];
    const results = readers.flatMap(([file, read]) => (file === (manifest ?? file) ? read() : []));
    const hasCode = ({ servers }: Shipped) => servers.some(({ command, start }) => command ?? start);
    return results.find(hasCode) ?? results.find((result) => result !== NONE) ?? NONE;
  }

  #fromPackage(dir: string, isNamed: boolean): Shipped {
    const found = packageIn(this.tree, dir);
    const role = found && roleOfPackage(this.tree, found, isNamed);
    const file = below(dir, 'package.json');
    if (!found || role !== 'stdio') return notStarted(found?.name, file, role);
    return only(npmServer({ ...this.release(found, serverBin(found)), guessed: true }, file, { args: [], env: {} }));
  }

  #fromProject(dir: string, isNamed: boolean): Shipped {
    const project = projectIn(this.tree, dir);
    const role = project && roleOfProject(this.tree, project, isNamed);
    if (!project || role !== 'stdio') return notStarted(project?.name, below(dir, 'pyproject.toml'), role);
    return only(pythonServer(this.tree, project, this.python(dir)));
  }

  #fromBundle(): Shipped {
    if (!this.tree.isFile(BUNDLE_MANIFEST)) return NONE;
    const server = bundleServer(this.tree, this.python());
    const platforms = otherPlatforms(this.tree);
    if (!server) return NONE;
    if (platforms.length === 0) return only(server);
    return notTested(
      server.name,
      `${BUNDLE_MANIFEST} is only for ${platforms.join(' and ')}, and crosslab reads it as Linux would.`,
    );
  }

  /** Its packages are ways to get one server, so one is tested: this folder's before a published one, stdio before HTTP. */
  #fromRegistry(dir: string): Shipped {
    const entry = registryEntryIn(this.tree, below(dir, REGISTRY_MANIFEST));
    if (!entry) return NONE;
    const packages = entry.packages.toSorted((a, b) => Number(Boolean(a.address)) - Number(Boolean(b.address)));
    const serversBy = (make: (listed: ListedPackage) => Server | undefined) =>
      packages.flatMap((listed) => [make(listed) ?? []].flat().map((server) => atAddress(server, listed.address)));
    const [server] = [
      ...serversBy((listed) => this.#ownServer(entry, listed)),
      ...serversBy((listed) => publishedServer(entry, listed)),
      ...(packages.length === 0 ? entry.remotes : []),
    ];
    if (server) return only(server);
    const kinds =
      listOf(
        packages.map(({ registry, name }) => `${registry} ${JSON.stringify(name)}`),
        2,
      ) || 'nothing';
    const next = 'Build the server, and name it with `crosslab run -- COMMAND`.';
    return notTested(
      entry.name,
      `${entry.file} lists no valid npm or pypi package, which are what crosslab starts. It has ${kinds}. ${next}`,
    );
  }

  #ownServer({ file }: RegistryEntry, listed: ListedPackage): Server | undefined {
    const found = listed.registry === 'npm' ? this.npmPackage(listed.name) : undefined;
    if (found) return npmServer(this.release(found, defaultBin(found)), file, listed);
    const project = listed.registry === 'pypi' ? this.pythonProject(listed.name) : undefined;
    return project && pythonServer(this.tree, project, this.python(project.dir), listed);
  }
}

function notStarted(name: string | undefined, file: string, role: Role): Shipped {
  if (role === 'http') {
    const next = 'Give its loopback URL in an .mcp.json, and its command under `start` in crosslab.yaml.';
    return notTested(name ?? '', `The server of ${file} speaks only HTTP. ${next}`);
  }
  const doubt =
    role === 'client'
      ? `${file} was taken for an MCP client. If it is a server, name that file as the subject.`
      : `${file} was taken for a program with a server among its commands. Name that one with \`crosslab run -- COMMAND\`.`;
  return role ? { ...NONE, doubts: [doubt] } : NONE;
}

/** Members in different scopes may share the rest of their names. */
function withUniqueNames(servers: Server[]): Server[] {
  return servers.map((server) => {
    const isShared = servers.some((other) => other !== server && other.id === server.id);
    const name = (isShared && server.release?.folder) || server.name;
    return { ...server, name, id: `server:${name}` };
  });
}
