import type { Evidence } from '../../contract/report.ts';
import { describeAnswer, describeExit, type Message, type RpcAnswer, RpcClient } from '../../rpc/client.ts';
import type { SandboxProcess } from '../../sandbox/sandbox.ts';
import { evidence } from '../../util/checks.ts';
import { isRecord } from '../../util/json.ts';
import { version } from '../../util/package.ts';
import { plural } from '../../util/text.ts';
import { within } from '../../util/waiting.ts';
import type { Exit } from '../../worker/protocol.ts';
import { type Hello, helloSchema, PROTOCOL_VERSION } from './protocol.ts';
import type { Placeholders } from './settings.ts';
import { fail, jsonOf, shaped, show } from './verdict.ts';

const GRACE_MS = 750;
const NOTICE_LIMIT = 50_000;
const NOTICE_CHARS_LIMIT = 64 * 2 ** 20;

export interface Notice {
  method: string;
  params: Record<string, unknown>;
  /** On the worker's monotonic clock. */
  at: number;
}

/** One process of the plugin. Notifications are kept from its start: an event may come before its acknowledgement. */
export class PluginSession {
  readonly rpc: RpcClient;
  readonly child: SandboxProcess;
  readonly placeholders: Placeholders;
  readonly env: Record<string, string>;
  readonly notices: Notice[] = [];
  /** Ids of responses to requests that were not waiting for one. */
  readonly strays = new Set<string>();
  /** From starting the process to the answer to `initialize`. */
  startupMs = 0;
  readonly #watchers = new Set<(notice: Notice) => void>();
  #noticeChars = 0;
  #flooded = false;

  constructor(child: SandboxProcess, placeholders: Placeholders, env: Record<string, string>) {
    this.child = child;
    this.placeholders = placeholders;
    this.env = env;
    this.rpc = new RpcClient(child);
    this.rpc.onMessage = (message, at) => this.#receive(message, at);
  }

  async handshake(timeoutMs: number): Promise<Hello> {
    const params = {
      protocol_version: PROTOCOL_VERSION,
      host_info: { name: 'crosslab', version },
      capabilities: { streaming: true, progress: false, cancellation: true },
    };
    const answer = await this.rpc.request('initialize', params, timeoutMs);
    if (answer.type === 'exit' && answer.exit.spawnError) {
      const hint = "Its #! line must name a program that the sandbox has, and a binary must suit the sandbox's system.";
      fail(`The plugin ${describeExit(answer.exit)}.`, hint);
    }
    const hello = shaped(helloSchema, resultOf('initialize', answer), 'The result of initialize');
    if (answer.type === 'result') this.startupMs = answer.at - this.child.startedAt;
    this.rpc.send({ method: 'initialized', params: {} });
    return hello;
  }

  async call(method: string, params: unknown, timeoutMs: number): Promise<unknown> {
    return resultOf(method, await this.rpc.request(method, params, timeoutMs));
  }

  /** The first notification from position `from` that fits, or nothing at the timeout. Fails if the plugin ends. */
  async notice(fits: (notice: Notice) => boolean, timeoutMs: number, from = 0): Promise<Notice | undefined> {
    const seen = () => this.notices.slice(from).find(fits);
    let watcher = (_: Notice) => {};
    const arrived = new Promise<undefined>((resolve) => {
      watcher = (notice) => fits(notice) && resolve(undefined);
    });
    this.#watchers.add(watcher);
    const exit = seen() ? undefined : await within<Exit | undefined>(timeoutMs, arrived, this.child.exited);
    if (exit) await within(300, arrived); // Its last lines may still be on their way.
    this.#watchers.delete(watcher);
    return seen() ?? (exit ? fail(`The plugin ${describeExit(exit)} while an event was awaited.`) : undefined);
  }

  /** What was wrong on stdout, whatever the scenario. */
  get wireFault(): string | undefined {
    const { junk, junkCount } = this.rpc;
    if (junkCount > 0)
      return `stdout had ${plural(junkCount, 'line')} of something other than JSON-RPC: ${show(junk[0])}`;
    return this.#flooded ? 'Its notifications are past the limits: 50,000, 64 MB, or nested too deeply.' : undefined;
  }

  get evidence(): Evidence[] {
    return [
      ...evidence('stderr', 'stderr', this.rpc.stderr()),
      ...evidence('text', 'stdout with no line end', this.rpc.unfinished),
      ...evidence('exchange', 'Last messages', this.rpc.exchange),
    ];
  }

  /** Closes stdin, as a host does, then ends whatever is left of the plugin and its children. */
  async close(): Promise<void> {
    this.child.stdin.end();
    await within(GRACE_MS, this.child.exited);
    await this.child.kill();
  }

  #receive({ method, params, id }: Message, at: number): void {
    if (typeof method !== 'string') {
      if (this.strays.size < 10) this.strays.add(show(id));
      return;
    }
    if (method.startsWith('$/') || this.#flooded) return;
    const notice = { method, params: isRecord(params) ? params : {}, at };
    this.#noticeChars += jsonOf(notice)?.length ?? Infinity;
    this.#flooded = this.notices.length >= NOTICE_LIMIT || this.#noticeChars > NOTICE_CHARS_LIMIT;
    if (this.#flooded) return;
    this.notices.push(notice);
    for (const watcher of this.#watchers) watcher(notice);
  }
}

export function resultOf(method: string, answer: RpcAnswer): unknown {
  if (answer.type !== 'result') fail(`${method}: the plugin ${describeAnswer(answer)}`);
  if (!('result' in answer.message)) fail(`${method}: the response has neither a result nor an error object.`);
  return answer.result;
}
