/**
 * Builds, packs and installs an npm package. Two sandboxes take turns: one fetches and runs none of the package's code, and
 * the other runs that code and has no network. Only the installed pack is kept.
 */
import { posix } from 'node:path';
import type { Config } from '../../capability/config.ts';
import { readForPack } from '../../capability/ignored/copies.ts';
import type { NpmPackage, NpmRelease } from '../../capability/repository/release.ts';
import { below, Tree } from '../../capability/tree.ts';
import { LabError } from '../../contract/errors.ts';
import type { Progress } from '../../contract/events.ts';
import { describeExit } from '../../rpc/client.ts';
import type { Backend } from '../../sandbox/backend.ts';
import { digestEntries, type PreparedTree, preparedTree } from '../../sandbox/prepared.ts';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import { displayPath, pathWithin } from '../../util/paths.ts';
import { tail } from '../../util/tail.ts';
import { clip, shellQuote } from '../../util/text.ts';
import { type BuildStep, buildSteps, installStep, neededSiblings, pnpmFor, RUNTIME_KEYS } from './npm-build.ts';
import { missingFromRegistry, usePackageCaches } from './package-caches.ts';
import {
  binProblem,
  buildObstacles,
  manifestProblem,
  type ReleaseFacts,
  type ReleaseProblem,
} from './release-facts.ts';

export const FACTS_FILE = 'crosslab-release.json';
/** Changes whenever the same checkout would be prepared differently. */
const REVISION = '1';

export interface PackOptions {
  backend: Backend;
  config: Config;
  /** The subject's folder on the host, where the commands under `prepare` run. */
  subjectRoot: string;
  registry: string | undefined;
  progress: Progress;
  signal: AbortSignal | undefined;
}

/** Never cached: the next try may go better. */
class Unprepared extends Error {
  readonly problem: ReleaseProblem;

  constructor(problem: ReleaseProblem) {
    super(problem.message);
    this.problem = problem;
  }
}

/** The installed package, with its facts in `FACTS_FILE`, or why there is none. */
export async function preparePack(release: NpmRelease, options: PackOptions): Promise<PreparedTree | ReleaseProblem> {
  const { backend, config, registry, signal } = options;
  const problem = manifestProblem(release);
  if (problem) return problem;
  const packages = [release.own, ...neededSiblings(release, [...RUNTIME_KEYS, 'devDependencies'])];
  const subjectDir = below(pathWithin(release.root, options.subjectRoot) ?? '');
  const tree = new Tree(readForPack(release.root, displayPath(release.root), packages, subjectDir).files);
  const settings = JSON.stringify([
    release.own.dir,
    posix.relative(release.root, options.subjectRoot),
    release.bin,
    config.prepare,
    config.env,
    registry,
  ]);
  const build = async (offline: Sandbox) => {
    const online = await backend.open({ network: true, signal });
    return new Packing(release, tree, { online, offline }, options).run().finally(() => online.dispose());
  };
  const content = ['pack', REVISION, digestEntries(tree.files), settings];
  const owner = JSON.stringify(['pack', release.root, release.own.dir, release.bin?.file]);
  return preparedTree(backend, { content, owner, build, network: false, signal }).catch((error) => {
    if (error instanceof Unprepared) return error.problem;
    throw error;
  });
}

/** Streams folders below `lab` from one sandbox to another: a package's tools may be far too large to hold in memory. */
async function transfer(from: Sandbox, to: Sandbox, ...folders: string[]): Promise<void> {
  const [sender, receiver] = await Promise.all([
    from.spawn({ argv: ['tar', '-cf', '-', ...folders], cwd: from.paths.lab }, { closeStdin: true }),
    to.spawn({ argv: ['tar', '--no-same-owner', '-xf', '-'], cwd: to.paths.lab }),
  ]);
  const complaints = [sender.stderr, receiver.stderr, receiver.stdout].map((stream) => tail(stream, 500));
  sender.stdout.pipe(receiver.stdin);
  const failed = async ({ exited }: typeof sender) => {
    if ((await exited).code === 0) return;
    const output = complaints.map((text) => text()).join('');
    throw new LabError(
      `Could not copy the build between sandboxes: ${output}`,
      'Check that there is free memory, and `tar`.',
    );
  };
  await Promise.all([failed(sender), failed(receiver)]);
}

