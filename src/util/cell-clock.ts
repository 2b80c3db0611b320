/** A cell's time limit, as far as a back end may act on it. It is found by the signal that the cell opens sandboxes with. */

export class CellClock {
  #leftMs: number;
  #since = 0;
  #pauses = 1;
  #timer: NodeJS.Timeout | undefined;
  readonly #onTimeout: () => void;
  /** Ends this try of the cell, whose sandbox was lost through no fault of what ran in it. */
  readonly startAgain: (why: string) => void;

  constructor(signal: AbortSignal, ms: number, onTimeout: () => void, startAgain: (why: string) => void) {
    this.#leftMs = ms;
    this.#onTimeout = onTimeout;
    this.startAgain = startAgain;
    clocks.set(signal, this);
    this.#resume();
  }

  /** Stops the time until the returned function is called. */
  pause(): () => void {
    if (this.#pauses++ === 0) this.#leftMs -= performance.now() - this.#since;
    clearTimeout(this.#timer);
    return () => this.#resume();
  }

  #resume(): void {
    if (--this.#pauses > 0) return;
    this.#since = performance.now();
    this.#timer = setTimeout(this.#onTimeout, this.#leftMs);
  }
}

const clocks = new WeakMap<AbortSignal, CellClock>();

export function cellClockOf(signal: AbortSignal | undefined): CellClock | undefined {
  return signal && clocks.get(signal);
}

/** A signal that never fires, for a sandbox that must outlive its cell's time limit and still belongs to that cell. */
export function outliving(cell: AbortSignal): AbortSignal {
  const { signal } = new AbortController();
  const clock = clocks.get(cell);
  if (clock) clocks.set(signal, clock);
  return signal;
}
