import type { IncomingMessage } from 'node:http';
import { setTimeout as delay } from 'node:timers/promises';
import { BadResponse, mediaType, readBody, readEvents, type StreamPosition, send } from './http.ts';
import { type Headers, HttpWire, type Outgoing, succeeded } from './http-wire.ts';
import { describeFailure, isWithheld, type McpReply, type WireTranscript } from './wire.ts';

const GOODBYE_MS = 2000;
/** The wait before a stream is resumed, if the server names none, and the least if it does. */
const RETRY_MS = 250;
const LEAST_RETRY_MS = 20;

/** Streamable HTTP: one POST a message, answered with JSON or with an event stream. */
export class StreamableWire extends HttpWire {
  /** Whether it was opened with `initialize`. Only that era has sessions, and streams that can be resumed. */
  #isLegacy = false;
  /** The session and its version, which every later request repeats. */
  readonly #sticky: Headers = {};
  #earlyClose: WireTranscript['earlyClose'];

  protected async post(outgoing: Outgoing): Promise<McpReply | undefined> {
    const { message, body, headers, signal } = outgoing;
    this.#isLegacy ||= message.method === 'initialize';
    this.#keep('mcp-protocol-version', headers);
    const all = { accept: 'application/json, text/event-stream', ...this.#sticky, ...headers };
    const response = await send(this.endpoint, { method: 'POST', headers: all, body, signal });
    if (!succeeded(response)) return this.refusal(response);
    this.#keep('mcp-session-id', response.headers);
    if (message.id === undefined || message.method === undefined) return this.#acceptance(response);

    const status = response.statusCode;
    const type = mediaType(response);
    if (type === 'text/event-stream') return this.#follow(response, outgoing);
    if (type !== 'application/json')
      throw new BadResponse(`answered HTTP ${status} with ${type || 'no content type'}, not JSON or an event stream`);
    this.receive(await readBody(response), { status });
    return unanswered(status);
  }

  #keep(name: string, { [name]: value }: Record<string, unknown>): void {
    if (this.#isLegacy && typeof value === 'string') this.#sticky[name] ??= value;
  }

  /** A notification or a response is accepted with 202 and no body. */
  async #acceptance(response: IncomingMessage): Promise<McpReply | undefined> {
    const status = response.statusCode;
    if (status === 202 && !(await readBody(response)).trim()) return undefined;
    this.record(`← HTTP ${status}`);
    return { type: 'broken', status, why: `answered HTTP ${status}${status === 202 ? ' with a body' : ''}` };
  }

  /** Reads a response's stream up to the answer, over as many connections as the server makes that take. */
  async #follow(first: IncomingMessage, { message, timeoutMs, signal }: Outgoing): Promise<McpReply | undefined> {
    const position: StreamPosition = {};
    const canResume = () => this.#isLegacy && Boolean(position.lastId);
    for (let response = first; ; ) {
      try {
        for await (const { event = 'message', data } of readEvents(response, position))
          if (event === 'message') this.receive(data, { status: first.statusCode, isStreamed: true });
      } catch (error) {
        if (error instanceof BadResponse || signal.aborted || !canResume()) throw error;
      }
      if (!this.isPending(message)) return undefined;
      if (!canResume()) return unanswered(first.statusCode);
      // A connection that was lost is the network's doing.
      if (response.complete && this.#earlyClose?.withRetry !== false)
        this.#earlyClose = { withRetry: position.retryMs !== undefined };

      const { lastId = '', retryMs = RETRY_MS } = position;
      if (position.retryMs && retryMs >= timeoutMs)
        return { type: 'postponed', why: `closed its stream, to be resumed only after ${retryMs / 1000} s` };
      await delay(Math.max(retryMs, LEAST_RETRY_MS), undefined, { signal });
      this.record(`→ GET with Last-Event-ID: ${lastId}`);
      const headers = { accept: 'text/event-stream', ...this.#sticky, 'last-event-id': lastId };
      response = await send(this.endpoint, { method: 'GET', headers, signal });
      if (!succeeded(response) || mediaType(response) !== 'text/event-stream') return this.#notResumed(response);
    }
  }

  /** A JSON-RPC error in this response is about the GET, and does not answer the request. */
  async #notResumed(response: IncomingMessage): Promise<McpReply> {
    const reply = await this.refusal(response);
    if (isWithheld(reply) || reply.type === 'result') return reply;
    return { type: 'broken', why: `closed its stream, and when asked to resume it, ${describeFailure(reply)}` };
  }

  override transcript(): WireTranscript {
    return { ...super.transcript(), earlyClose: this.#earlyClose };
  }

  override async close(): Promise<void> {
    const open = !this.closed.aborted;
    await super.close();
    if (!open || !this.#sticky['mcp-session-id']) return;
    // Ending the session is a courtesy, which a server may refuse.
    await send(this.endpoint, {
      method: 'DELETE',
      headers: this.#sticky,
      signal: AbortSignal.timeout(GOODBYE_MS),
    }).then(
      (response) => response.destroy(),
      () => {},
    );
  }
}

function unanswered(status: number | undefined): McpReply {
  return { type: 'broken', status, why: `ended its HTTP ${status} response without a JSON-RPC answer` };
}