class Packing {
  readonly #release: NpmRelease;
  readonly #tree: Tree;
  readonly #online: Sandbox;
  readonly #offline: Sandbox;
  readonly #options: PackOptions;
  readonly #pnpm: string | undefined;

  constructor(release: NpmRelease, tree: Tree, sandboxes: Record<'online' | 'offline', Sandbox>, options: PackOptions) {
    this.#release = release;
    this.#tree = tree;
    this.#online = sandboxes.online;
    this.#offline = sandboxes.offline;
    this.#options = options;
    this.#pnpm = pnpmFor(tree.subtree(release.home));
  }

  /** Returns the folder to keep, in the sandbox that has no network. */
  async run(): Promise<string> {
    const [release, offline] = [this.#release, this.#offline];
    const { lab } = offline.paths;
    for (const sandbox of [this.#online, offline]) {
      const { registry } = this.#options;
      await usePackageCaches(sandbox, { cache: sandbox.paths.tmp, offline: sandbox === offline, registry });
      await sandbox.writeTree(
        sandbox.paths.lab,
        ['checkout', 'tools', 'installed'].map((path) => ({ path, type: 'dir' })),
      );
    }
    const wasBuilt = await this.#build();
    const head = await offline.run({
      argv: ['head', '-c', '2', below(release.own.dir, release.bin?.file ?? '')],
      cwd: `${lab}/checkout`,
    });
    const byAuthor = this.#options.config.prepare.length > 0;
    const problem = binProblem(release, this.#tree, {
      start: head.code === 0 ? head.stdout : undefined,
      wasBuilt,
      byAuthor,
    });
    const isKeptWhole = release.own.fields.private === true && !problem;
    const facts = problem || isKeptWhole ? { problem } : await this.#packAndInstall();
    const kept = `${lab}/${isKeptWhole ? 'checkout' : 'installed'}`;
    await offline.write(`${kept}/${FACTS_FILE}`, JSON.stringify(facts));
    return kept;
  }

  /** Returns whether there was anything to build. */
  async #build(): Promise<boolean> {
    const [release, online, offline] = [this.#release, this.#online, this.#offline];
    const { config, subjectRoot } = this.#options;
    const manager = this.#pnpm ? 'pnpm' : 'npm';
    const dir = subjectRoot.startsWith(`${release.root}/`) ? posix.relative(release.root, subjectRoot) : '';
    const own = config.prepare.map((argv) => ({ argv, dir }));
    const steps = own.length > 0 ? [] : buildSteps(release, this.#tree, manager);
    await online.writeTree(`${online.paths.lab}/checkout`, this.#tree.files);
    if (this.#pnpm)
      await this.#fetch({ argv: ['npm', 'install', '--ignore-scripts', '--prefix', '.', this.#pnpm], dir: '../tools' });
    // pnpm packs a member only once the members that it names are linked.
    const needsTools = steps.length > 0 || release.own.fields.private === true || this.#pnpm !== undefined;
    if (own.length === 0 && needsTools) await this.#fetch(installStep(release, manager));
    for (const step of own) await this.#require(online, step, 'Check `prepare` in crosslab.yaml.');
    await transfer(online, offline, 'checkout', 'tools');
    await online.remove([`${online.paths.lab}/checkout`]);
    for (const step of steps) {
      if (step.optional) await this.#try(offline, step);
      else
        await this.#require(
          offline,
          step,
          'If the build needs the network or other commands, list them under `prepare` in crosslab.yaml.',
        );
    }
    return own.length + steps.length > 0;
  }

  async #packAndInstall(): Promise<ReleaseFacts> {
    const [release, online, offline] = [this.#release, this.#online, this.#offline];
    const { own } = release;
    const { lab } = offline.paths;
    const siblings = neededSiblings(release, RUNTIME_KEYS);
    const dependencies: Record<string, string> = {};
    for (const [index, each] of [own, ...siblings].entries())
      dependencies[each.name] = await this.#pack(each, `packs/${index}`);
    // The members that it needs are released with it, so their packs stand in too.
    const overrides = Object.fromEntries(siblings.map(({ name }) => [name, `$${name}`]));
    await offline.write(`${lab}/installed/package.json`, JSON.stringify({ private: true, dependencies, overrides }));
    await transfer(offline, online, 'installed');
    await this.#fetch({ argv: ['npm', 'install', '--ignore-scripts'], dir: '../installed' });

    // An author who lists commands under `prepare` has chosen to run code with the network.
    const isTrusted = this.#options.config.prepare.length > 0;
    if (!isTrusted) await transfer(online, offline, 'installed');
    const lock = await online.read(`${online.paths.lab}/installed/package-lock.json`);
    const rebuild = { argv: ['npm', 'rebuild'], dir: '../installed' };
    const scripts = lock?.includes('"hasInstallScript"')
      ? await this.#try(isTrusted ? online : offline, rebuild)
      : undefined;
    if (isTrusted) await transfer(online, offline, 'installed');

    const [built, packed] = await Promise.all([
      this.#filesIn(`${lab}/checkout/${own.dir}`),
      this.#filesIn(`${lab}/installed/node_modules/${own.name}`),
    ]);
    return { leftOut: [...built].filter((path) => !packed.has(path)), scriptFailure: scripts?.output };
  }

  /** Returns how a package.json asks for the pack. pnpm replaces `workspace:` and `catalog:` as it packs. */
  async #pack(each: NpmPackage, folder: string): Promise<string> {
    const destination = `${this.#offline.paths.lab}/installed/${folder}`;
    const argv = this.#pnpm ? ['pnpm', '--config.ignore-scripts=true', 'pack'] : ['npm', 'pack', '--ignore-scripts'];
    await this.#offline.writeTree(destination, [{ path: '.', type: 'dir' }]);
    const step = { argv, dir: each.dir, unshown: ['--pack-destination', destination] };
    await this.#require(this.#offline, step, `Mend ${below(each.dir, 'package.json')}, so that it can be packed.`);
    return `file:${folder}/${[...(await this.#filesIn(destination))][0]}`;
  }

  async #filesIn(dir: string): Promise<Set<string>> {
    const argv = ['find', '.', '-name', 'node_modules', '-prune', '-o', '!', '-type', 'd', '-print'];
    const { stdout } = await this.#offline.run({ argv, cwd: dir });
    return new Set(stdout.split('\n').flatMap((line) => line.slice(2) || []));
  }

  /** Undefined if it went well. */
  async #try(
    sandbox: Sandbox,
    { argv, dir, unshown = [] }: BuildStep,
  ): Promise<{ message: string; output: string } | undefined> {
    const { lab } = sandbox.paths;
    this.#options.progress(`Preparing ${this.#release.own.name}: ${shellQuote(argv)}`);
    const env = {
      ...this.#options.config.env,
      PATH: `${lab}/tools/node_modules/.bin:${sandbox.env.PATH}`,
      // pnpm would otherwise fetch itself, or install again, before a script.
      npm_config_manage_package_manager_versions: 'false',
      pnpm_config_verify_deps_before_run: 'false',
    };
    const result = await sandbox.run({ argv: [...argv, ...unshown], cwd: posix.join(lab, 'checkout', dir), env });
    if (result.code === 0) return undefined;
    return {
      message: `\`${shellQuote(argv)}\` ${describeExit(result)}.`,
      output: clip(result.stdout + result.stderr, 6000),
    };
  }

  async #fetch(step: BuildStep): Promise<void> {
    const failure = await this.#try(this.#online, step);
    if (!failure) return;
    const name = missingFromRegistry(failure.output);
    throw new Unprepared({
      cause: 'not-built',
      message: `Not installed: ${name ? `the package registry has no ${name}.` : failure.message}`,
      hint: name
        ? 'Correct that dependency, or set npm_config_registry to a registry that has it.'
        : 'Preparing needs the package registry. If the install takes other commands, list them under `prepare` in crosslab.yaml.',
      output: failure.output,
    });
  }

  async #require(sandbox: Sandbox, step: BuildStep, hint: string): Promise<void> {
    const failure = await this.#try(sandbox, step);
    if (!failure) return;
    const obstacles = buildObstacles(this.#tree, (await sandbox.run({ argv: ['node', '--version'] })).stdout);
    throw new Unprepared({
      cause: 'not-built',
      message: ['Not built:', failure.message, ...obstacles.map(({ message }) => message)].join(' '),
      hint: [...obstacles.map((obstacle) => obstacle.hint), hint].join(' '),
      output: failure.output,
    });
  }
}
