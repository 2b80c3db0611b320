import { posix } from 'node:path';
import { type Inspection, inspectServer } from '../../mcp/inspect.ts';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import type { Entry } from '../../worker/protocol.ts';
import { type AgentCalls, type AgentStep, agentStep } from './agent-calls.ts';
import { copiesIn } from './contents.ts';
import type { TreePair } from './differences.ts';
import type { HomeSetup } from './homes.ts';
import type { Action, InstallerOutcome, InstallerSession } from './installer.ts';
import { launchOf } from './launch.ts';
import type { NotRewritten, Rewrite } from './rewrite.ts';
import { seed } from './seed.ts';
import { HomeTree } from './tree.ts';

const START_TIMEOUT_MS = 30_000;
const TREE_LIMIT = 256 * 2 ** 20;

export interface InstallerStep extends InstallerOutcome, TreePair {
  /** As the subject of a sentence. */
  title: string;
}

/** What an installer did to one home. */
export interface InstallerTrial {
  setting: HomeSetup;
  /** Where the installer keeps its own records. */
  state: string[];
  seeded: HomeTree;
  /** What the agent's own program did on the way. None of that is held against the installer. */
  agentSteps: AgentStep[];
  install: InstallerStep;
  /** How the entry that `install` wrote behaved, if it wrote one that could be started. */
  started?: Inspection | undefined;
  /** Left out where there is nothing to install; all but `remove` where the config is invalid. */
  again?: InstallerStep;
  remove?: InstallerStep;
  reinstall?: InstallerStep;
  absent?: InstallerStep | undefined;
}

export interface TrialTools {
  sandbox: Sandbox;
  connect(setting: HomeSetup): InstallerSession;
  state: string[];
  rewrite: Rewrite;
  agentCalls: AgentCalls | undefined;
}

/** Runs trials in one sandbox, one after another. */
export class Trials {
  readonly #tools: TrialTools;
  readonly #started = new Map<string, Inspection>();

  constructor(tools: TrialTools) {
    this.#tools = tools;
  }

  async run(setting: HomeSetup): Promise<InstallerTrial | NotRewritten> {
    const { connect, state, agentCalls } = this.#tools;
    const seeded = await this.#reset(setting);
    const session = connect(setting);
    const agentSteps: AgentStep[] = [];
    const step = async (title: string, action: Action, before: HomeTree): Promise<InstallerStep> => {
      const outcome = await session(action);
      agentSteps.push(...((await agentCalls?.take()) ?? []));
      return { ...outcome, title, before, after: await this.#look(setting) };
    };

    const tries = setting.members.length > 0 && !['invalid', 'rewritten'].includes(setting.name);
    const absent = tries ? await step('Removing what was never installed', 'remove', seeded) : undefined;
    if (absent && seeded.changes(absent.after).length > 0) await this.#reset(setting);

    const install = await step('Install', 'install', seeded);
    const trial: InstallerTrial = { setting, state, seeded, agentSteps, install };
    if (setting.members.length === 0) return trial;
    if (setting.name === 'invalid') return { ...trial, remove: await step('Remove', 'remove', install.after) };

    const started = await this.#start(trial);
    const installed = setting.name === 'rewritten' ? await this.#rewrite(trial) : install.after;
    if ('reason' in installed) return installed;
    const again = await step('A second install', 'install', installed);
    // An install may bring back its own spelling, and remove must know the agent's too.
    const toRemove = setting.name === 'rewritten' ? await this.#restore(installed, setting) : again.after;
    const remove = await step('Remove', 'remove', toRemove);
    const reinstall = await step('Install after remove', 'install', remove.after);
    return { ...trial, started, again, remove, reinstall, absent };
  }

  async #reset(setting: HomeSetup): Promise<HomeTree> {
    return this.#fill(setting, seed(setting));
  }

  #restore({ entries }: HomeTree, setting: HomeSetup): Promise<HomeTree> {
    return this.#fill(setting, [...entries.values()]);
  }

  async #fill(setting: HomeSetup, entries: Entry[]): Promise<HomeTree> {
    await this.#tools.sandbox.remove([setting.root]);
    await this.#tools.sandbox.writeTree(setting.root, entries);
    return this.#look(setting);
  }

  async #look({ root }: HomeSetup): Promise<HomeTree> {
    return new HomeTree(root, await this.#tools.sandbox.readTree(root, TREE_LIMIT));
  }

  async #rewrite(trial: InstallerTrial): Promise<HomeTree | NotRewritten> {
    const { setting, install, agentSteps } = trial;
    const server = serverOf(trial);
    if (!server) return { reason: 'Install wrote no entry that the agent could write again.' };
    const { launch, place } = server;
    const text = await this.#tools.rewrite(install.after.text(place.path) ?? '', launch, place, setting);
    if (typeof text !== 'string') return text;
    await this.#tools.sandbox.write(place.path, text);
    const rewritten = await this.#look(setting);
    agentSteps.push(agentStep(install.after, rewritten));
    return rewritten;
  }

  /** Most homes get the same entry for the same files, and that is started once. */
  async #start(trial: InstallerTrial): Promise<Inspection | undefined> {
    const { setting, install } = trial;
    const launch = serverOf(trial)?.launch;
    if (!launch) return undefined;

    const cwd = posix.resolve(setting.project, launch.cwd ?? '.');
    const words = [launch.command ?? '', ...launch.args];
    const files = words.map((word) => install.after.text(posix.resolve(cwd, word)));
    const key = JSON.stringify([words, launch.env, launch.cwd && [cwd, install.after.list(cwd)], files]);
    const server = { ...launch, cwd, env: { HOME: setting.home, ...launch.env } };
    const inspection =
      this.#started.get(key) ?? (await inspectServer(this.#tools.sandbox, server, { timeoutMs: START_TIMEOUT_MS }));
    this.#started.set(key, inspection);
    return inspection;
  }
}

/** crosslab's server as the first install wrote it, if the client could start that. */
function serverOf(trial: InstallerTrial) {
  const { framework, places, package: it } = trial.setting;
  const copy = it.isOwn ? undefined : copiesIn(trial.install.after, trial).find(({ kind }) => kind === 'mcp');
  const launch = copy && framework.mcp && launchOf(copy.name, copy.value, framework.mcp);
  const place = places.find(({ kind, path }) => kind === 'mcp' && path === copy?.place);
  return typeof launch === 'object' && place ? { launch, place } : undefined;
}
