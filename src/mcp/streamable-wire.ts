import { BadResponse, mediaType, readBody, readEvents, send } from './http.ts';
import { type Headers, HttpWire, succeeded } from './http-wire.ts';
import type { McpReply } from './wire.ts';

const GOODBYE_MS = 2000;

/** Streamable HTTP: one POST a message, answered with JSON or with an event stream. */
export class StreamableWire extends HttpWire {
  /** The session and version of the `initialize` era, which every later request repeats. */
  readonly #sticky: Headers = {};

  protected async post(body: string, headers: Headers, signal: AbortSignal): Promise<McpReply> {
    if (headers['mcp-protocol-version']) this.#sticky['mcp-protocol-version'] ??= headers['mcp-protocol-version'];
    const all = { accept: 'application/json, text/event-stream', ...this.#sticky, ...headers };
    const response = await send(this.endpoint, { method: 'POST', headers: all, body, signal });
    if (!succeeded(response)) return this.refusal(response);
    const session = response.headers['mcp-session-id'];
    if (typeof session === 'string') this.#sticky['mcp-session-id'] ??= session;

    const status = response.statusCode;
    const type = mediaType(response);
    if (type === 'application/json') this.receive(await readBody(response), status);
    else if (type === 'text/event-stream') {
      for await (const { event = 'message', data } of readEvents(response))
        if (event === 'message') this.receive(data, status);
    } else
      throw new BadResponse(`answered HTTP ${status} with ${type || 'no content type'}, not JSON or an event stream`);
    return { type: 'broken', status, why: `ended its HTTP ${status} response without a JSON-RPC answer` };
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
