import { fileURLToPath } from 'node:url';
import { partsOf } from '../capability/subject.ts';
import { LabError } from '../contract/errors.ts';
import type { AgentLab } from '../lab/agent-lab.ts';
import { toolNamed } from '../lab/evidence/names.ts';
import type { CommandsRun } from '../lab/install/authors-installer.ts';
import type { Installation } from '../lab/install/installation.ts';
import type { PreparedSubject } from '../lab/install/prepare.ts';
import { clip } from '../util/text.ts';
import type { Contents, Need } from './needs.ts';
import { lackOf } from './needs.ts';
import type { ModelStep, Turn } from './turn.ts';
import { TurnTaker } from './turn-taker.ts';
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

/** Prompts that share one history. */
export interface LabConversation extends AsyncDisposable {
  /** As the lab's `ask`, but the agent remembers the earlier prompts. */
  ask(prompt: string, script?: ModelStep[]): Promise<Turn>;
  /** Ends the agent. Safe to call twice. */
  close(): Promise<void>;
}

/** One real agent in one fresh sandbox, as tests use it. Scenarios, features and the library all go through it. */
export class Lab extends Workspace implements AsyncDisposable {
  readonly #lab: AgentLab;
  readonly #options: LabOptions;
  readonly #installed: Installation[] = [];
  readonly #subjects: Contents[] = [];
  #asking = false;
  #conversation: LabConversation | undefined;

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

  /** Ask after `install`: in some agents the answer depends on the subject. */
  supports(need: Need): boolean {
    return lackOf(this.#lab.target, need, this.#subjects) === undefined;
  }

  /** Installs a folder as this agent's users would. `plugin` chooses one entry of a marketplace. */
  async install(path: string | URL, options: { plugin?: string } = {}): Promise<void> {
    const prepared = await this.#options.subjectAt(path instanceof URL ? fileURLToPath(path) : path, options.plugin);
    this.#subjects.push(prepared.subject);
    if (this.#options.redProof) {
      // Only the subject is withheld. Left empty, "$SUBJECT/bin/sh" would be a real program.
      const SUBJECT = `${this.#lab.sandbox.paths.lab}/no-subject`;
      Object.assign(this.env, prepared.subject.config.env, { SUBJECT }, this.#options.env);
      return;
    }
    const installation = await this.#lab.install(prepared);
    Object.assign(this.env, { SUBJECT: installation.root }, this.#options.env);
    this.#installed.unshift(installation);
    const { refusal } = installation;
    if (refusal?.isLabs) throw new LabError(refusal.message, clip(refusal.output));
    if (refusal) throw new Error(`The agent refused the subject: ${refusal.message}\n${clip(refusal.output)}`);
    throwIfFailed(installation.authors?.installing);
  }

  /** Removes all that was installed. Returns the paths of what is left of it. */
  async uninstall(): Promise<string[]> {
    if (this.#installed.length === 0 && !this.#options.redProof) {
      throw new LabError('Nothing is installed, so nothing can be removed.', 'Install the subject first.');
    }
    const left: string[] = [];
    for (const installation of this.#installed.splice(0)) {
      const refusal = await installation.remove();
      if (refusal?.isLabs) throw new LabError(refusal.message, clip(refusal.output));
      if (refusal) throw new Error(`The agent did not remove the subject: ${refusal.message}\n${clip(refusal.output)}`);
      throwIfFailed(installation.authors?.removing);
      left.push(...(await installation.leftovers()).map(({ path }) => path));
    }
    return left;
  }

  /** Starts the agent afresh and plays the model's steps. A prompt such as `/review main` runs the subject's command. */
  async ask(prompt: string, script: ModelStep[] = []): Promise<Turn> {
    this.#requireNoConversation();
    return this.#take(new TurnTaker(this.#lab, (...args) => this.#lab.ask(...args)), prompt, script);
  }

  /**
   * Opens a conversation. The agent starts at its first prompt. With `approvals`, the agent asks before it runs a command
   * or changes a file, and each step's `approve` is the answer.
   */
  converse({ approvals = false }: { approvals?: boolean } = {}): LabConversation {
    this.#requireNoConversation();
    const inner = this.#lab.converse({ approvals });
    const taker = new TurnTaker(this.#lab, (...args) => inner.ask(...args), approvals);
    const close = async () => {
      if (this.#conversation === conversation) this.#conversation = undefined;
      await inner.close();
    };
    const conversation: LabConversation = {
      ask: async (prompt, script = []) => {
        if (this.#conversation !== conversation)
          throw new LabError('This conversation is closed.', 'Open another with converse().');
        const lack = approvals && lackOf(this.#lab.target, 'approvals', this.#subjects);
        if (lack) throw new LabError(lack, "Ask `supports('approvals')` first.");
        return this.#take(taker, prompt, script);
      },
      close,
      [Symbol.asyncDispose]: close,
    };
    this.#conversation = conversation;
    return conversation;
  }

  /** Ends every process and deletes every file of the sandbox. Safe to call twice. */
  async dispose(): Promise<void> {
    await this.#lab.dispose();
    await this.#options.onDispose?.();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.dispose();
  }

  #requireNoConversation(): void {
    if (this.#conversation) throw new LabError('This lab has an open conversation.', 'Ask in it, or close it first.');
  }

  async #take(taker: TurnTaker, prompt: string, script: ModelStep[]): Promise<Turn> {
    if (this.#asking)
      throw new LabError('This lab is still answering another prompt.', 'Await it, or open a second lab.');
    taker.validate(prompt, script);
    this.#asking = true;
    try {
      this.#allowServers(script);
      const [, name, args = ''] = /^\/(\S+)\s*(.*)$/s.exec(prompt) ?? [];
      const command = this.#commandNamed(name);
      return await taker.take(command ? args : prompt, script, command);
    } finally {
      this.#asking = false;
    }
  }

  #commandNamed(name: string | undefined) {
    for (const installation of this.#installed) {
      const part = partsOf(installation.parts, 'command').find((command) => command.name === name);
      if (part) return { name: part.name, plugin: installation.pluginOf(part) };
    }
    return undefined;
  }

  /** A server that a command installed is unknown to the lab, and some agents want each one allowed by name. */
  #allowServers(script: ModelStep[]): void {
    const { servers } = this.#lab;
    for (const step of script) {
      const name = 'tool' in step && toolNamed(step.tool).server;
      if (name && !servers.some((server) => server.name === name)) servers.push({ name, plugin: undefined });
    }
  }
}

function throwIfFailed(run: CommandsRun | undefined): void {
  if (!run?.failure) return;
  if (run.isLabs || run.hosts.length > 0) throw new LabError(run.failure, clip(run.output));
  throw new Error(`${run.failure}\n${clip(run.output)}`);
}
