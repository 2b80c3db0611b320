import { request as httpRequest, type IncomingMessage } from 'node:http';
import { isIP, type LookupFunction } from 'node:net';
import type { Duplex } from 'node:stream';
import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { loopbackAddresses } from '../util/loopback.ts';
import { SIZE_LIMIT } from './wire.ts';

const MAX_REDIRECTS = 5;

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

async function sendOnce({ url, headers, connect }: Endpoint, { body, ...request }: HttpRequest) {
  const open = url.protocol === 'https:' ? (await import('node:https')).request : httpRequest;
  const socket = await connect?.(url);
  return new Promise<IncomingMessage>((resolve, reject) => {
    const connection = socket
      ? { createConnection: () => socket }
      : { agent: false, ...(url.hostname === 'localhost' && LOCALHOST) };
    open(url, { ...request, ...connection, headers: { ...headers, ...request.headers } }, resolve)
      .on('error', reject)
      .end(body);
  });
}

export function mediaType(response: IncomingMessage): string {
  return response.headers['content-type']?.split(';')[0]?.trim().toLowerCase() ?? '';
}

const tooLarge = () => new BadResponse(`sent a message of over ${SIZE_LIMIT / 2 ** 20} MB`);

export async function readBody(response: IncomingMessage): Promise<string> {
  let text = '';
  for await (const chunk of response.setEncoding('utf8')) {
    text += chunk;
    if (text.length > SIZE_LIMIT) throw tooLarge();
  }
  return text;
}

export async function* readEvents(response: IncomingMessage): AsyncGenerator<EventSourceMessage> {
  const events: EventSourceMessage[] = [];
  const parser = createParser({
    maxBufferSize: SIZE_LIMIT,
    onEvent: (event) => events.push(event),
    onError(error) {
      if (error.type === 'max-buffer-size-exceeded') throw tooLarge();
    },
  });
  for await (const chunk of response.setEncoding('utf8')) {
    parser.feed(chunk);
    yield* events.splice(0);
  }
}
