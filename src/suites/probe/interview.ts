import { callTool, type McpTool, namedTools, type ToolCall } from '../../mcp/calls.ts';
import { LISTS, type Listing, type ListKind, listAll } from '../../mcp/listing.ts';
import { type McpSession, OPENERS } from '../../mcp/session.ts';
import { type Failure, isAnswer, isWithheld, type McpReply } from '../../mcp/wire.ts';
import { isRecord } from '../../util/json.ts';
import { type MalformedRequest, malformedRequests, type NamedRequest } from './malformed.ts';

const SAMPLES = 3;
const UNASKED_CALLS = 10;
const UNKNOWN_TOOL = 'crosslab_no_such_tool';

/** One request and what came of it. */
export interface ProbeStep {
  /** For messages, such as `resources/read of file:///a`. */
  label: string;
  reply: McpReply;
  exchange: string;
  /** Set if the server was found dead or stuck afterwards. */
  after?: Failure;
}

export interface ProbeCall extends ToolCall {
  /** Text that the result must contain. */
  expect?: string | undefined;
  /** It may be meant for another server, so a tool that is not listed is no fault. */
  optional?: boolean;
}

/** What a server answered after its handshake. Whatever is absent did not apply, or was never reached. */
export interface Answers {
  lists: Partial<Record<ListKind, Listing & { exchange: string }>>;
  /** `asked` is undefined for a read-only tool that the probe chose itself. */
  calls: (ProbeStep & { tool: string; asked: ProbeCall | undefined })[];
  reads: ProbeStep[];
  prompts: ProbeStep[];
  /** `logging/setLevel` and `completion/complete`, where declared. */
  utilities: ProbeStep[];
  ping?: ProbeStep;
  unknownVersion?: ProbeStep;
  unknownTool?: ProbeStep;
  unknownMethod?: ProbeStep;
  /** Only over HTTP, under 2026-07-28. */
  malformed: (ProbeStep & { request: MalformedRequest })[];
  /** Whether every question that applied was asked. */
  complete: boolean;
}

export interface InterviewPlan {
  /** On `performance.now()`. No request starts after it. */
  deadline: number;
  /** For a call that the user asked for, which may take longer than other requests. */
  callTimeout(): number;
  /** The calls that the user asked for. Undefined lets the probe choose read-only tools. */
  calls: ProbeCall[] | undefined;
  overHttp: boolean;
}

