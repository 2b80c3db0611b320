import type { Driver, FileChange, FileEdit, InstalledServer, Listed } from '../../agents/driver.ts';
import type { Call, ModelRequest, OfferedTool } from '../../model/dialect.ts';
import type { Returned, Talk } from '../../model/script.ts';
import { isRefusal } from '../evidence/refusal.ts';
import type { Approver } from './approvals.ts';

/** What came back to the model for one thing that it asked for. */
export interface ActionResult {
  /** The call's result. Undefined if the agent sent none. */
  result: string | undefined;
  isError: boolean;
  /** Other text that came with it, which is how some agents deliver a skill's body or a hook's context. */
  alongside: string;
  /** The media types of the images, sounds and documents that came with it. */
  media?: string[] | undefined;
}

export interface Delegation extends ActionResult {
  /** What the model told the subagent. */
  task: string;
  /** The subagent's first request, if it made one. */
  child: ModelRequest | undefined;
  /** All of its requests. */
  requests: ModelRequest[];
}

/** A subagent, as the scripted model keeps track of it. */
export interface Child {
  requests: ModelRequest[];
  /** What it is to do before it ends. */
  errand?: Call | undefined;
}

function outcomes({ results, fresh }: Returned): ActionResult[] {
  const alongside = fresh.flatMap(({ role, text }) => (role === 'tool' ? [] : [text])).join('\n');
  const beside = fresh.flatMap(({ role, media = [] }) => (role === 'tool' ? [] : media));
  return results.map((result) => {
    const media = [...(result?.media ?? []), ...beside];
    return { result: result?.text, isError: result?.isError ?? false, alongside, ...(media.length > 0 && { media }) };
  });
}

/** What the actions of one turn work with. */
export interface TurnState {
  talk: Talk;
  driver: Driver;
  approver: Approver;
  /** From 1. */
  turn: number;
  /** By the mark in each task that is handed out. The scripted model adds each subagent's requests. */
  children: Map<string, Child>;
}

/** What a model can do in any agent. The driver puts each action into that agent's own calls. */
export class Actions {
  readonly approver: Approver;
  readonly #talk: Talk;
  readonly #driver: Driver;
  readonly #turn: number;
  readonly #children: TurnState['children'];
  readonly #delegations: Delegation[] = [];
  #tools: Promise<OfferedTool[]> | undefined;

  constructor({ talk, driver, approver, turn, children }: TurnState) {
    this.approver = approver;
    this.#talk = talk;
    this.#driver = driver;
    this.#turn = turn;
    this.#children = children;
  }

  get request(): ModelRequest {
    return this.#talk.first;
  }

  /** Whether a subagent may yet make its first request. */
  get awaitsChild(): boolean {
    return this.#delegations.some((it) => !it.child && !isRefusal(it));
  }

  skills(): Listed[] {
    return this.#driver.skills.listed(this.request);
  }

  subagents(): Listed[] {
    const { subagents } = this.#driver;
    if (!('lacks' in subagents)) return subagents.listed(this.request);
    return subagents.own ? [{ name: subagents.own.name, builtIn: true }] : [];
  }

  /** The tools on offer, those behind the agent's tool search included. */
  tools(): Promise<OfferedTool[]> {
    this.#tools ??= this.#driver.tools?.discover(this.#talk) ?? Promise.resolve(this.request.tools);
    return this.#tools;
  }

  /** Looks again, for tools that a server has added since. */
  toolsNow(): Promise<OfferedTool[]> {
    const talk = this.#talk;
    const afresh = {
      first: talk.last,
      get last() {
        return talk.last;
      },
      call: (calls: Call[]) => talk.call(calls),
    };
    this.#tools = this.#driver.tools?.discover(afresh) ?? Promise.resolve(talk.last.tools);
    return this.#tools;
  }

