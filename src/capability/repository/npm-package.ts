import { posix } from 'node:path';
import { asRecord } from '../../util/json.ts';
import { asText, readDocument } from '../document.ts';
import type { Server } from '../subject.ts';
import { below, type Tree } from '../tree.ts';
import { derivedServer, type Launch } from './derived-server.ts';
import { type Bin, type NpmPackage, type NpmRelease, plainName, releasePath } from './release.ts';
import { type Role, roleOf, signsIn, sourcesIn } from './source-signs.ts';

const SDK = /^(@modelcontextprotocol\/(sdk|server|node)|fastmcp|mcp-framework)$/;

export function packageIn(tree: Tree, dir: string): NpmPackage | undefined {
  const { fields } = readDocument(tree, below(dir, 'package.json')) ?? {};
  return fields && { name: asText(fields.name) ?? '', dir, fields };
}

/** The names under these keys of a package.json, such as `dependencies`. */
export function namesUnder({ fields }: NpmPackage, ...keys: string[]): string[] {
  return keys.flatMap((key) => Object.keys(asRecord(fields[key])));
}

/** As npm reads them: neither a name nor a path can lead outside. */
export function binsOf({ name, fields: { bin } }: Pick<NpmPackage, 'name' | 'fields'>): Bin[] {
  return Object.entries(typeof bin === 'string' ? { [name]: bin } : asRecord(bin)).flatMap(([key, file]) =>
    typeof file === 'string'
      ? { name: posix.basename(key) || 'server', file: posix.join('/', file.replaceAll('\\', '/')).slice(1) }
      : [],
  );
}

/** The one that `npx NAME` runs: the only one, or the package's namesake. */
export function defaultBin(found: NpmPackage): Bin | undefined {
  const bins = binsOf(found);
  const isOnly = new Set(bins.map(({ file }) => file)).size === 1;
  return isOnly ? bins[0] : bins.find(({ name }) => name === posix.basename(found.name));
}

/** Where no manifest says which: a package may have a command for people beside the one for agents. */
export function serverBin(found: NpmPackage): Bin | undefined {
  const bins = [defaultBin(found) ?? [], binsOf(found)].flat();
  return bins.find(({ name }) => /mcp/i.test(name)) ?? bins[0];
}

/** With `isNamed`, the user has said that it is a server. */
export function roleOfPackage(tree: Tree, found: NpmPackage, isNamed: boolean): Role {
  const bin = serverBin(found);
  const declared = isNamed || typeof found.fields.mcpName === 'string';
  if (!bin) return undefined;
  const usesSdk = namesUnder(found, 'dependencies', 'devDependencies', 'peerDependencies').some((it) => SDK.test(it));
  const names = [found.name, bin.name];
  const signs = signsIn(tree, sourcesIn(tree, found.dir, [below(found.dir, bin.file)]));
  // Its transport may be in a library of its own, or its bin may not even load.
  const isLikely = namesUnder(found, 'dependencies').some((it) => SDK.test(it)) && /mcp/i.test(names.join());
  return roleOf({ names, usesSdk, declared: declared || (isLikely && signs.client === 0) }, signs);
}

/** `@acme/mcp` is named for its scope, which `mcp` alone would not tell from any other server. */
function serverName({ name }: NpmPackage, bin: Bin | undefined): string {
  const unscoped = posix.basename(name);
  return /^(mcp|server|mcp-server|)$/.test(unscoped) ? plainName(name || (bin?.name ?? '')) : unscoped;
}

/** The path of its program below the release's folder. A private package is never packed, and stays as it was built. */
export function installedBin({ own, bin }: NpmRelease): string {
  return own.fields.private === true ? below(own.dir, bin?.file ?? 'none') : `node_modules/.bin/${bin?.name ?? 'none'}`;
}

/** The command line that starts an installed release. */
export function commandOf(release: NpmRelease): string[] {
  return [...(release.own.fields.private === true ? ['node'] : []), releasePath(release, installedBin(release))];
}

export function npmServer(release: NpmRelease, file: string, { args, env }: Launch): Server {
  const [command, ...before] = commandOf(release);
  return derivedServer(serverName(release.own, release.bin), file, {
    command,
    args: [...before, ...args],
    env,
    release,
  });
}