/** Puts an ordinary client's questions to a server, the riskiest last. */
export class Interview {
  readonly #session: McpSession;
  readonly #plan: InterviewPlan;
  readonly #answers: Answers = {
    lists: {},
    calls: [],
    reads: [],
    prompts: [],
    utilities: [],
    malformed: [],
    complete: true,
  };
  /** A request that the server is known, or failing that bound, to answer. */
  #pulse: string;
  /** The first request that names something, has no effect and got a result. */
  #harmless: NamedRequest | undefined;

  constructor(session: McpSession, plan: InterviewPlan) {
    this.#session = session;
    this.#plan = plan;
    this.#pulse = session.era === 'legacy' ? 'ping' : OPENERS.modern;
  }

  async run(): Promise<Answers> {
    const session = this.#session;
    const answers = this.#answers;
    await this.#list();
    if (session.era === 'legacy') answers.ping = await this.#ask('ping');
    await this.#sample();
    await this.#call(namedTools(answers.lists.tools?.items ?? []));
    if (session.era === 'modern')
      answers.unknownVersion = await this.#step('an unknown protocol version', () => askUnknownVersion(session));
    if (session.declares('tools')) {
      const send = () => callTool(session, { tool: UNKNOWN_TOOL, args: {} }, []);
      answers.unknownTool = await this.#step('an unknown tool', send, true);
    }
    answers.unknownMethod = await this.#step(
      'an unknown method',
      () => session.request('crosslab/no-such-method'),
      true,
    );
    if (session.era === 'modern' && this.#plan.overHttp) await this.#sendMalformed();
    return answers;
  }

  async #sendMalformed(): Promise<void> {
    const unknown = { method: 'tools/call', params: { name: UNKNOWN_TOOL, arguments: {} }, isUnknown: true };
    const named = this.#harmless ?? (this.#session.declares('tools') ? unknown : undefined);
    for (const request of malformedRequests(named)) {
      const { label, method, params, options } = request;
      const step = await this.#step(label, () => this.#session.request(method, params, options));
      if (step) this.#answers.malformed.push({ ...step, request });
    }
  }

  async #list(): Promise<void> {
    const session = this.#session;
    for (const kind of Object.keys(LISTS) as ListKind[]) {
      const { capability, method } = LISTS[kind];
      // Tools are asked for in any case, since forgetting to declare them is a common fault.
      if (!(kind === 'tools' || session.declares(capability)) || !this.#canGoOn()) continue;
      const listing = await listAll(session, kind, this.#plan.deadline);
      this.#answers.lists[kind] = { ...listing, exchange: latestExchange(session) };
      if (kind === 'tools' && listing.pages.length > 0) this.#pulse = method;
      if (listing.failure?.type === 'timeout') await this.#takePulse();
    }
  }

  async #sample(): Promise<void> {
    const { lists, reads, prompts, utilities } = this.#answers;
    const add = async (steps: ProbeStep[], ...question: [string, Record<string, unknown>, unknown?]) => {
      const step = await this.#ask(...question);
      if (step) steps.push(step);
      const [method, params, name] = question;
      if (name && step?.reply.type === 'result') this.#harmless ??= { method, params };
    };
    const resources = (lists.resources?.items ?? []).filter(isRecord).filter(({ uri }) => typeof uri === 'string');
    for (const { uri } of resources.slice(0, SAMPLES)) await add(reads, 'resources/read', { uri }, uri);

    const listed = (lists.prompts?.items ?? []).filter(isRecord).filter(({ name }) => typeof name === 'string');
    const argumentsOf = (prompt: Record<string, unknown>) => [prompt.arguments].flat().filter(isRecord);
    const plain = listed.filter((prompt) => !argumentsOf(prompt).some(({ required }) => required));
    for (const { name } of plain.slice(0, SAMPLES)) await add(prompts, 'prompts/get', { name }, name);

    if (this.#session.era === 'legacy' && this.#session.declares('logging'))
      await add(utilities, 'logging/setLevel', { level: 'info' });
    const prompt = listed.find((each) => argumentsOf(each).length > 0);
    if (prompt && this.#session.declares('completions')) {
      const argument = { name: argumentsOf(prompt)[0]?.name, value: '' };
      await add(utilities, 'completion/complete', { ref: { type: 'ref/prompt', name: prompt.name }, argument });
    }
  }

  async #call(tools: McpTool[]): Promise<void> {
    const { calls, callTimeout } = this.#plan;
    const chosen = () => tools.filter(isSafeToCall).map(({ name }) => ({ tool: name, args: {} }));
    for (const call of calls ?? chosen().slice(0, UNASKED_CALLS)) {
      if (!tools.some(({ name }) => name === call.tool)) continue;
      const send = () => callTool(this.#session, call, tools, calls && callTimeout());
      const step = await this.#step(`a call of ${call.tool}`, send);
      if (step) this.#answers.calls.push({ ...step, tool: call.tool, asked: calls && call });
      if (!calls && step?.reply.type === 'result')
        this.#harmless ??= { method: 'tools/call', params: { name: call.tool, arguments: {} } };
    }
  }

  #ask(method: string, params: Record<string, unknown> = {}, of?: unknown): Promise<ProbeStep | undefined> {
    return this.#step(of ? `${method} of ${of}` : method, () => this.#session.request(method, params));
  }

  async #step(label: string, send: () => Promise<McpReply>, alwaysTakePulse = false): Promise<ProbeStep | undefined> {
    if (!this.#canGoOn()) return undefined;
    const reply = await send();
    const step: ProbeStep = { label, reply, exchange: latestExchange(this.#session) };
    if (this.#session.alive && (alwaysTakePulse || !isAnswer(reply))) step.after = await this.#takePulse();
    return step;
  }

  /** Keeps one hang or crash from being blamed on every request after it. */
  async #takePulse(): Promise<Failure | undefined> {
    const reply = await this.#session.request(this.#pulse);
    if (isAnswer(reply) || isWithheld(reply)) return undefined;
    this.#session.alive = false;
    return reply;
  }

  #canGoOn(): boolean {
    this.#answers.complete &&= this.#session.alive && performance.now() < this.#plan.deadline;
    return this.#answers.complete;
  }
}

export function askUnknownVersion(session: McpSession): Promise<McpReply> {
  return session.request(OPENERS.modern, {}, { version: '1900-01-01' });
}

/** Marked read-only, and with no argument that the probe would have to invent or leave to a default. */
function isSafeToCall({ annotations, inputSchema }: McpTool): boolean {
  if (annotations?.readOnlyHint !== true || !isRecord(inputSchema)) return false;
  const { properties, required, anyOf, oneOf, allOf, $ref } = inputSchema;
  return [properties, required, anyOf, oneOf, allOf, $ref].every((it) => Object.keys(it ?? {}).length === 0);
}

/** The transcript from our newest request on. Earlier answers may hold the user's data, and explain nothing. */
export function latestExchange(session: McpSession): string {
  const lines = session.wire.transcript().exchange.split('\n');
  const start = lines.findLastIndex((line) => /^→ .*?"id":\d+,"method"/.test(line));
  return lines.slice(Math.max(0, start)).join('\n');
}
