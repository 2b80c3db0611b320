import { describeAnswer, type Message, type RpcAnswer } from '../rpc/client.ts';

/** The most that one message, or one list over all its pages, may hold. */
export const SIZE_LIMIT = 32 * 2 ** 20;
/** A server that floods us with requests while it reads nothing would otherwise fill memory with our answers. */
const ANSWER_LIMIT = 100;
const KEPT_STRAYS = 5;

/** How a reply came over HTTP. */
export interface Delivery {
  status?: number | undefined;
  /** In an event stream, whose status was sent before the answer was known. */
  isStreamed?: true;
}

/** How a request ended. */
export type McpReply = Delivery &
  (
    | RpcAnswer
    /** No connection, or no JSON-RPC answer on it. `why` follows "The server". */
    | { type: 'unreachable' | 'broken'; why: string }
    /** HTTP 401 or 403, whatever the body holds. `challenge` is its WWW-Authenticate header. */
    | { type: 'unauthorized'; why: string; challenge: string }
    /** The server lawfully put the request off for longer than we wait. */
    | { type: 'postponed'; why: string }
  );
export type Unauthorized = Extract<McpReply, { type: 'unauthorized' }>;
export type Failure = Exclude<McpReply, { type: 'result' }>;

/** What was said on a wire, for evidence. */
export interface WireTranscript {
  exchange: string;
  stderr: string;
  /** The first pieces of output that were no JSON-RPC message, and how many there were in all. */
  junk: string[];
  junkCount: number;
  /** Set if the server closed a response's stream for us to resume: whether it always said when to, with `retry`. */
  earlyClose?: { withRetry: boolean } | undefined;
}

/** JSON-RPC with one server, over any transport. It rejects only if the sandbox or the run ends. */
export interface Wire {
  /** `headers` count over Streamable HTTP alone. */
  request(method: string, params: unknown, timeoutMs: number, headers?: Record<string, string>): Promise<McpReply>;
  /** Returns what came back over HTTP, unless that was a plain acceptance. */
  notify(method: string, timeoutMs: number, headers?: Record<string, string>): Promise<McpReply | undefined>;
  readonly inbox: Inbox;
  transcript(): WireTranscript;
  close(): Promise<void>;
}

/** Takes the messages that answer no pending request. */
export class Inbox {
  /** The methods of the server's first requests. */
  readonly requests: string[] = [];
  /** The ids of its first responses to requests that were never made, or were answered already. */
  readonly strays: unknown[] = [];
  /** Requests that we gave up on, whose answers may still come. */
  abandoned = 0;
  readonly #send: (message: Message) => void;

  constructor(send: (message: Message) => void) {
    this.#send = send;
  }

  take({ id, method }: Message): void {
    if (method === undefined) {
      if (this.abandoned > 0) this.abandoned--;
      else if (id !== undefined && id !== null && this.strays.length < KEPT_STRAYS) this.strays.push(id);
    } else if (id !== undefined && this.requests.length < ANSWER_LIMIT && typeof id !== 'object') {
      this.requests.push(String(method).slice(0, 100));
      this.#send(method === 'ping' ? { id, result: {} } : { id, error: { code: -32601, message: 'Method not found' } });
    }
  }
}

/** Whether the server answered in JSON-RPC, with a result or an error. */
export function isAnswer(reply: McpReply): reply is Extract<McpReply, { type: 'result' | 'error' }> {
  return reply.type === 'result' || reply.type === 'error';
}

/** Whether the server lawfully gave no answer, so that nothing can be said of the one it would give. */
export function isWithheld(reply: McpReply): reply is Extract<McpReply, { type: 'unauthorized' | 'postponed' }> {
  return reply.type === 'unauthorized' || reply.type === 'postponed';
}

/** Why a request got no result, to follow "The server". */
export function describeFailure(failure: Failure): string {
  const text = 'why' in failure ? failure.why : describeAnswer(failure);
  return text.replace(/\.$/, '');
}
