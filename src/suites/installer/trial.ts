import { posix } from 'node:path';
import type { Framework } from '../../agents/registry.ts';
import { type Inspection, inspectServer } from '../../mcp/inspect.ts';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import { type HomeSetup, seed } from './homes.ts';
import type { Action, InstallerOutcome, InstallerSession } from './installer.ts';
import { launchOf } from './launch.ts';
import { copiesOf } from './reading.ts';
import { HomeTree } from './tree.ts';

const START_TIMEOUT_MS = 30_000;
const TREE_LIMIT = 256 * 2 ** 20;

export interface InstallerStep extends InstallerOutcome {
  /** As the subject of a sentence. */
  title: string;
  before: HomeTree;
  after: HomeTree;
}

/** What an installer did to one home. */
export interface InstallerTrial {
  setting: HomeSetup;
  seeded: HomeTree;
  install: InstallerStep;
  /** How the entry that `install` wrote behaved, if it wrote one that could be started. */
  started?: Inspection | undefined;
  /** Left out where there is nothing to install; all but `remove` where the config is invalid. */
  again?: InstallerStep;
  remove?: InstallerStep;
  reinstall?: InstallerStep;
  absent?: InstallerStep | undefined;
}

/** Runs trials in one sandbox, one after another. */
export class Trials {
  readonly #sandbox: Sandbox;
  readonly #connect: (setting: HomeSetup) => InstallerSession;
  readonly #others: Framework[];
  readonly #started = new Map<string, Inspection>();

  constructor(sandbox: Sandbox, connect: (setting: HomeSetup) => InstallerSession, others: Framework[]) {
    this.#sandbox = sandbox;
    this.#connect = connect;
    this.#others = others;
  }

  async run(setting: HomeSetup): Promise<InstallerTrial> {
    const seeded = await this.#reset(setting);
    const session = this.#connect(setting);
    const step = async (title: string, action: Action, before: HomeTree): Promise<InstallerStep> => {
      const outcome = await session(action);
      return { ...outcome, title, before, after: await this.#look(setting) };
    };

    const tries = setting.members.length > 0 && setting.name !== 'invalid';
    const absent = tries ? await step('Removing what was never installed', 'remove', seeded) : undefined;
    if (absent && seeded.changes(absent.after).length > 0) await this.#reset(setting);

    const install = await step('Install', 'install', seeded);
    const trial: InstallerTrial = { setting, seeded, install };
    if (setting.members.length === 0) return trial;
    if (setting.name === 'invalid') return { ...trial, remove: await step('Remove', 'remove', install.after) };

    const started = await this.#start(trial);
    const again = await step('A second install', 'install', install.after);
    const remove = await step('Remove', 'remove', again.after);
    const reinstall = await step('Install after remove', 'install', remove.after);
    return { ...trial, started, again, remove, reinstall, absent };
  }

  async #reset(setting: HomeSetup): Promise<HomeTree> {
    await this.#sandbox.remove([setting.root]);
    await this.#sandbox.writeTree(setting.root, seed(setting, this.#others));
    return this.#look(setting);
  }

  async #look({ root }: HomeSetup): Promise<HomeTree> {
    return new HomeTree(root, await this.#sandbox.readTree(root, TREE_LIMIT));
  }

  /** Most homes get the same entry for the same files, and that is started once. */
  async #start({ setting, seeded, install: { after } }: InstallerTrial): Promise<Inspection | undefined> {
    const { mcp } = setting.framework;
    const member = setting.members.find(({ kind }) => kind === 'mcp');
    const [copy] = member ? copiesOf(member, after, seeded, setting) : [];
    const launch = copy && mcp && launchOf(copy.name, copy.entry, mcp);
    if (typeof launch !== 'object') return undefined;

    const cwd = posix.resolve(setting.project, launch.cwd ?? '.');
    const words = [launch.command ?? '', ...launch.args];
    const files = words.map((word) => after.text(posix.resolve(cwd, word)));
    const key = JSON.stringify([words, launch.env, launch.cwd && [cwd, after.list(cwd)], files]);
    const server = { ...launch, cwd, env: { HOME: setting.home, ...launch.env } };
    const inspection =
      this.#started.get(key) ?? (await inspectServer(this.#sandbox, server, { timeoutMs: START_TIMEOUT_MS }));
    this.#started.set(key, inspection);
    return inspection;
  }
}
