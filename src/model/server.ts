import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { LabError } from '../contract/errors.ts';
import { isRecord } from '../util/json.ts';
import type { Dialect, ModelRequest } from './dialect.ts';

const BODY_LIMIT = 64 * 2 ** 20;

/** Whatever answers an agent's requests: a script, or a relay to a real provider. */
export interface Model {
  /** A throw ends the agent's run with that error. */
  respond(request: ModelRequest, response: ServerResponse, dialect: Dialect): Promise<void>;
}

export interface ModelServerOptions {
  dialect: Dialect;
  model: Model;
  /** An agent that asks more often than this is looping. */
  maxRequests: number;
  onRequest(request: ModelRequest): void;
  onError(error: unknown): void;
}

/** An HTTP server that listens nowhere: hand it connections with `emit('connection', socket)`. */
export function modelServer({ dialect, model, maxRequests, onRequest, onError }: ModelServerOptions): Server {
  let count = 0;
  async function serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    if (++count > maxRequests) {
      throw new LabError(
        `The agent sent more than ${maxRequests} requests: it is looping.`,
        'A hook that refuses to let it stop can cause this.',
      );
    }
    const path = incoming.url ?? '';
    const body = await readJson(incoming);
    if (!isRecord(body) || !dialect.route.test(path)) return void response.writeHead(404).end();
    const request = { path, headers: incoming.headers, body, ...dialect.read(body) };
    onRequest(request);
    await model.respond(request, response, dialect);
  }
  return createServer((incoming, response) =>
    serve(incoming, response).catch((error) => {
      onError(error);
      response.destroy();
    }),
  );
}

async function readJson(incoming: IncomingMessage): Promise<unknown> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of incoming) {
      size += chunk.length;
      if (size > BODY_LIMIT) throw new LabError(`The agent sent a request of over ${BODY_LIMIT / 2 ** 20} MB.`);
      chunks.push(chunk);
    }
    return JSON.parse(Buffer.concat(chunks).toString());
  } catch (error) {
    if (error instanceof LabError) throw error;
    return undefined; // No JSON, or the agent hung up.
  }
}
