import { request as httpRequest, type IncomingMessage } from 'node:http';
import { isIP, type LookupFunction } from 'node:net';
import type { Duplex } from 'node:stream';
import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { loopbackAddresses } from '../util/loopback.ts';
import { version } from '../util/package.ts';
import { SIZE_LIMIT } from './wire.ts';

export const MAX_REDIRECTS = 5;
const USER_AGENT = { 'user-agent': `crosslab/${version}` };
/** How much of a stream's end is searched for an event that has an id and no data. */
const TAIL_LENGTH = 4096;

const lookup: LookupFunction = (hostname, _, done) => {
  const addresses = loopbackAddresses(hostname).map((address) => ({ address, family: isIP(address) }));
  process.nextTick(done, null, addresses);
};
const LOCALHOST = { lookup, autoSelectFamily: true };

export interface Endpoint {
  url: URL;
  headers: Record<string, string>;
  /** Reaches a loopback port inside a sandbox. Default: this machine's own network. */
  connect?: ((url: URL) => Promise<Duplex>) | undefined;
}

export interface HttpRequest {
  method: 'GET' | 'POST' | 'DELETE';
  headers: Record<string, string>;
  body?: string;
  signal: AbortSignal;
}

/** A response that breaks a limit or a transport's rules. The message follows "The server". */
export class BadResponse extends Error {}

/** Follows redirects within the origin only, so that the user's headers go nowhere else. */
export async function send(endpoint: Endpoint, request: HttpRequest): Promise<IncomingMessage> {
  let { url } = endpoint;
  for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
    const response = await sendOnce({ ...endpoint, url }, request);
    const { statusCode, headers } = response;
    if ((statusCode !== 307 && statusCode !== 308) || !headers.location) return response;
    response.destroy();
    url = sameOrigin(headers.location, url, 'redirected');
  }
  throw new BadResponse(`redirected more than ${MAX_REDIRECTS} times`);
}

export function sameOrigin(reference: string, base: URL, verb: string): URL {
  const url = URL.canParse(reference, base.href) ? new URL(reference, base) : undefined;
  if (url?.origin === base.origin) return url;
  throw new BadResponse(
    `${verb} to another origin (${url?.origin ?? 'no valid URL'}), which the probe does not follow`,
  );
}

/** Follows no redirect. */
export async function sendOnce({ url, headers, connect }: Endpoint, { body, ...request }: HttpRequest) {
  const open = url.protocol === 'https:' ? (await import('node:https')).request : httpRequest;
  const socket = await connect?.(url);
  return new Promise<IncomingMessage>((resolve, reject) => {
    const connection = socket
      ? { createConnection: () => socket }
      : { agent: false, ...(url.hostname === 'localhost' && LOCALHOST) };
    open(url, { ...request, ...connection, headers: { ...USER_AGENT, ...headers, ...request.headers } }, resolve)
      .on('error', reject)
      .end(body);
  });
}

export function mediaType(response: IncomingMessage): string {
  return response.headers['content-type']?.split(';')[0]?.trim().toLowerCase() ?? '';
}

const tooLarge = (limit = SIZE_LIMIT) => new BadResponse(`sent a message of over ${limit / 2 ** 20} MB`);

export async function readBody(response: IncomingMessage, limit = SIZE_LIMIT): Promise<string> {
  let text = '';
  for await (const chunk of response.setEncoding('utf8')) {
    text += chunk;
    if (text.length > limit) throw tooLarge(limit);
  }
  return text;
}

/** What a client needs to resume an event stream. */
export interface StreamPosition {
  lastId?: string | undefined;
  retryMs?: number;
}

/** Keeps `position` up to date as it reads. */
export async function* readEvents(
  response: IncomingMessage,
  position: StreamPosition = {},
): AsyncGenerator<EventSourceMessage> {
  const events: EventSourceMessage[] = [];
  const parser = createParser({
    maxBufferSize: SIZE_LIMIT,
    onEvent(event) {
      position.lastId = event.id ?? position.lastId;
      events.push(event);
    },
    onRetry(ms) {
      position.retryMs = ms;
    },
    onError(error) {
      if (error.type === 'max-buffer-size-exceeded') throw tooLarge();
    },
  });
  let tail = '\n';
  try {
    for await (const chunk of response.setEncoding('utf8')) {
      parser.feed(chunk);
      tail = (tail + chunk).slice(-TAIL_LENGTH);
      yield* events.splice(0);
    }
  } finally {
    position.lastId = lastIdIn(tail) ?? position.lastId;
  }
}

/** The parser drops an event with no data, but its id counts. That of an event which never ended does not. */
function lastIdIn(tail: string): string | undefined {
  const text = tail.replace(/\r\n?/g, '\n');
  return [...text.slice(0, text.lastIndexOf('\n\n') + 1).matchAll(/\nid: ?(.*)/g)].at(-1)?.[1];
}
