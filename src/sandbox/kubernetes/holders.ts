/**
 * Some cells need a second pod while they keep their first. If such cells hold all the room that there is, each waits for
 * the others for ever. Then one of them must give way, and start again.
 */
import { cellClockOf } from '../../util/cell-clock.ts';

const STANDSTILL_MS = 30_000;

/** By the signal of their cell, counts the sandboxes that are open and those that are being opened. */
export class Holders {
  readonly #cells = new Map<AbortSignal, { open: number; waiting: number }>();
  #timer: NodeJS.Timeout | undefined;

  change(signal: AbortSignal | undefined, open: number, waiting: number): void {
    if (!signal) return;
    const was = this.#cells.get(signal) ?? { open: 0, waiting: 0 };
    const now = { open: was.open + open, waiting: was.waiting + waiting };
    if (now.open + now.waiting > 0) this.#cells.set(signal, now);
    else this.#cells.delete(signal);

    clearTimeout(this.#timer);
    const holders = [...this.#cells].filter(([, { open }]) => open > 0);
    const [youngest] = holders.at(-1) ?? [];
    // Only a cell that could then go on gains from another's giving way.
    if (!youngest || holders.length < 2 || holders.some(([, { waiting }]) => waiting === 0)) return;
    const giveWay = () => cellClockOf(youngest)?.startAgain('it gave its pod up to another cell that waited for room');
    this.#timer = setTimeout(giveWay, STANDSTILL_MS).unref();
  }
}
