/** Runs the commands with which an author's users install and remove the subject. */

import type { AuthorsCommands, Part, Subject } from '../../capability/subject.ts';
import { formatOf } from '../../install/edit.ts';
import { expand } from '../../install/placeholders.ts';
import { describeExit } from '../../rpc/client.ts';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import { hashOf, type SourceEntry } from '../../util/content.ts';
import { unique } from '../../util/lists.ts';
import { shellQuote } from '../../util/text.ts';
import { diffTrees } from '../../util/tree-diff.ts';
import type { EntryInfo } from '../../worker/protocol.ts';
import type { SandboxedAgent } from '../sandboxed-agent.ts';
import type { Changes } from './changes.ts';
import { pathOfPlace } from './copy-build.ts';
import { type Installed, installedFrom, partsInChanges } from './installed-parts.ts';

const CONFIG = /\.(jsonc?|toml|ya?ml)$/;
/** No part is read from these, and they are large. */
const NEVER_PARTS = /(^|\/)(\.git|\.npm|\.cache|node_modules)\//;

/** How the author's commands ended. */
export interface CommandsRun {
  /** Set if one did not succeed. */
  failure: string | undefined;
  /** It was killed, or could not be started. */
  isLabs: boolean;
  output: string;
  /** Those that it looked up, and could not reach. */
  hosts: string[];
  /** Links that it made, and that now lead nowhere. */
  dangling: string[];
  /** The user's own files that are gone, or that it changed though they are no config. */
  harmed: string[];
}

/** The home and the project, with `~/` before the former's paths. */
export async function usersFiles(sandbox: Sandbox): Promise<EntryInfo[]> {
  const [home, project] = await Promise.all([
    sandbox.snapshot(sandbox.paths.home),
    sandbox.snapshot(sandbox.paths.project),
  ]);
  return [...home.map((entry) => ({ ...entry, path: `~/${entry.path}` })), ...project];
}

export class AuthorsInstaller {
  readonly checkout: Subject;
  readonly commands: AuthorsCommands;
  before: EntryInfo[] = [];
  /** The paths that the install added or changed. */
  changed: string[] = [];
  installing: CommandsRun | undefined;
  removing: CommandsRun | undefined;
  /** The parts that are still in the agent's places after the removal. */
  #remaining: Part[] = [];
  /** The user's files as they were. */
  readonly #originals = new Map<string, Buffer>();
  readonly #lab: SandboxedAgent;
  readonly #root: string;

  /** `root` is the checkout's copy in the sandbox. */
  constructor(lab: SandboxedAgent, checkout: Subject, commands: AuthorsCommands, root: string) {
    this.#lab = lab;
    this.checkout = checkout;
    this.commands = commands;
    this.#root = root;
  }

