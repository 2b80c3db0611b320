import type { Readable, Writable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { isRecord } from '../util/json.ts';
import { tail } from '../util/tail.ts';
import { clip } from '../util/text.ts';
import { within } from '../util/waiting.ts';
import type { Exit } from '../worker/protocol.ts';
import { LineSplitter } from './lines.ts';

const LINE_LIMIT = 32 * 2 ** 20;
const KEPT_LINES = 40;

export interface RpcProcess {
  stdin: Writable;
  stdout: Readable & { at: number };
  stderr: Readable;
  exited: Promise<Exit>;
}

export type Message = Record<string, unknown>;

/** How a request ended. `at` is when the worker read the answer, on its monotonic clock. */
export type RpcAnswer =
  | { type: 'result'; result: unknown; message: Message; at: number }
  | { type: 'error'; error: { code?: unknown; message?: unknown; data?: unknown }; message: Message; at: number }
  | { type: 'timeout'; afterMs: number }
  | { type: 'exit'; exit: Exit };

/** Newline-delimited JSON-RPC 2.0 with a process. It keeps what SDKs hide: junk lines, stderr, crashes. */
export class RpcClient {
  /** The first lines of stdout that were no JSON-RPC message, and how many there were in all. */
  readonly junk: string[] = [];
  junkCount = 0;
  readonly stderr: () => string;
  /** Gets each message that answers no pending request: notifications, the peer's requests, stray responses. */
  onMessage: (message: Message, at: number) => void = () => {};
  readonly #child: RpcProcess;
  readonly #lines = new LineSplitter(LINE_LIMIT, (line, overlong) => this.#receive(line, overlong));
  readonly #pending = new Map<unknown, (answer: RpcAnswer) => void>();
  readonly #log: string[] = [];
  readonly #ended: Promise<RpcAnswer>;
  #nextId = 0;

  constructor(child: RpcProcess) {
    this.#child = child;
    this.stderr = tail(child.stderr, 16_000);
    child.stdout.on('data', (chunk) => this.#lines.push(chunk));
    const drained = Promise.allSettled([child.stdout, child.stderr].map((it) => finished(it, { writable: false })));
    this.#ended = child.exited.then(async (exit) => {
      if (!exit.spawnError) await within(300, drained);
      return { type: 'exit', exit };
    });
    this.#ended.catch(() => {}); // The sandbox is gone, which each request reports.
  }

  /** The start of a stdout line that has not ended. */
  get unfinished(): string {
    return this.#lines.unfinished;
  }

  /** The newest lines in both directions, for evidence. */
  get exchange(): string {
    return this.#log.join('\n');
  }

  /** Rejects only if the sandbox ends. */
  async request(method: string, params: unknown, timeoutMs: number): Promise<RpcAnswer> {
    const id = ++this.#nextId;
    let timer: NodeJS.Timeout | undefined;
    const answered = new Promise<RpcAnswer>((resolve) => {
      this.#pending.set(id, resolve);
      timer = setTimeout(resolve, timeoutMs, { type: 'timeout', afterMs: timeoutMs });
    });
    this.send({ id, method, params });
    try {
      return await Promise.race([answered, this.#ended]);
    } finally {
      clearTimeout(timer);
      this.#pending.delete(id);
    }
  }

  /** Sends a notification or a response. */
  send(message: Message): void {
    this.sendLine(JSON.stringify({ jsonrpc: '2.0', ...message }));
  }

  sendLine(line: string): void {
    this.#record('→', line);
    if (this.#child.stdin.writable) this.#child.stdin.write(`${line}\n`);
  }

  #receive(line: string, overlong: boolean): void {
    if (!line.trim()) return;
    this.#record('←', line);
    const message = overlong ? undefined : parseMessage(line);
    if (!message) {
      if (++this.junkCount > KEPT_LINES) return;
      this.junk.push(overlong ? `(a line of over ${LINE_LIMIT / 2 ** 20} MB) ${clip(line, 300)}` : clip(line, 300));
      return;
    }
    const { at } = this.#child.stdout;
    const resolve = 'method' in message ? undefined : this.#pending.get(message.id);
    if (!resolve) this.onMessage(message, at);
    else {
      this.#pending.delete(message.id);
      const { result, error } = message;
      resolve(isRecord(error) ? { type: 'error', error, message, at } : { type: 'result', result, message, at });
    }
  }

  #record(arrow: string, line: string): void {
    if (this.#log.push(`${arrow} ${line.length > 600 ? `${line.slice(0, 600)}…` : line}`) > KEPT_LINES)
      this.#log.shift();
  }
}

function parseMessage(line: string): Message | undefined {
  if (!line.trimStart().startsWith('{')) return undefined;
  try {
    const value = JSON.parse(line);
    return value.jsonrpc === '2.0' && ('method' in value || 'id' in value || 'error' in value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** Why a request got no result, to follow its subject: "The server " + "exited with code 1". */
export function describeAnswer(answer: Exclude<RpcAnswer, { type: 'result' }>): string {
  if (answer.type === 'error')
    return `answered with error ${answer.error.code}: ${clip(String(answer.error.message), 300)}`;
  return answer.type === 'timeout' ? `did not answer within ${answer.afterMs / 1000} s` : describeExit(answer.exit);
}

export function describeExit({ code, signal, spawnError }: Exit): string {
  if (spawnError) return `could not be started (${spawnError})`;
  return signal ? `was ended by ${signal}` : `exited with code ${code}`;
}
