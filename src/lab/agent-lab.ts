import type { Ui } from '../agents/driver.ts';
import type { RunMode } from '../agents/modes.ts';
import { LabError } from '../contract/errors.ts';
import type { Backend } from '../sandbox/backend.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';
import { Conversation } from './conversation/conversation.ts';
import { headless, type LaunchChanges } from './conversation/headless.ts';
import { interactive } from './conversation/interactive.ts';
import { protocolMode } from './conversation/protocol-mode.ts';
import type { AskOptions, Transcript } from './conversation/transcript.ts';
import { Installation, type InstallOptions } from './install/installation.ts';
import type { PreparedSubject } from './install/prepare.ts';
import { type AgentChoices, SandboxedAgent } from './sandboxed-agent.ts';

export interface AgentLabOptions extends AgentChoices {
  backend: Backend;
  image?: string | undefined;
  spaces?: boolean | undefined;
  signal?: AbortSignal | undefined;
}

/** One framework in one fresh sandbox: install a subject, talk to the agent, remove the subject. */
export class AgentLab extends SandboxedAgent implements AsyncDisposable {
  static async open(options: AgentLabOptions): Promise<AgentLab> {
    const { backend, target, image, spaces, signal } = options;
    if (target.agent?.pin.fault) throw target.agent.pin.fault;
    return AgentLab.inside(await backend.open({ agent: target.agent?.pin, image, spaces, signal }), options);
  }

  /** Takes over a sandbox that has the target's agent. */
  static async inside(sandbox: Sandbox, choices: AgentChoices): Promise<AgentLab> {
    const lab = new AgentLab(sandbox, choices);
    await lab.setUp().catch(async (error) => {
      await lab.dispose();
      throw error;
    });
    return lab;
  }

  /** Installs a subject as this framework's users would. */
  async install(subject: PreparedSubject, options?: InstallOptions): Promise<Installation> {
    const installation = await Installation.stage(this, (await subject.buildFor?.(this.target)) ?? subject);
    await installation.install(options);
    return installation;
  }

  /** The simplest conversation: one prompt, in a process of its own. `mode` overrides the lab's. */
  async ask(prompt: string, options: AskOptions & LaunchChanges & { mode?: RunMode } = {}): Promise<Transcript> {
    const { flags, env, mode } = options;
    const ui = this.#ui(mode);
    const conversation = new Conversation(
      this,
      ui ? interactive(this, ui, { flags, env }) : headless(this, { flags, env }),
    );
    return conversation.ask(prompt, options).finally(() => conversation.close());
  }

  /** Many prompts with one history. The agent starts at the first. Close it before the next `ask` or conversation. */
  converse({ approvals = false, resumed = false, mode = this.mode } = {}): Conversation {
    const { resume, conversation } = this.driver;
    const ui = this.#ui(mode);
    if (ui && !resumed && (ui.asking || !approvals))
      return new Conversation(this, interactive(this, ui, { asking: approvals }));
    const plan = approvals ? this.driver.approvals : resumed && resume ? { resume } : conversation;
    if ('lacks' in plan)
      throw new LabError(plan.lacks, `Ask \`supports('${approvals ? 'approvals' : 'conversation'}')\` first.`);
    return new Conversation(this, 'resume' in plan ? headless(this, plan) : protocolMode(this, plan));
  }

  #ui(mode = this.mode): Ui | undefined {
    return mode === 'interactive' ? this.driver.ui : undefined;
  }

  dispose(): Promise<void> {
    return this.sandbox.dispose();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.dispose();
  }
}
