/** What packing shows of a package, before it is ever started. */
import { posix } from 'node:path';
import { binsOf } from '../../capability/repository/npm-package.ts';
import type { NpmRelease } from '../../capability/repository/release.ts';
import { below, type Tree } from '../../capability/tree.ts';
import { listOf } from '../../util/text.ts';
import { neededSiblings, unrunScript } from './npm-build.ts';

export interface ReleaseProblem {
  /** `server` is the package's own fault. Any other says that crosslab could not test it. */
  cause: 'server' | 'not-built' | 'runtime-missing' | 'needs-secret';
  message: string;
  hint: string;
  output?: string | undefined;
}

export interface ReleaseFacts {
  /** Why it cannot start at all. */
  problem?: ReleaseProblem | undefined;
  /** The files of the built package that its pack lacks. */
  leftOut?: string[];
  /** What the install scripts printed, if they failed. */
  scriptFailure?: string | undefined;
}

export const LIST_THE_BUILD = 'List the commands that build the release under `prepare` in crosslab.yaml.';

/** What shows in package.json alone. */
export function manifestProblem(release: NpmRelease): ReleaseProblem | undefined {
  const { own, bin } = release;
  if (!bin) {
    const names = binsOf(own).map(({ name }) => name);
    const has = names.length > 0 ? `has ${listOf(names)}, and not the one that is asked for` : 'names no file';
    return {
      cause: 'server',
      message: `Its bin is broken: npx finds nothing to run in ${own.name}, whose \`bin\` ${has}.`,
      hint: `Give \`bin\` in package.json an entry named ${posix.basename(own.name)}, or the one that the manifest runs.`,
    };
  }
  const isBundled = own.fields.bundleDependencies ?? own.fields.bundledDependencies;
  const hidden = neededSiblings(release, ['dependencies']).find(({ fields }) => fields.private === true);
  if (!hidden || isBundled || own.fields.private === true) return undefined;
  return {
    cause: 'server',
    message: `Its users cannot install it: it depends on ${hidden.name}, which is private and never published.`,
    hint: 'Publish that package too, or bundle it and move it to devDependencies.',
  };
}

export interface BuiltBin {
  /** Its first bytes. Undefined if there is no such file. */
  start: string | undefined;
  /** Whether any command built the package. */
  wasBuilt: boolean;
  /** Whether those were the author's own, under `prepare`. */
  byAuthor: boolean;
}

export function binProblem({ own, bin }: NpmRelease, tree: Tree, built: BuiltBin): ReleaseProblem | undefined {
  const file = bin?.file ?? '';
  if (built.start !== undefined) {
    if (built.start.startsWith('#!') || own.fields.private === true) return undefined;
    return {
      cause: 'server',
      message: `Its bin is broken: ${file} does not start with a #! line, so npx gives it to the shell and not to Node.`,
      hint: 'Make `#!/usr/bin/env node` its first line, with no byte-order mark before it.',
    };
  }
  const [top = ''] = file.split('/');
  const isOutput = /^(dist|build|out|lib)$/.test(top) && !tree.get(below(own.dir, top)) && !built.wasBuilt;
  const script = unrunScript(own);
  if (!built.byAuthor && (isOutput || script)) {
    const why = script ? `crosslab does not know to run its script "${script}"` : 'it has no build script';
    return {
      cause: 'not-built',
      message: `Not built: its bin, ${file}, does not exist, and ${why}.`,
      hint: LIST_THE_BUILD,
    };
  }
  return {
    cause: 'server',
    message: `Its bin is broken: package.json names ${file}, which does not exist${built.wasBuilt ? ' after the build' : ''}.`,
    hint: 'Correct `bin` in package.json.',
  };
}

/** What the checkout or the sandbox lacks, which may be why a build failed. `node` is the sandbox's version. */
export function buildObstacles(tree: Tree, node: string): { message: string; hint: string }[] {
  const submodules = [...tree.text('.gitmodules').matchAll(/^\s*path\s*=\s*(.*\S)/gm)].map(([, path = '']) => path);
  const empty = submodules.filter((path) => tree.list(below(path)).length === 0);
  const [wanted = 0, has = 0] = [tree.text('.nvmrc') || tree.text('.node-version'), node].map((text) =>
    Number(/^v?(\d+)/.exec(text)?.[1] ?? 0),
  );
  const obstacles = [
    empty.length > 0 && {
      message: `The git submodule ${listOf(empty)} is not checked out.`,
      hint: 'Run `git submodule update --init`.',
    },
    wanted > has && {
      message: `It is developed on Node ${wanted}, and the sandbox has Node ${has}.`,
      hint: `Run crosslab on Node ${wanted}, or set CROSSLAB_BASE_IMAGE to an image that has it.`,
    },
  ];
  return obstacles.filter((obstacle) => obstacle !== false);
}
