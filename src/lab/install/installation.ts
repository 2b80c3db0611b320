import { posix } from 'node:path';
import type { InstalledPlugin } from '../../agents/driver.ts';
import { IN_PROJECT } from '../../capability/repository/release.ts';
import {
  type Hook,
  isFunction,
  type Manifest,
  type Part,
  PLUGIN_FORMATS,
  partsOf,
  type Server,
  type Subject,
} from '../../capability/subject.ts';
import { expandServer, type Placeholders, userConfigOf } from '../../install/placeholders.ts';
import { groupBy } from '../../util/lists.ts';
import type { EntryInfo } from '../../worker/protocol.ts';
import { type Leftover, leftovers } from '../evidence/leftovers.ts';
import type { SandboxedAgent } from '../sandboxed-agent.ts';
import { type Refusal, runCommands } from './agent-commands.ts';
import { AuthorsInstaller, usersFiles } from './authors-installer.ts';
import { Changes } from './changes.ts';
import { copyBuild, copyOfFolder, linkPrograms, pathOfPlace } from './copy-build.ts';
import { HookTaps } from './hook-taps.ts';
import type { Installed } from './installed-parts.ts';
import { firstManifest, nativeManifest } from './manifests.ts';
import { Mocks } from './mocks.ts';
import type { Destination, Exclusion, Placement } from './place-parts.ts';
import { excludedBy, placePart, trustSubagent } from './place-parts.ts';
import type { PreparedSubject } from './prepare.ts';
import { ServerTaps } from './server-taps.ts';
import { startServices } from './services.ts';
import { tapInPlace, tapScript, tapScriptInPlace } from './tap-plugin.ts';

const MARKETPLACE = 'crosslab';
const MARKETPLACE_FILE = '.claude-plugin/marketplace.json';

export interface InstallOptions {
  /** Parts to leave out, where they go in one by one. */
  without?: Part[];
}

/** A subject in a lab. */
export class Installation implements Destination {
  readonly lab: SandboxedAgent;
  readonly subject: Subject;
  /** The subject's copy in the sandbox. */
  readonly root: string;
  /** Set where the agent's own plugin mechanism takes the subject. */
  readonly plugin: InstalledPlugin | undefined;
  /** The parts that this framework gets. Of parts that several manifests declare, that of the manifest in use. */
  readonly parts: Part[];
  readonly placements = new Map<Part, Placement>();
  readonly placeholders: Placeholders;
  readonly changes: Changes;
  readonly tapEdits: Changes;
  /** Set where the author's own commands have installed it. */
  readonly authors: AuthorsInstaller | undefined;
  readonly taps: HookTaps;
  readonly serverTaps: ServerTaps;
  /** The stderr of each HTTP server that the lab started, by name. */
  readonly started = new Map<string, () => string>();
  readonly mocks: Mocks;
  refusal: Refusal | undefined;
  /** The home and the project as they were before the install. */
  #before: EntryInfo[] | undefined;
  /** Every copy of its plugin that the agent may read. */
  readonly #roots: string[];
  readonly #stores: string[];
  readonly #manifest: Manifest | undefined;

  private constructor(
    lab: SandboxedAgent,
    { subject, plugin, stores = [] }: Installed,
    checkout: string,
    authors?: AuthorsInstaller,
  ) {
    const inSandbox = (dir: string) =>
      dir.startsWith('~/') ? pathOfPlace(dir, lab.sandbox) : posix.join(checkout, dir);
    this.#roots = plugin?.dirs.map(inSandbox) ?? [checkout];
    this.#stores = stores;
    const [root = checkout] = this.#roots;
    this.lab = lab;
    this.subject = subject;
    this.root = root;
    this.authors = authors;
    this.#before = authors?.before;
    this.changes = new Changes(lab.sandbox);
    this.tapEdits = new Changes(lab.sandbox);
    this.taps = new HookTaps(lab.sandbox);
    this.mocks = new Mocks(lab.sandbox);
    this.serverTaps = new ServerTaps(lab.sandbox);
    this.placeholders = {
      root,
      data: `${lab.sandbox.paths.lab}/data`,
      env: { ...lab.sandbox.env, ...subject.config.env, ...userConfigOf(subject) },
    };

    const native = plugin?.manifest ?? nativeManifest(subject, lab.target, lab.scope);
    this.#manifest = native ?? firstManifest(subject, PLUGIN_FORMATS);
    this.plugin = native && {
      name: native.name,
      format: native.format,
      dir: root,
      manifest: native.file && `${root}/${native.file}`,
      isMarketplace: subject.files.some(({ path }) => path === MARKETPLACE_FILE),
      marketplace: { name: MARKETPLACE, dir: posix.dirname(root) },
      scope: lab.scope,
      answers: (native.settings ?? []).map((name) => subject.config.env[name] ?? ''),
      userConfig: Object.fromEntries(
        Object.entries(subject.config.userConfig).filter(([key]) => key in (native.userConfig ?? {})),
      ),
    };
    const byId = new Map<string, Part>();
    for (const part of subject.parts) {
      const key = part.id + (part.place ?? '');
      if (!byId.has(key) || this.#declares(part)) byId.set(key, part);
    }
    this.parts = [...byId.values()];
  }

  /**
   * Copies the subject into the sandbox and starts its mocks and HTTP servers. A build's files go to their places now, and
   * an author's installer is run, since only then can their servers start. Otherwise the framework knows nothing of it yet.
   */
  static async stage(lab: SandboxedAgent, prepared: PreparedSubject): Promise<Installation> {
    const { subject } = prepared;
    const root = await prepared.stage(lab.sandbox);
    Object.assign(lab.env, subject.config.env);
    await linkPrograms(subject, root, lab.sandbox);
    const authors = subject.installer && new AuthorsInstaller(lab, subject, subject.installer, root);
    const installation = new Installation(lab, (await authors?.install()) ?? { subject }, root, authors);
    await authors?.noteEdits(installation.changes);
    if (subject.copies) installation.#before = await usersFiles(lab.sandbox);
    await copyBuild(subject, root, lab.sandbox, installation.changes);
    await lab.sandbox.writeTree(installation.placeholders.data, [{ path: '.', type: 'dir' }]);
    if (lab.target.agent) await startServices(installation);
    return installation;
  }

  #declares({ formats }: Part): boolean {
    return this.#manifest !== undefined && formats.includes(this.#manifest.format);
  }

