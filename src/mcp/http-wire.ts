import { setMaxListeners } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { messageOf } from '../contract/errors.ts';
import type { Message } from '../rpc/client.ts';
import { isRecord, parseJson } from '../util/json.ts';
import { BadResponse, type Endpoint, mediaType, readBody } from './http.ts';
import { type Delivery, type Failure, Inbox, type McpReply, type Wire, type WireTranscript } from './wire.ts';

const KEPT_LINES = 40;
const ANSWER_MS = 5000;

export type Headers = Record<string, string>;

/** One message on its way to the server. */
export interface Outgoing {
  message: Message;
  body: string;
  headers: Headers;
  timeoutMs: number;
  /** Fires once there is a reply, the time is up or the wire is closed. */
  signal: AbortSignal;
}

/** What the two HTTP transports share: matching answers to requests, timeouts and the transcript. */
export abstract class HttpWire implements Wire {
  readonly inbox = new Inbox((message) => void this.#tell(message, ANSWER_MS, {}));
  protected readonly endpoint: Endpoint;
  /** Fires when the wire is closed. */
  protected readonly closed: AbortSignal;
  readonly #closing = new AbortController();
  readonly #cancel: AbortSignal | undefined;
  readonly #pending = new Map<unknown, (reply: McpReply) => void>();
  readonly #log: string[] = [];
  readonly #junk: string[] = [];
  #junkCount = 0;
  #nextId = 0;

  constructor(endpoint: Endpoint, cancel?: AbortSignal) {
    this.endpoint = endpoint;
    this.closed = this.#closing.signal;
    setMaxListeners(0, this.closed);
    this.#cancel = cancel;
    cancel?.addEventListener('abort', () => this.#closing.abort(), { once: true });
  }

  /** Delivers a message, and passes what comes back to `receive`. Returns a reply if no other can follow. */
  protected abstract post(outgoing: Outgoing): Promise<McpReply | undefined>;

  async request(method: string, params: unknown, timeoutMs: number, headers: Headers = {}): Promise<McpReply> {
    this.#cancel?.throwIfAborted();
    const id = ++this.#nextId;
    const reply = await this.#within<McpReply>(timeoutMs, (signal, settle) => {
      this.#pending.set(id, settle);
      this.#deliver({ id, method, params }, { headers, timeoutMs, signal }).then((last) => last && settle(last));
    });
    this.#pending.delete(id);
    this.#cancel?.throwIfAborted();
    return reply;
  }

  notify(method: string, timeoutMs: number, headers: Headers = {}): Promise<McpReply | undefined> {
    return this.#tell({ method }, timeoutMs, headers);
  }

  transcript(): WireTranscript {
    return { exchange: this.#log.join('\n'), stderr: '', junk: [...this.#junk], junkCount: this.#junkCount };
  }

  async close(): Promise<void> {
    this.#closing.abort();
  }

  protected receive(text: string, delivery: Delivery = {}): void {
    if (!text.trim()) return;
    this.record(`← ${text}`);
    const message = parseMessage(text);
    if (message?.jsonrpc !== '2.0') {
      if (++this.#junkCount <= KEPT_LINES) this.#junk.push(excerptOf(text, 300));
      return;
    }
    const settle = 'method' in message ? undefined : this.#pending.get(message.id);
    if (settle) {
      this.#pending.delete(message.id);
      settle(replyOf(message, delivery));
    } else this.inbox.take(message);
  }

  /** The reply in a response whose status is not 2xx. Its JSON-RPC error need not carry our id. */
  protected async refusal(response: IncomingMessage): Promise<McpReply> {
    const { statusCode: status, statusMessage = '' } = response;
    const body = await readBody(response).catch(() => '');
    const challenge = response.headers['www-authenticate'] ?? '';
    this.record(`← HTTP ${status} ${challenge && `WWW-Authenticate: ${challenge} `}${body}`);
    if (status === 401 || status === 403)
      return { type: 'unauthorized', status, challenge, why: `wants credentials: it answered HTTP ${status}` };
    if (status === 429) return { type: 'postponed', status, why: 'limits its rate: it answered HTTP 429' };
    const message = parseMessage(body);
    if (message?.jsonrpc === '2.0' && isRecord(message.error)) return replyOf(message, { status });
    const detail = mediaType(response) === 'text/html' ? '' : excerptOf(body.trim(), 200);
    return { type: 'broken', status, why: `answered HTTP ${status} ${statusMessage}${detail && `: ${detail}`}` };
  }

  protected isPending({ id }: Message): boolean {
    return this.#pending.has(id);
  }

  protected failPending(reply: McpReply): void {
    for (const settle of this.#pending.values()) settle(reply);
  }

  protected record(line: string): void {
    if (this.#log.push(excerptOf(line, 600)) > KEPT_LINES) this.#log.shift();
  }

  /** For a notification or a response, which gets no answer. */
  #tell(message: Message, timeoutMs: number, headers: Headers): Promise<McpReply | undefined> {
    return this.#within<McpReply | undefined>(timeoutMs, (signal, settle) =>
      this.#deliver(message, { headers, timeoutMs, signal }).then(settle),
    );
  }

  #deliver(message: Message, how: Omit<Outgoing, 'message' | 'body'>): Promise<McpReply | undefined> {
    const body = JSON.stringify({ jsonrpc: '2.0', ...message });
    this.record(`→ ${body}`);
    const headers = { 'content-type': 'application/json', ...how.headers };
    return this.post({ ...how, message, body, headers }).catch(failureOf);
  }

  /** Ends the connection that `start` opened once there is a reply, the time is up or the wire is closed. */
  async #within<Reply>(timeoutMs: number, start: (signal: AbortSignal, settle: (reply: Reply) => void) => void) {
    const done = new AbortController();
    const reply = await new Promise<Reply | McpReply>((settle) => {
      const giveUp = () => settle({ type: 'timeout', afterMs: timeoutMs });
      if (this.closed.aborted) return giveUp();
      const timer = setTimeout(giveUp, timeoutMs);
      done.signal.addEventListener('abort', () => clearTimeout(timer));
      this.closed.addEventListener('abort', giveUp, { signal: done.signal });
      start(done.signal, settle);
    });
    done.abort();
    return reply;
  }
}

export function failureOf(error: unknown): Failure {
  if (error instanceof BadResponse) return { type: 'broken', why: error.message };
  const { code } = error as NodeJS.ErrnoException;
  if (code === 'ECONNRESET' || code === 'EPIPE') return { type: 'broken', why: 'closed the connection' };
  if (code?.startsWith('HPE_')) return { type: 'broken', why: 'answered with something other than HTTP' };
  return { type: 'unreachable', why: `could not be reached (${messageOf(error).trim() || code})` };
}

export function succeeded({ statusCode = 0 }: IncomingMessage): boolean {
  return statusCode >= 200 && statusCode < 300;
}

function replyOf(message: Message, delivery: Delivery): McpReply {
  const { result, error } = message;
  const common = { message, ...delivery, at: performance.now() };
  return isRecord(error) ? { type: 'error', error, ...common } : { type: 'result', result, ...common };
}

function parseMessage(text: string): Message | undefined {
  const value = parseJson(text);
  return isRecord(value) ? value : undefined;
}

/** A copy, since a slice would keep the whole message in memory. */
function excerptOf(text: string, limit: number): string {
  return Buffer.from(text.length > limit ? `${text.slice(0, limit)}…` : text).toString();
}
