import { createServer, type IncomingMessage, request, type ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { pipeline } from 'node:stream/promises';
import { StringDecoder } from 'node:string_decoder';
import { createParser } from 'eventsource-parser';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import type { TappedStreams } from '../evidence/server-traffic.ts';

/** Past it, a body still flows but is no longer kept. */
const KEPT_CHARACTERS = 32 * 2 ** 20;

/** Adds a body's messages to the exchange as they pass, one on each line. */
function keep(body: IncomingMessage, exchange: TappedStreams, side: 'input' | 'output'): void {
  const add = (text: string) => {
    exchange[side] += text.replace(/[\r\n]/g, ' ');
  };
  const isStream = body.headers['content-type']?.startsWith('text/event-stream');
  const events = createParser({
    onEvent({ data }) {
      add(data);
      exchange[side] += '\n';
    },
  });
  const decoder = new StringDecoder();
  body.on('data', (chunk: Buffer) => {
    if (exchange[side].length < KEPT_CHARACTERS) (isStream ? events.feed : add)(decoder.write(chunk));
  });
}

/** Opens a port in the sandbox that passes requests on to `target`, and adds each to `exchanges`. Returns its address. */
export async function tapHttp(sandbox: Sandbox, target: URL, exchanges: TappedStreams[]): Promise<string> {
  const own = new URL(target);
  async function pass(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const channel = await sandbox.connect(Number(target.port || 80), target.hostname);
    response.once('close', () => channel.destroy());
    const exchange = { input: '', output: '' };
    exchanges.push(exchange);
    // Servers check the host against their own port.
    const headers = { ...incoming.headers, host: target.host, 'accept-encoding': 'identity' };
    const createConnection = () => channel as unknown as Socket;
    const outgoing = request({ method: incoming.method, path: incoming.url, headers, createConnection });
    const answered = new Promise<IncomingMessage>((resolve, reject) =>
      outgoing.once('response', resolve).on('error', reject),
    );
    keep(incoming, exchange, 'input');
    incoming.pipe(outgoing);
    const answer = await answered;
    const location = answer.headers.location?.replace(target.origin, own.origin);
    response.writeHead(answer.statusCode ?? 502, { ...answer.headers, ...(location && { location }) }).flushHeaders();
    keep(answer, exchange, 'output');
    await pipeline(answer, response);
  }
  const server = createServer({ keepAliveTimeout: 0 }, (incoming, response) => {
    pass(incoming, response).catch(() => response.destroy());
  });
  own.host = `127.0.0.1:${await sandbox.listen((socket) => server.emit('connection', socket))}`;
  return own.href;
}