  /** Whether the part reaches the agent through its plugin mechanism. */
  inPlugin(part: Part): boolean {
    if (!this.plugin || part.place) return false;
    // A plugin's users get a skill that no manifest names only if their agent finds it there, so it is not copied out.
    const isPublished = Boolean(this.#manifest?.file ?? this.#manifest?.marketplaceEntry);
    const isOfSkill = part.kind === 'skill' || (part.kind === 'hook' && part.owner?.startsWith('skill:') === true);
    const isUnlisted = isOfSkill && part.formats.length === 0 && this.plugin.format !== 'opencode-plugin';
    return this.#declares(part) || (isUnlisted && isPublished);
  }

  /** The name of the plugin that it comes in, if it does. */
  pluginOf(part: Part): string | undefined {
    return this.inPlugin(part) ? this.plugin?.name : undefined;
  }

  /** Why this framework does not get the part, if that is known before installing. */
  exclusion(part: Part): Exclusion | undefined {
    if (part.formats.length > 0 && !this.#declares(part)) {
      return {
        skipped: `It belongs to the subject's ${part.formats.join(' and ')} manifest; here its ${this.#manifest?.format} manifest is used.`,
        unsupported: true,
      };
    }
    const { agent, framework } = this.lab.target;
    if (!agent && part.kind !== 'skill' && part.kind !== 'server')
      return { skipped: 'Only skills and servers are checked in a config-only framework.' };
    if (part.kind === 'hook' && part.owner) {
      const kind = part.owner.startsWith('skill:') ? 'skill' : 'subagent';
      const isRead = agent?.driver.hookBehaviour?.inFrontmatter?.includes(kind);
      return isRead
        ? undefined
        : excludedBy({ lacks: `${framework.name} reads no hooks from a ${kind}'s frontmatter.` });
    }
    if (part.kind === 'hook' && isFunction(part)) return undefined;
    if (!this.inPlugin(part) || part.kind === 'skill' || part.kind === 'server' || part.kind === 'instructions')
      return undefined;
    const { driver } = this.lab;
    const feature = driver[`${part.kind}s`];
    if ('lacks' in feature) return excludedBy(feature);
    const omitted = driver.plugins?.omits?.[part.kind];
    return omitted ? excludedBy({ lacks: omitted }) : undefined;
  }

  /** A server as it is started: placeholders filled in, and relative paths counted from the subject's folder. */
  expanded(part: Server): Server {
    const { project } = this.lab.sandbox.paths;
    const server = expandServer(part, { ...this.placeholders, ...(part.place && { project }) });
    if (!server.command) return server;
    const cwd = part.cwd === IN_PROJECT ? project : posix.resolve(part.place ? project : this.root, server.cwd ?? '.');
    const command = server.command.includes('/') ? posix.resolve(cwd, server.command) : server.command;
    return { ...server, cwd, command, env: { ...this.subject.config.env, ...server.env } };
  }

  async install({ without = [] }: InstallOptions = {}): Promise<void> {
    const { plugin, lab } = this;
    this.#before ??= await usersFiles(lab.sandbox);
    // A hook in frontmatter is tapped before its file is copied, and placed after that.
    const isOwned = (part: Part) => part.kind === 'hook' && part.owner !== undefined;
    const owned = this.parts.filter(isOwned);
    for (const hook of owned) if (!this.exclusion(hook)) await this.#tap(hook);
    for (const part of [...this.parts.filter((it) => !isOwned(it)), ...owned]) {
      const exclusion = this.exclusion(part);
      if (exclusion) this.placements.set(part, exclusion);
      else if (this.inPlugin(part) || part.place || !without.includes(part))
        this.placements.set(part, await this.#place(part));
      if (part.kind === 'server') lab.servers.push({ name: part.name, plugin: this.pluginOf(part) });
    }
    if (partsOf(this.parts, 'hook').some(({ event }) => event === 'PermissionRequest'))
      lab.awaitHooks = () => this.taps.hearOut();
    if (partsOf(this.parts, 'hook').some(({ event }) => event === 'SessionStart'))
      lab.awaitStartHooks = () => this.taps.hearOut();
    if (partsOf(this.parts, 'server').length > 0) lab.watchServers = () => this.serverTaps.watchStarts();
    if (lab.target.agent?.driver.hookBehaviour?.unawaited && partsOf(this.parts, 'hook').length > 0)
      lab.awaitLooseHooks = () => this.taps.catchUp();
    const functions = partsOf(this.parts, 'hook').filter(isFunction);
    // The agent finds these scripts by itself. Any other is its plugin's manifest, which the driver is given.
    const isFound = (hook: Hook) => hook.place || (plugin?.format === 'npm-package' && this.inPlugin(hook));
    for (const hooks of groupBy(functions.filter(isFound), ({ place, file }) => place ?? file)) {
      if (lab.target.agent) for (const file of this.#filesOf(hooks[0])) await tapScriptInPlace(file, hooks, this);
    }
    if (plugin && this.authors) lab.plugins.add(plugin.dir);
    if (!plugin || this.authors) return;

    const entry = { ...this.#manifest?.marketplaceEntry, name: plugin.name, source: `./${posix.basename(this.root)}` };
    const marketplace = { name: MARKETPLACE, owner: { name: MARKETPLACE }, plugins: [entry] };
    await lab.sandbox.write(`${plugin.marketplace.dir}/${MARKETPLACE_FILE}`, JSON.stringify(marketplace));
    const manifest =
      (plugin.manifest &&
        (await tapScript(
          plugin.manifest,
          functions.filter((hook) => !isFound(hook) && this.inPlugin(hook)),
          this,
        ))) ??
      plugin.manifest;
    const {
      commands = [],
      settings = [],
      creates,
      input,
      copyTo,
    } = lab.driver.plugins?.install({ ...plugin, manifest }, lab.context) ?? {};
    for (const { file, path, value } of settings) await this.changes.set(file, path, () => value);
    if (copyTo) await this.changes.addTree(copyTo, await copyOfFolder(lab.sandbox, this.root));
    this.refusal = await runCommands(lab, commands, creates, input);
    if (!this.refusal) lab.plugins.add(plugin.dir);
  }

  /** Takes the subject out again, by the way that it went in. */
  async remove(): Promise<Refusal | undefined> {
    const { plugin, lab, authors } = this;
    const mechanism = plugin && !this.refusal && !authors ? lab.driver.plugins : undefined;
    const listing = mechanism?.list ? (await lab.runAgent(mechanism.list)).stdout : '';
    const refusal = await runCommands(lab, (plugin && mechanism?.remove(plugin, listing)) ?? []);
    lab.plugins.delete(this.root);
    lab.watchServers = undefined;
    lab.awaitStartHooks = undefined;
    // An author's command knows its own entries by their text.
    if (authors) await this.tapEdits.undo();
    await this.changes.undo();
    await authors?.remove();
    return refusal;
  }

  /** What is left of the subject in the home and the project. The agent's own plugin cache does not count. */
  async leftovers(): Promise<Leftover[]> {
    const { plugin, lab, authors } = this;
    const isCached = (path: string) =>
      path.includes(`/${MARKETPLACE}/${plugin?.name}/`) || this.#stores.some((store) => path.startsWith(`${store}/`));
    const isAgents = (path: string) =>
      Boolean(lab.target.agent?.driver.ownFiles?.test(path) || (plugin && isCached(path)));
    return leftovers(authors?.checkout ?? this.subject, this.#before ?? [], await usersFiles(lab.sandbox), isAgents);
  }

  /** The part's own file, in each copy that the agent may read. */
  #filesOf({ file, place }: Part): string[] {
    return place ? [pathOfPlace(place, this.lab.sandbox)] : this.#roots.map((root) => `${root}/${file}`);
  }

  async #tap(part: Part): Promise<void> {
    for (const file of this.#filesOf(part)) await tapInPlace(part, file, this);
  }

  async #place(part: Part): Promise<Placement> {
    const [file = ''] = this.#filesOf(part);
    if (part.kind === 'hook' && part.owner) {
      const owner = this.parts.find(({ id }) => id === part.owner);
      return (
        (owner && this.placements.get(owner)) ?? { skipped: `It goes with ${part.owner}, which was not installed.` }
      );
    }
    if (!this.inPlugin(part) && !part.place) return placePart(part, this);
    await this.#tap(part);
    if (part.kind === 'subagent' && part.place && !part.place.startsWith('~/'))
      await trustSubagent(part, (await this.lab.sandbox.read(file)) ?? '', this);
    return { path: part.kind === 'skill' ? `${posix.dirname(file)}/SKILL.md` : file };
  }
}
