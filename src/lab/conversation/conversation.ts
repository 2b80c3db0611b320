import type { TypedCommand } from '../../agents/driver.ts';
import { LabError } from '../../contract/errors.ts';
import type { ModelRequest } from '../../model/dialect.ts';
import { dialects } from '../../model/dialects/index.ts';
import { addedSince } from '../../model/script.ts';
import type { Model, ServedTurn } from '../../model/server.ts';
import { modelServer } from '../../model/server.ts';
import { isStarved } from '../evidence/starvation.ts';
import type { SandboxedAgent } from '../sandboxed-agent.ts';
import { Approver } from './approvals.ts';
import { ScriptedModel } from './scripted-model.ts';
import type { AskOptions, Transcript, TurnOutput } from './transcript.ts';

const MAX_REQUESTS = 100;
const CHILD_PATIENCE_MS = 10_000;

export interface UserInput {
  /** What the user types. */
  text: string;
  /** Set if that is a slash command. */
  command: TypedCommand | undefined;
  approver: Approver;
  /** Kills the agent. */
  signal: AbortSignal;
}

/** One way to get prompts to an agent. */
export interface Mode {
  name: string;
  /** Resolves at the end of the turn, or of the process. */
  send(input: UserInput): Promise<TurnOutput>;
  close(): Promise<void>;
}

/** Prompts to one agent, which keeps its history between them. The lab plays both the user and the model. */
export class Conversation {
  readonly #mode: Mode;
  readonly #agent: SandboxedAgent;
  #turns = 0;
  /** The newest request of the earlier turns. It holds their history. */
  #history: ModelRequest | undefined;
  #turn: ServedTurn | undefined;

  constructor(agent: SandboxedAgent, mode: Mode) {
    this.#agent = agent;
    this.#mode = mode;
    // One server for all turns, since an agent may keep its connection open between them.
    agent.modelServer = modelServer(dialects[agent.driver.dialect], () => this.#turn);
  }

  /** Sends a prompt and waits for the end of the turn. */
  async ask(prompt: string, options: AskOptions = {}): Promise<Transcript> {
    const agent = this.#agent;
    const { driver, sandbox } = agent;
    const command = options.command && { ...options.command, args: prompt };
    const text = command ? this.#typed(command) : prompt;
    const approver = new Approver();
    const scripted = new ScriptedModel(driver, options.script, {
      approver,
      turn: ++this.#turns,
      childPatienceMs: CHILD_PATIENCE_MS,
    });
    const requests: ModelRequest[] = [];
    const broken = new AbortController();
    const looping = new AbortController();
    const watched: Model = {
      async respond(...args) {
        await agent.awaitLooseHooks?.();
        await scripted.respond(...args);
        if (scripted.comebacks > (options.maxComebacks ?? Infinity)) looping.abort();
      },
    };
    this.#turn = {
      model: options.model ?? watched,
      maxRequests: options.maxRequests ?? MAX_REQUESTS,
      requests,
      onError: (error) => broken.abort(error),
    };

    await sandbox.takeHosts();
    const signal = AbortSignal.any([broken.signal, looping.signal, ...(options.signal ? [options.signal] : [])]);
    const output = await this.#mode.send({ text, command, approver, signal });
    broken.signal.throwIfAborted();
    await agent.awaitLooseHooks?.();
    // Some agents end the turn at a refusal. The step that was refused still has an outcome.
    if (approver.asked.at(-1)?.allowed === false) await scripted.abandon();
    const request = requests.find(({ tools }) => tools.length > 0);
    const added = request ? addedSince(this.#history, request) : [];
    this.#history = scripted.newest ?? this.#history;
    const hosts = (await sandbox.takeHosts()).filter((host) => !driver.ownHosts?.test(host));
    const complaints = agent.complaints(output.stderr);
    if (isStarved(complaints, scripted.newest)) agent.onStarved?.();
    return {
      ...output,
      complaints,
      mode: this.#mode.name,
      request,
      added,
      requests,
      afterwards: scripted.afterwards,
      cutOff: looping.signal.aborted,
      approvals: approver.asked,
      hosts,
    };
  }

  /** Ends the agent. Safe to call twice. */
  async close(): Promise<void> {
    await this.#mode.close();
    this.#turn = undefined;
  }

  #typed(command: TypedCommand): string {
    const { commands } = this.#agent.driver;
    if ('lacks' in commands) throw new LabError(commands.lacks);
    return commands.prompt(command);
  }
}
