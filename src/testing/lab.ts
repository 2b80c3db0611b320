import { fileURLToPath } from 'node:url';
import type { Target } from '../agents/target.ts';
import { type Manifest, partsOf } from '../capability/subject.ts';
import { LabError } from '../contract/errors.ts';
import type { AgentLab } from '../lab/agent-lab.ts';
import { toolNamed } from '../lab/conversation/steps.ts';
import type { Installation } from '../lab/install/installation.ts';
import { leftovers, listFiles } from '../lab/install/leftovers.ts';
import type { PreparedSubject } from '../lab/install/prepare.ts';
import { didYouMean } from '../util/spelling.ts';
import { clip } from '../util/text.ts';
import type { EntryInfo } from '../worker/protocol.ts';
import { NEEDS, type Need } from './scenario/schema.ts';
import { type ModelStep, type Turn, takeTurn } from './turn.ts';
import { Workspace } from './workspace.ts';

export interface LabOptions {
  /** Loads and prepares the subject at a path. */
  subjectAt(path: string, plugin?: string): Promise<PreparedSubject>;
  /** Makes `install` do nothing, to show that a test needs its subject. */
  redProof?: boolean | undefined;
  env?: Record<string, string> | undefined;
  /** Runs once the sandbox has ended. */
  onDispose?(): Promise<unknown>;
}

/** Why the framework cannot do this, or undefined if it can. */
export function lackOf({ agent, framework }: Target, need: Need, manifests: Manifest[] = []): string | undefined {
  if (!NEEDS.includes(need)) {
    throw new LabError(`Nothing is called "${need}".`, `${didYouMean(need, NEEDS)}There are: ${NEEDS.join(', ')}.`);
  }
  if (!agent) return `${framework.name} is config-only: no agent runs.`;
  if (need === 'skills' || need === 'servers' || need === 'instructions') return undefined;
  const feature = agent.driver[need];
  // An agent that reads no hooks file still has hooks for a subject that brings it a plugin as a script.
  const isScript = ({ format, file = '' }: Manifest) =>
    /\.[cm]?[jt]s$/.test(file) && agent.driver.plugins?.formats.includes(format);
  if (need === 'hooks' && manifests.some(isScript)) return undefined;
  return 'lacks' in feature ? feature.lacks : undefined;
}

/** One real agent in one fresh sandbox, as tests use it. Scenarios, features and the library all go through it. */
export class Lab extends Workspace implements AsyncDisposable {
  readonly #lab: AgentLab;
  readonly #options: LabOptions;
  readonly #installed: { installation: Installation; before: EntryInfo[] }[] = [];
  readonly #manifests: Manifest[] = [];
  #asking = false;

  constructor(lab: AgentLab, options: LabOptions) {
    super(lab.sandbox, Object.assign(lab.env, options.env));
    this.#lab = lab;
    this.#options = options;
  }

  get framework(): string {
    return this.#lab.target.framework.id;
  }

  /** The agent's version, as found in the sandbox. */
  get version(): string | null {
    return this.#lab.version;
  }

  get sandbox(): { kind: string; networkBlocked: boolean } {
    return this.#lab.sandbox.info;
  }

  /** Ask after `install`: in an agent whose hooks are scripts, the answer depends on the subject. */
  supports(need: Need): boolean {
    return lackOf(this.#lab.target, need, this.#manifests) === undefined;
  }

  /** Installs a folder as this agent's users would. `plugin` chooses one entry of a marketplace. */
  async install(path: string | URL, options: { plugin?: string } = {}): Promise<void> {
    const prepared = await this.#options.subjectAt(path instanceof URL ? fileURLToPath(path) : path, options.plugin);
    this.#manifests.push(...prepared.subject.manifests);
    if (this.#options.redProof) {
      // Only the subject is withheld. Left empty, "$SUBJECT/bin/sh" would be a real program.
      const SUBJECT = `${this.#lab.sandbox.paths.lab}/no-subject`;
      Object.assign(this.env, prepared.subject.config.env, { SUBJECT }, this.#options.env);
      return;
    }
    const before = await listFiles(this.#lab.sandbox);
    const installation = await this.#lab.install(prepared);
    Object.assign(this.env, { SUBJECT: installation.root }, this.#options.env);
    this.#installed.unshift({ installation, before });
    const { refusal } = installation;
    if (refusal) throw new Error(`The agent refused the subject: ${refusal.message}\n${clip(refusal.output)}`);
  }

  /** Removes all that was installed. Returns the paths of what is left of it. */
  async uninstall(): Promise<string[]> {
    if (this.#installed.length === 0 && !this.#options.redProof) {
      throw new LabError('Nothing is installed, so nothing can be removed.', 'Install the subject first.');
    }
    const left: string[] = [];
    for (const { installation, before } of this.#installed.splice(0)) {
      const refusal = await installation.remove();
      if (refusal) throw new Error(`The agent did not remove the subject: ${refusal.message}\n${clip(refusal.output)}`);
      left.push(...leftovers(installation, before, await listFiles(this.#lab.sandbox)));
    }
    return left;
  }

  /** Starts the agent afresh and plays the model's steps. A prompt such as `/review main` runs the subject's command. */
  async ask(prompt: string, script: ModelStep[] = []): Promise<Turn> {
    if (this.#asking)
      throw new LabError('This lab is still answering another prompt.', 'Await it, or open a second lab.');
    this.#asking = true;
    try {
      this.#allowServers(script);
      const [, name, args = ''] = /^\/(\S+)\s*(.*)$/s.exec(prompt) ?? [];
      const command = this.#commandNamed(name);
      return await takeTurn(this.#lab, command ? args : prompt, script, command);
    } finally {
      this.#asking = false;
    }
  }

  /** Ends every process and deletes every file of the sandbox. Safe to call twice. */
  async dispose(): Promise<void> {
    await this.#lab.dispose();
    await this.#options.onDispose?.();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.dispose();
  }

  #commandNamed(name: string | undefined) {
    for (const { installation } of this.#installed) {
      const part = partsOf(installation.parts, 'command').find((command) => command.name === name);
      if (part) return { name: part.name, plugin: installation.inPlugin(part) ? installation.plugin?.name : undefined };
    }
    return undefined;
  }

  /** A server that a command installed is unknown to the lab, and some agents want each one allowed by name. */
  #allowServers(script: ModelStep[]): void {
    const { servers } = this.#lab;
    for (const step of Array.isArray(script) ? script : []) {
      const name = 'tool' in step && toolNamed(step.tool).server;
      if (name && !servers.some((server) => server.name === name)) servers.push({ name, plugin: undefined });
    }
  }
}