  async install(): Promise<Installed> {
    const { sandbox, target } = this.#lab;
    this.before = await usersFiles(sandbox);
    for (const { path, type } of this.before) {
      const data = type === 'file' && !NEVER_PARTS.test(path) && (await sandbox.read(pathOfPlace(path, sandbox)));
      if (data) this.#originals.set(path, data);
    }
    this.installing = await this.#run(this.commands.install);
    const { paths, entries, dangling } = await this.#changes();
    this.changed = paths;
    this.installing.dangling = dangling;
    const installed = installedFrom(this.checkout, entries, target);
    const parts = installed.subject.parts.filter((part) => !this.#wasThere(part));
    return { ...installed, subject: { ...installed.subject, parts } };
  }

  /** Tells `changes` of the user's configs that were edited, so that they are shown, and checked after the removal. */
  async noteEdits(changes: Changes): Promise<void> {
    const { sandbox } = this.#lab;
    for (const place of this.changed.filter((it) => CONFIG.test(it) && this.#originals.has(it))) {
      const file = pathOfPlace(place, sandbox);
      const [before, after] = [this.#originals.get(place), await sandbox.read(file)].map((it) => it?.toString());
      changes.edited.set(file, { format: formatOf(file), before, after });
    }
  }

  /** With no command for it, the lab puts the files back by itself. */
  async remove(): Promise<void> {
    const { sandbox, target } = this.#lab;
    let toUndo = this.changed;
    if (this.commands.remove.length > 0) {
      const run = await this.#run(this.commands.remove);
      const { entries, dangling, paths, gone } = await this.#changes();
      const rewritten = paths.filter((path) => this.#originals.has(path) && !CONFIG.test(path));
      this.#remaining = partsInChanges(entries, target).parts.filter((part) => !this.#wasThere(part));
      this.removing = {
        ...run,
        dangling: dangling.filter((link) => this.changed.includes(link)),
        harmed: [...gone, ...rewritten],
      };
      // Now that it is known, what is left must not pass for the agent's own in the control.
      toUndo = [
        ...this.removing.harmed,
        ...this.#remaining.flatMap(({ place = '' }) => (paths.includes(place) ? place : [])),
      ];
    }
    await sandbox.remove(toUndo.map((place) => pathOfPlace(place, sandbox)));
    for (const [place, data] of this.#originals)
      if (toUndo.includes(place) || !this.removing) await sandbox.write(pathOfPlace(place, sandbox), data);
  }

  remains(part: Part): boolean {
    const what = (it: Part) => JSON.stringify([it.place, it.kind === 'hook' ? [it.event, it.handler] : it.id]);
    return this.#remaining.some((other) => what(other) === what(part));
  }

  /** The user's own server is in a config that the installer changed, and is not the installer's. */
  #wasThere(part: Part): boolean {
    const data = this.#originals.get(part.file);
    const earlier = data && partsInChanges([{ path: part.file, type: 'file', data }], this.#lab.target).parts;
    return part.kind === 'server' && Boolean(earlier?.some(({ id }) => id === part.id));
  }

  /** The files that differ from before the install. A link stands for what it leads to. */
  async #changes(): Promise<{ paths: string[]; entries: SourceEntry[]; dangling: string[]; gone: string[] }> {
    const { sandbox } = this.#lab;
    const now = await usersFiles(sandbox);
    const differing = new Set(diffTrees(this.before, now).map(({ path }) => path));
    const changed = now.filter(({ path, type }) => type !== 'dir' && differing.has(path));
    const entries: SourceEntry[] = [];
    const dangling: string[] = [];
    // What was merely copied need not be fetched, however large it is.
    const own = new Map(this.checkout.files.flatMap((it) => (it.type === 'file' ? [[hashOf(it.data), it.data]] : [])));
    for (const { path, type, mode, hash = '' } of changed.filter(({ path }) => !NEVER_PARTS.test(path))) {
      const data = own.get(hash) ?? (await sandbox.read(pathOfPlace(path, sandbox)));
      const inside = !data && type === 'link' ? await sandbox.readTree(pathOfPlace(path, sandbox)) : [];
      if (type === 'link' && !data && inside.length === 0) dangling.push(path);
      if (data) entries.push({ path, type: 'file', mode, data });
      for (const entry of inside) entries.push({ ...entry, path: `${path}/${entry.path}` });
    }
    const present = new Set(now.map(({ path }) => path));
    const gone = [...this.#originals.keys()].filter((path) => !present.has(path));
    return { paths: changed.map(({ path }) => path), entries, dangling, gone };
  }

  async #run(commands: string[][]): Promise<CommandsRun> {
    const { sandbox, env, target } = this.#lab;
    const { project, lab } = sandbox.paths;
    const cwd = this.commands.cwd === 'project' ? project : this.#root;
    const isFile = (word: string) =>
      this.checkout.files.some(({ path, type }) => type === 'file' && path === word.replace(/^\.\//, ''));
    const filled = (word: string) =>
      cwd === project && isFile(word)
        ? `${this.#root}/${word}`
        : expand(word, { root: this.#root, project, data: `${lab}/data`, env: { ...sandbox.env, ...env } });
    const run: CommandsRun = { failure: undefined, isLabs: false, output: '', hosts: [], dangling: [], harmed: [] };
    await sandbox.takeHosts();
    for (const argv of commands) {
      const result = await sandbox.run({ argv: argv.map(filled), cwd, env });
      run.output += result.stdout + result.stderr;
      if (result.code === 0) continue;
      Object.assign(run, { failure: `\`${shellQuote(argv)}\` ${describeExit(result)}.`, isLabs: result.code === null });
      break;
    }
    const ownHosts = target.agent?.driver.ownHosts;
    // Some agents reach for a code host by themselves, but so does an installer that then fails.
    const hosts = unique(await sandbox.takeHosts()).filter((host) => run.failure || !ownHosts?.test(host));
    return { ...run, hosts };
  }
}
