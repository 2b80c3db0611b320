import type { Budget } from '../../model/budget.ts';
import type { Dialect, ModelRequest, Usage } from '../../model/dialect.ts';
import { relay, type Upstream } from '../../model/relay.ts';
import type { ModelAnswer } from '../../model/replies.ts';
import type { Model } from '../../model/server.ts';

export interface Live {
  upstream: Upstream;
  budget: Budget;
}

export interface Exchange {
  request: ModelRequest;
  answer: ModelAnswer;
}

/** Stands between an agent and its model, scripted or live, and keeps both sides of the conversation. */
export class Traffic {
  readonly requests: ModelRequest[] = [];
  readonly exchanges: Exchange[] = [];
  readonly #broken = new AbortController();
  /** Fires with what the model threw. Give it to `ask`, which then ends the agent and still returns its output. */
  readonly broken: AbortSignal = this.#broken.signal;
  onRequest: (() => void) | undefined;

  get usage(): Usage {
    const sum = (side: keyof Usage) => this.exchanges.reduce((total, it) => total + (it.answer.usage?.[side] ?? 0), 0);
    return { input: sum('input'), output: sum('output') };
  }

  live(live: Live, signal: AbortSignal): Model {
    return this.#watch(
      relay({ ...live, signal, onAnswer: (answer, request) => this.exchanges.push({ request, answer }) }),
    );
  }

  scripted(model: Model): Model {
    return this.#watch({
      respond: (request, response, dialect) => {
        const write: Dialect['write'] = (reply, _, usage) => {
          this.exchanges.push({ request, answer: { text: '', calls: [], ...reply, usage } });
          return dialect.write(reply, request, usage);
        };
        return model.respond(request, response, { ...dialect, write });
      },
    });
  }

  #watch(model: Model): Model {
    return {
      respond: async (request, response, dialect) => {
        if (this.broken.aborted) return;
        this.requests.push(request);
        this.onRequest?.();
        await model.respond(request, response, dialect).catch((error) => this.#broken.abort(error));
      },
    };
  }
}
