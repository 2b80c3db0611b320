import type { EventEmitter } from 'node:events';
import { LabError } from '../../contract/errors.ts';

/** How long a run that was stopped gently has to capture its files. */
const CAPTURE_MS = 10_000;

/** The ways in which a run is ended from outside. A level never goes back down. */
export class Stop {
  readonly #work = new AbortController();
  readonly #everything = new AbortController();
  /** Ends the agent, or the start-up. The log and the files are still captured. */
  readonly work: AbortSignal = this.#work.signal;
  /** Ends the sandbox. */
  readonly everything: AbortSignal = this.#everything.signal;
  /** Each is the outcome's summary, once it applies. */
  hard: string | undefined;
  timeout: string | undefined;
  graceful: string | undefined;

  /** A first SIGINT is graceful. A second, a SIGTERM and a SIGHUP are hard. */
  listen(signals: EventEmitter): void {
    signals.on('SIGINT', () =>
      this.graceful ? this.now('a second SIGINT') : this.#gently('graceful', 'cancelled (graceful)'),
    );
    for (const name of ['SIGTERM', 'SIGHUP']) signals.on(name, () => this.now(name));
  }

  after(seconds: number, alreadySpent = 0): void {
    setTimeout(
      () => this.#gently('timeout', `timed out after ${seconds} s`),
      Math.max(0, seconds - alreadySpent) * 1000,
    ).unref();
  }

  now(cause: string): void {
    this.hard ??= `cancelled (hard) by ${cause}`;
    for (const controller of [this.#work, this.#everything]) controller.abort(new LabError(this.hard));
  }

  #gently(level: 'timeout' | 'graceful', summary: string): void {
    this[level] = summary;
    this.#work.abort(new LabError(summary));
    setTimeout(() => this.#everything.abort(new LabError(summary)), CAPTURE_MS).unref();
  }
}
