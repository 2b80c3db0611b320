/** The commands that turn a checkout into the package that would be published. */

import { namesUnder, packageIn } from '../../capability/repository/npm-package.ts';
import type { NpmPackage, NpmRelease } from '../../capability/repository/release.ts';
import { PNPM_WORKSPACE } from '../../capability/repository/workspace.ts';
import type { Tree } from '../../capability/tree.ts';
import { asRecord } from '../../util/json.ts';

export const RUNTIME_KEYS = ['dependencies', 'optionalDependencies', 'peerDependencies'];
const BUNDLER = /\b(rollup|esbuild|tsup|tsdown|webpack|ncc|bun build)\b/;

export interface BuildStep {
  argv: string[];
  /** Relative to the folder that the package is built in. */
  dir: string;
  /** Further arguments, which mean nothing to the user. */
  unshown?: string[];
  /** `prepare` also sets up a contributor's checkout, as with git hooks, which may fail in a copy. */
  optional?: boolean;
}

/** The members of its workspace that a package needs under these keys, at any depth. Each follows those that it needs. */
export function neededSiblings({ own, siblings }: NpmRelease, keys: string[]): NpmPackage[] {
  const [seen, ordered]: [Set<NpmPackage>, NpmPackage[]] = [new Set(), []];
  const visit = (from: NpmPackage) => {
    for (const sibling of siblings.filter(({ name }) => namesUnder(from, ...keys).includes(name))) {
      if (seen.has(sibling)) continue;
      seen.add(sibling);
      visit(sibling);
      ordered.push(sibling);
    }
  };
  visit(own);
  return ordered;
}

/** The pnpm that a checkout asks for, as npm names it. Undefined for any other checkout, which npm installs. */
export function pnpmFor(tree: Tree): string | undefined {
  const pinned = /^pnpm@[\d.]+/.exec(String(packageIn(tree, '')?.fields.packageManager))?.[0];
  if (pinned || !(tree.isFile('pnpm-lock.yaml') || tree.isFile(PNPM_WORKSPACE))) return pinned;
  return /^lockfileVersion: '?6/m.test(tree.text('pnpm-lock.yaml')) ? 'pnpm@8' : 'pnpm@10';
}

/** Both keep to a lock file where it fits, and run none of the checkout's code. */
export function installStep({ own, home }: NpmRelease, manager: string): BuildStep {
  if (manager === 'npm') return { dir: home, argv: ['npm', 'install', '--ignore-scripts'] };
  const only = own.dir !== home ? ['--filter', `${own.name}...`, '--filter', '{.}'] : [];
  return {
    dir: home,
    argv: ['pnpm', 'install', '--ignore-scripts', '--ignore-pnpmfile', '--no-frozen-lockfile', ...only],
  };
}

function scriptsToRun({ fields }: NpmPackage): string[] {
  const { prepare, build, prepublishOnly, prepack } = asRecord(fields.scripts);
  const buildsAnyway = /\brun(-script)? build(\s|$)/.test(String(prepack));
  // Beside a build, `prepublishOnly` mostly runs the tests.
  const main = build ? !buildsAnyway && 'build' : prepublishOnly && 'prepublishOnly';
  const isBuild = /^\w+ (run )?build$/.test(String(prepare));
  return [prepare && !(isBuild && build) && 'prepare', main, prepack && 'prepack'].filter(
    (it) => typeof it === 'string' && it !== '',
  ) as string[];
}

/** A member with no build of its own is built by its workspace's. */
export function buildSteps(release: NpmRelease, tree: Tree, manager: string): BuildStep[] {
  const root =
    release.own.dir !== release.home && scriptsToRun(release.own).length === 0 ? packageIn(tree, '') : undefined;
  const isBuilt = tree.isFile(`${release.own.dir}/${release.bin?.file}`);
  const packages =
    root && !isBuilt ? [root] : [...neededSiblings(release, [...RUNTIME_KEYS, 'devDependencies']), release.own];
  return packages.flatMap((each) =>
    scriptsToRun(each).map((script) => ({
      dir: each.dir,
      argv: [manager, 'run', script],
      optional: script === 'prepare',
    })),
  );
}

/** A script that may be part of the author's release, and that no build or pack runs. */
export function unrunScript(own: NpmPackage): string | undefined {
  const scripts = Object.entries(asRecord(own.fields.scripts)).map(([name, text]) => ({ name, text: String(text) }));
  const run = scriptsToRun(own);
  const texts = scripts.flatMap(({ name, text }) => (run.includes(name) ? text : [])).join(' ');
  const builds = ({ name, text }: { name: string; text: string }) =>
    !/watch|dev|test|docker|mcpb|dxt|docs/.test(name) && (/^(bundle|compile|build)\b/.test(name) || BUNDLER.test(text));
  return scripts.find((script) => builds(script) && !run.includes(script.name) && !texts.includes(script.name))?.name;
}
