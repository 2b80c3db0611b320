import { BadResponse, mediaType, readBody, readEvents, sameOrigin, send } from './http.ts';
import { failureOf, HttpWire, type Outgoing, succeeded } from './http-wire.ts';
import type { McpReply } from './wire.ts';

/** HTTP+SSE of 2024-11-05: every answer comes on one GET stream, whose first event says where to POST. */
export class SseWire extends HttpWire {
  #postUrl: Promise<URL | undefined> | undefined;
  #ended: McpReply | undefined;

  protected async post({ body, headers, signal }: Outgoing): Promise<McpReply | undefined> {
    this.#postUrl ??= new Promise((resolve) => {
      void this.#listen(resolve)
        .catch(failureOf)
        .then((reply) => {
          this.#ended = reply;
          this.failPending(reply);
          resolve(undefined);
        });
    });
    const url = await this.#postUrl;
    if (!url || this.#ended) return this.#ended;
    const response = await send({ ...this.endpoint, url }, { method: 'POST', headers, body, signal });
    if (!succeeded(response)) return this.refusal(response);
    await readBody(response);
    return undefined;
  }

  /** Reads the stream, and returns why it ended. */
  async #listen(onEndpoint: (url: URL) => void): Promise<McpReply> {
    const headers = { accept: 'text/event-stream' };
    const response = await send(this.endpoint, { method: 'GET', headers, signal: this.closed });
    if (!succeeded(response)) return this.refusal(response);
    const type = mediaType(response);
    if (type !== 'text/event-stream')
      throw new BadResponse(`answered GET with ${type || 'no content type'}, not an event stream`);
    for await (const { event = 'message', data } of readEvents(response)) {
      if (event === 'endpoint') onEndpoint(sameOrigin(data, this.endpoint.url, 'pointed its messages'));
      else if (event === 'message') this.receive(data);
    }
    return { type: 'broken', why: 'ended its event stream' };
  }
}
