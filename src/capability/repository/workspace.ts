/** Where a package is built: by itself, or as a member of an npm or pnpm workspace. */
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { globSync } from 'tinyglobby';
import { asRecord } from '../../util/json.ts';
import { pathWithin } from '../../util/paths.ts';
import { asTexts, readDocument } from '../document.ts';
import { readTree } from '../read-tree.ts';
import { below, inside, parentOf, Tree } from '../tree.ts';
import { packageIn } from './npm-package.ts';
import { type Bin, type NpmPackage, type NpmRelease, plainName } from './release.ts';

export const PNPM_WORKSPACE = 'pnpm-workspace.yaml';

/** Only these files of a folder on the host. */
function readFiles(root: string, paths: string[]): Tree {
  const isWanted = (path: string) => paths.some((each) => each === path || each.startsWith(`${path}/`));
  return new Tree(readTree(root, root, (path) => !isWanted(path)).files);
}

/** The members of the workspace whose root this is, if it is one. */
export function membersOf(root: string): NpmPackage[] {
  const manifests = ['package.json', PNPM_WORKSPACE].filter((file) => existsSync(join(root, file)));
  if (manifests.length === 0) return [];
  const top = readFiles(root, manifests);
  const { workspaces } = packageIn(top, '')?.fields ?? {};
  const written = readDocument(top, PNPM_WORKSPACE)?.fields.packages ?? asRecord(workspaces).packages ?? workspaces;
  const patterns = asTexts(written).flatMap((pattern) => {
    const path = inside('', pattern.replace(/^!/, ''));
    return path && !path.includes('..') ? `${pattern.startsWith('!') ? '!' : ''}${path}/package.json` : [];
  });
  if (patterns.length === 0) return [];
  const files = globFiles(patterns, root);
  const tree = readFiles(root, files);
  return files.sort().flatMap((file) => (file === 'package.json' ? [] : (packageIn(tree, parentOf(file)) ?? [])));
}

function globFiles(patterns: string[], cwd: string): string[] {
  const options = { cwd, ignore: ['**/node_modules/**'], followSymbolicLinks: false, expandDirectories: false };
  return globSync(patterns, options);
}

/** `top` is the folder that the user named. Its workspace is looked for no higher than the root of its checkout. */
export function npmRelease(top: string, found: NpmPackage, bin: Bin | undefined): NpmRelease {
  const folder = join(top, found.dir);
  const common = { kind: 'npm', folder: plainName(found.name), bin } as const;
  for (let at = folder; at !== dirname(at) && !existsSync(join(at, '.git')); ) {
    at = dirname(at);
    const members = membersOf(at);
    const own = members.find(({ dir }) => dir === pathWithin(at, folder));
    if (own) return { ...common, root: at, home: '', own, siblings: members.filter((member) => member !== own) };
  }
  const siblings = membersOf(folder).map((member) => ({ ...member, dir: below(found.dir, member.dir) }));
  return { ...common, root: top, home: found.dir, own: found, siblings };
}
