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
import { type AskOptions, describeEnd, type Transcript, type TurnOutput } from './transcript.ts';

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
  model: ModelState;
}

/** What the model has seen of a turn so far, for a mode that is not told when the turn ends. */
export interface ModelState {
  /** The number of the turn's requests, side requests aside. */
  requests(): number;
  isAnswering(): boolean;
  /** Whether it has given its last word. */
  hasEnded(): boolean;
  /** Holds back the first reply until this resolves. */
  hold(wait: () => Promise<unknown>): void;
}

/** Ends a cell whose every turn needs a UI that cannot be driven. */
export class UiError extends LabError {
  constructor(agent: string, output: TurnOutput) {
    super(
      `${agent} ${describeEnd(output)}.`,
      'Its screen shows why. Try the pinned version, lower --jobs, or use --mode headless.',
    );
  }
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
    // A UI may show its prompt before it has read its commands. After one turn, a command that it does not know is lost.
    if (this.#mode.name === 'interactive' && this.#turns === 0 && text.startsWith('/')) {
      const greeting = await this.ask('Hello.', { maxComebacks: options.maxComebacks, signal: options.signal });
      if (greeting.stuck || greeting.exit) return { ...greeting, request: undefined, added: [], requests: [] };
    }
    const approver = new Approver();
    const scripted = new ScriptedModel(driver, options.script, {
      approver,
      turn: ++this.#turns,
      childPatienceMs: CHILD_PATIENCE_MS,
    });
    const requests: ModelRequest[] = [];
    const broken = new AbortController();
    const looping = new AbortController();
    const isAside = (request: ModelRequest) => request.tools.length === 0 || scripted.isAside(request);
    let answering = 0;
    let held: (() => Promise<unknown>) | undefined;
    const watched: Model = {
      async respond(request, ...rest) {
        const wait = isAside(request) ? undefined : held;
        if (wait) held = undefined;
        answering++;
        await wait?.();
        await agent.awaitLooseHooks?.();
        await scripted.respond(request, ...rest).finally(() => answering--);
        if (scripted.comebacks > (options.maxComebacks ?? Infinity)) looping.abort();
      },
    };
    const model: ModelState = {
      requests: () => requests.filter((it) => !isAside(it)).length,
      isAnswering: () => answering > 0,
      hasEnded: () => scripted.hasEnded,
      hold(wait) {
        held = wait;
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
    const output = await this.#mode.send({ text, command, approver, signal, model });
    broken.signal.throwIfAborted();
    if (output.stuck && agent.mode === 'interactive') throw new UiError(agent.target.framework.name, output);
    await agent.awaitLooseHooks?.();
    // Some agents end the turn at a refusal. The step that was refused still has an outcome.
    if (approver.asked.at(-1)?.allowed === false) await scripted.abandon();
    const request = requests.find((it) => !isAside(it));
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
      // One that offers tools would be taken for the turn's own.
      requests: requests.filter((it) => it.tools.length === 0 || !isAside(it)),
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
