import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { LabError } from '../contract/errors.ts';
import { isRecord, sharing } from '../util/json.ts';
import type { Dialect, ModelRequest } from './dialect.ts';

const BODY_LIMIT = 64 * 2 ** 20;

/** Whatever answers an agent's requests: a script, or a relay to a real provider. */
export interface Model {
  /** A throw ends the agent's run with that error. */
  respond(request: ModelRequest, response: ServerResponse, dialect: Dialect): Promise<void>;
}

/** Who answers the requests of one turn, and where they are kept. */
export interface ServedTurn {
  model: Model;
  /** An agent that asks more often than this is looping. */
  maxRequests: number;
  /** Each request is added here. */
  requests: ModelRequest[];
  onError(error: unknown): void;
}

/** An HTTP server that listens nowhere: hand it connections with `emit('connection', socket)`. */
export function modelServer(dialect: Dialect, currentTurn: () => ServedTurn | undefined): Server {
  const counts = new WeakMap<ServedTurn, number>();
  async function serve(turn: ServedTurn, incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const count = (counts.get(turn) ?? 0) + 1;
    counts.set(turn, count);
    if (count > turn.maxRequests) {
      throw new LabError(
        `The agent sent more than ${turn.maxRequests} requests: it is looping.`,
        'A hook that refuses to let it stop can cause this.',
      );
    }
    const path = incoming.url ?? '';
    // Each request repeats the one before it, and all are kept.
    const body = sharing(turn.requests.at(-1)?.body, await readJson(incoming));
    if (!isRecord(body) || !dialect.route.test(path)) return void response.writeHead(404).end();
    const request = { path, headers: incoming.headers, body, ...dialect.read(body) };
    turn.requests.push(request);
    await turn.model.respond(request, response, dialect);
  }
  // A connection that is idle between two turns stays open: closing it would race with the next request.
  return createServer({ keepAliveTimeout: 0 }, (incoming, response) => {
    const turn = currentTurn();
    if (!turn) return void response.destroy();
    serve(turn, incoming, response).catch((error) => {
      turn.onError(error);
      response.destroy();
    });
  });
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
