import type { ServerResponse } from 'node:http';
import type { Driver } from '../../agents/driver.ts';
import type { Dialect, ModelReply, ModelRequest, Supplied } from '../../model/dialect.ts';
import { addedSince, ScriptRunner } from '../../model/script.ts';
import type { Model } from '../../model/server.ts';
import { eventually } from '../../util/waiting.ts';
import { Actions, type Child } from './actions.ts';
import { Approver } from './approvals.ts';

/** Plays the model in any agent. What it returns is the model's last word. */
export type Play = (actions: Actions) => Promise<string | undefined>;

/** Token counts are made up, and small: an agent that believes its context is full starts to summarise. */
const USAGE = { input: 100, output: 10 };
const DONE = { text: 'Done.' };

/** The model of one turn. It tells the turn's own requests from subagents' and from side requests by their content. */
export class ScriptedModel implements Model {
  /** The newest of the turn's own requests. */
  newest: ModelRequest | undefined;
  /** What the agent supplied in each request after the model's last word, as when a hook does not let it stop. */
  readonly afterwards: Supplied[][] = [];
  readonly #driver: Driver;
  readonly #name: string;
  readonly #runner: ScriptRunner;
  readonly #children = new Map<string, Child>();
  #hasEnded = false;
  #opening: string | undefined;

  /** `childPatienceMs`: how long the last word is held back for a subagent that has not asked yet. */
  constructor(
    driver: Driver,
    play: Play = async () => undefined,
    { approver = new Approver(), turn = 1, childPatienceMs = 0 } = {},
  ) {
    this.#driver = driver;
    this.#name = `turn${turn}`;
    const children = this.#children;
    this.#runner = new ScriptRunner(this.#name, async (talk) => {
      const actions = new Actions({ talk, driver, children, approver, turn });
      const lastWord = await play(actions);
      // A headless agent ends with the turn, and takes a child that runs in the background with it.
      await eventually(childPatienceMs, async () => !actions.awaitsChild);
      this.#hasEnded = true;
      return lastWord;
    });
  }

  async respond(request: ModelRequest, response: ServerResponse, dialect: Dialect): Promise<void> {
    const { type, body } = dialect.write(await this.reply(request), request, USAGE);
    response.writeHead(200, { 'content-type': type }).end(body);
  }

  async reply(request: ModelRequest): Promise<ModelReply> {
    const aside = this.#driver.sideReply?.(request);
    if (aside) return { text: aside };
    const continues = request.supplied.some(({ callId }) => callId?.includes(`call_${this.#name}_`));
    const ofChild = continues ? undefined : this.#replyToChild(request);
    if (ofChild) return ofChild;
    if (request.tools.length === 0) return DONE;

    if (this.#hasEnded) this.afterwards.push(addedSince(this.newest, request));
    const prompt = request.supplied.findLast(({ role }) => role === 'user')?.text;
    this.#opening ??= prompt;
    if (!continues && prompt !== this.#opening) return DONE;
    this.newest = request;
    return this.#runner.reply(request);
  }

  /** Whether the driver knows it for a side request, such as one for a title. */
  isAside(request: ModelRequest): boolean {
    return Boolean(this.#driver.sideReply?.(request));
  }

  /** Whether the script has come to its last word. */
  get hasEnded(): boolean {
    return this.#hasEnded;
  }

  /** The most times that the agent, or a subagent, came back after the model had ended. */
  get comebacks(): number {
    return Math.max(this.afterwards.length, ...[...this.#children.values()].map(({ requests }) => requests.length - 1));
  }

  /** For a turn that the agent ended without answering the model's last call. */
  abandon(): Promise<void> {
    return this.#runner.abandon();
  }

  /** Undefined if the request holds no task's mark. */
  #replyToChild(request: ModelRequest): ModelReply | undefined {
    const children = this.#children;
    const sent = children.size === 0 ? '' : JSON.stringify(request.body);
    const mark = [...children.keys()].findLast((mark) => sent.includes(mark));
    if (!mark) return undefined;
    const { requests, errand } = children.get(mark) as Child;
    const { subagents } = this.#driver;
    const canRun = errand && request.tools.some(({ name }) => name === errand.name);
    const calls = [
      ...(canRun ? [errand] : []),
      ...('finish' in subagents && subagents.finish ? [subagents.finish] : []),
    ];
    const step = requests.push(request) - 1;
    const call = calls[step];
    return call ? { calls: [{ ...call, id: `call_child${step || ''}` }] } : DONE;
  }
}