  /** Undefined if the agent gives the model no way to read one. */
  async readResource(server: InstalledServer, uri: string): Promise<ActionResult | undefined> {
    const call = this.#driver.mcp?.readResource?.(server, uri, this.request);
    if (!call) return undefined;
    if (this.#driver.deferred?.names(this.request).includes(call.name)) await this.builtIn(call.name);
    return this.#callOne(call);
  }

  /** The names of the agent's own tools, those that it has not loaded yet included. */
  builtIns(): string[] {
    const names = [
      ...this.request.tools.map(({ name }) => name),
      ...(this.#driver.deferred?.names(this.request) ?? []),
    ];
    return names.filter((name) => !name.startsWith('mcp_'));
  }

  /** One of those, with its schema. */
  async builtIn(name: string): Promise<OfferedTool | undefined> {
    const find = () => this.#talk.last.tools.find((tool) => tool.name === name);
    if (!find() && this.#driver.deferred) await this.#talk.call([this.#driver.deferred.load([name])]);
    return find();
  }

  useSkills(skills: Listed[]): Promise<ActionResult[]> {
    return this.call(skills.map((skill) => this.#driver.skills.use(skill, this.request)));
  }

  callTools(calls: { tool: OfferedTool; args: Record<string, unknown> }[]): Promise<ActionResult[]> {
    return this.call(
      calls.map(
        ({ tool, args }) =>
          this.#driver.tools?.call?.(tool, args, this.request) ?? { name: tool.name, namespace: tool.namespace, args },
      ),
    );
  }

  shell(command: string): Promise<ActionResult> {
    return this.#callOne(this.#driver.shell(command, this.request));
  }

  read(path: string): Promise<ActionResult> {
    return this.#callOne(this.#driver.files.read(path, this.request));
  }

  write(change: FileChange): Promise<ActionResult> {
    return this.#callOne(this.#driver.files.write(change, this.request));
  }

  edit(edit: FileEdit): Promise<ActionResult> {
    return this.#callOne(this.#driver.files.edit(edit, this.request));
  }

  async delegate(subagent: Listed, task: string, errand?: Call): Promise<Delegation> {
    const { subagents } = this.#driver;
    // Unique in the conversation, whose history holds the marks of earlier turns.
    const id = `${this.#turn}_${this.#children.size + 1}`;
    const mark = `[crosslab task ${id}]`;
    const requests: ModelRequest[] = [];
    this.#children.set(mark, { requests, errand });
    const returned: ActionResult[] = [];
    const feature = 'lacks' in subagents ? subagents.own : subagents;
    for (const call of feature?.spawn(subagent, `${task} ${mark}`, id) ?? []) {
      returned.push(...(await this.call([call])));
    }
    const delegation = {
      ...{ result: undefined, isError: true, alongside: '', ...returned[0] },
      task: `${task} ${mark}`,
      requests,
      // A child that runs in the background may ask later than this.
      get child() {
        return requests[0];
      },
    };
    this.#delegations.push(delegation);
    return delegation;
  }

  /** Calls tools by the agent's own names, all in one reply. */
  async call(calls: Call[]): Promise<ActionResult[]> {
    const all: ActionResult[] = [];
    for (const first of outcomes(await this.#talk.call(calls))) all.push(await this.#whole(first));
    return all;
  }

  /** Waits for the rest of a result that was handed back unfinished, and takes the agent's wrapping off. */
  async #whole(outcome: ActionResult): Promise<ActionResult> {
    const { result, alongside } = outcome;
    if (result === undefined) return outcome;
    const { text, isError } = this.#driver.unwrap?.(result) ?? { text: result, isError: false };
    const wait = this.#driver.waitFor?.(result, this.request);
    if (!wait) return { ...outcome, result: text, isError: isError || outcome.isError };
    const rest = await this.#callOne(wait);
    return { ...rest, alongside: [alongside, rest.alongside].filter(Boolean).join('\n') };
  }

  async #callOne(call: Call): Promise<ActionResult> {
    return (await this.call([call]))[0] as ActionResult;
  }
}
