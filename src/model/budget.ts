import { LabError } from '../contract/errors.ts';
import { plural } from '../util/text.ts';
import type { Usage } from './dialect.ts';

/** Starts the message of every fault of the upstream or the caps. None of them says anything about a subject. */
export const RELAY_FAULT = 'Live relay:';

export function relayFault(message: string, hint: string): LabError {
  return new LabError(`${RELAY_FAULT} ${message}`, hint);
}

export interface Caps {
  maxRequests: number;
  maxTokens: number;
}

/** What one live run may spend, over all its agents. */
export class Budget {
  readonly caps: Caps;
  #requests = 0;
  #tokens = 0;

  constructor(caps: Caps) {
    this.caps = caps;
  }

  /** Why no further request may be sent. */
  get refusal(): LabError | undefined {
    const { maxRequests, maxTokens } = this.caps;
    if (this.#requests >= maxRequests)
      return relayFault(`the cap of ${plural(maxRequests, 'request')} is reached.`, 'Raise --max-requests.');
    if (this.#tokens >= maxTokens)
      return relayFault(`the cap of ${plural(maxTokens, 'token')} is reached.`, 'Raise --max-tokens.');
    return undefined;
  }

  /**
   * Books one request, or throws. Its estimate counts until the function returned is given the real figures, so requests
   * in flight together cannot all slip under the cap, and one that is never answered still counts.
   */
  book(estimate: number): (usage: Usage) => void {
    const { refusal } = this;
    if (refusal) throw refusal;
    this.#requests++;
    this.#tokens += estimate;
    return ({ input, output }) => {
      this.#tokens += input + output - estimate;
    };
  }
}
