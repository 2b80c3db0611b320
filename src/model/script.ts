import type { Call, ModelReply, ModelRequest, Supplied } from './dialect.ts';

/** What came back after the model called some tools. */
export interface Returned {
  request: ModelRequest;
  /** One for each call, in order; undefined where the agent sent no result. */
  results: (Supplied | undefined)[];
  /** All that the agent supplied which its previous request lacked. */
  fresh: Supplied[];
}

/** The model's side of a turn, for a script to drive. */
export interface Talk {
  /** The agent's first request, and its newest. */
  readonly first: ModelRequest;
  readonly last: ModelRequest;
  /** Calls tools in one reply. Never settles if the agent does not come back. */
  call(calls: Call[]): Promise<Returned>;
}

/** Plays the model. What it returns is the model's last word. */
export type Script = (talk: Talk) => Promise<string | undefined>;

const LAST_WORD = 'Done.';

/** What `request` supplies beyond `earlier`. A text that is there once more than before counts as added. */
export function addedSince(earlier: ModelRequest | undefined, request: ModelRequest): Supplied[] {
  const key = ({ callId, text }: Supplied) => `${callId}:${text}`;
  const counts = new Map<string, number>();
  for (const piece of earlier?.supplied ?? []) counts.set(key(piece), (counts.get(key(piece)) ?? 0) + 1);
  return request.supplied.filter((piece) => {
    const left = counts.get(key(piece)) ?? 0;
    counts.set(key(piece), left - 1);
    return left <= 0;
  });
}

/**
 * Runs a script against the requests of one turn. A request's place in the script is read from the results that it
 * carries, never from its number, so a retry gets the same reply again.
 */
export class ScriptRunner {
  readonly #script: Script;
  readonly #name: string;
  readonly #replies: Promise<ModelReply>[] = [];
  #advance: ((request?: ModelRequest) => void) | undefined;
  #answer: { resolve(reply: ModelReply): void; reject(error: unknown): void } | undefined;

  /** `name` keeps this turn's call ids apart from those of earlier ones. Letters and digits only. */
  constructor(name: string, script: Script) {
    this.#name = name;
    this.#script = script;
  }

  reply(request: ModelRequest): Promise<ModelReply> {
    const ours = new RegExp(`call_${this.#name}_(\\d+)_`);
    const step = request.supplied.reduce(
      (last, { callId }) => Math.max(last, Number(ours.exec(callId ?? '')?.[1] ?? 0)),
      0,
    );
    const known = this.#replies[step];
    if (known) return known;
    const reply = new Promise<ModelReply>((resolve, reject) => {
      this.#answer = { resolve, reject };
    });
    this.#replies[step] = reply;
    if (this.#advance) this.#advance(request);
    else this.#start(request);
    return reply;
  }

  /** Tells the script that no result will come for its newest calls. Resolves once it has taken note of that. */
  abandon(): Promise<void> {
    return new Promise((resolve, reject) => {
      if (!this.#advance) return resolve();
      this.#answer = { resolve: () => resolve(), reject };
      this.#advance();
    });
  }

  #start(first: ModelRequest): void {
    const talk = {
      first,
      last: first,
      call: async (calls: Call[]): Promise<Returned> => {
        if (calls.length === 0) return { request: talk.last, results: [], fresh: [] };
        const named = calls.map((call, index) => ({
          ...call,
          id: `call_${this.#name}_${this.#replies.length}_${index}`,
        }));
        const request = await new Promise<ModelRequest>((resolve) => {
          this.#advance = (next = talk.last) => resolve(next);
          this.#answer?.resolve({ calls: named });
        });
        const fresh = addedSince(talk.last, request);
        talk.last = request;
        return { request, fresh, results: named.map(({ id }) => fresh.find(({ callId }) => callId?.endsWith(id))) };
      },
    };
    this.#script(talk).then(
      (text) => {
        this.#advance = () => this.#answer?.resolve({ text: LAST_WORD });
        this.#answer?.resolve({ text: text || LAST_WORD });
      },
      (error) => this.#answer?.reject(error),
    );
  }
}
