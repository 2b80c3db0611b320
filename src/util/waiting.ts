import { setTimeout as delay } from 'node:timers/promises';

/** The first of the promises to settle, or undefined after `ms`. */
export async function within<T>(ms: number, ...promises: Promise<T>[]): Promise<T | undefined> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<undefined>((resolve) => {
    timer = setTimeout(resolve, ms, undefined).unref();
  });
  return Promise.race([...promises, late]).finally(() => clearTimeout(timer));
}

/** Asks until the answer is truthy or `ms` have passed, and returns the last answer. */
export async function eventually<T>(ms: number, ask: () => Promise<T>, everyMs = 25): Promise<T> {
  const deadline = performance.now() + ms;
  for (;;) {
    const last = performance.now() >= deadline;
    const answer = await ask();
    if (answer || last) return answer;
    await delay(everyMs);
  }
}

/** Rejects when the signal fires, whether or not `promise` heeds it. */
export function abortable<T>(signal: AbortSignal | undefined, promise: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal?.reason);
    if (signal?.aborted) abort();
    signal?.addEventListener('abort', abort);
    promise.then(resolve, reject).finally(() => signal?.removeEventListener('abort', abort));
  });
}

/** A signal that fires with `parent`, or with `reason` after `ms` unless it is cleared first. */
export function timeLimit(parent: AbortSignal, ms: number | undefined, reason: Error) {
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(reason), ms);
  return { signal: AbortSignal.any([parent, late.signal]), clear: () => clearTimeout(timer) };
}
