import { messageOf } from '../contract/errors.ts';
import type { Progress } from '../contract/events.ts';
import type { Backend } from '../sandbox/backend.ts';
import type { Target } from './agent.ts';
import { Lab } from './lab.ts';

const WARM_UP_MS = 120_000;
/** Targets that could not be warmed, so that each of their cells does not try again. */
const cold = new WeakSet<Target>();

/**
 * Makes a target ready for `Lab.open`: installs its agent, and lets it take one turn with no subject and no network,
 * so that cells find its code unpacked and compiled.
 */
export async function prepareTarget(
  backend: Backend,
  target: Target | undefined,
  progress: Progress,
  signal?: AbortSignal,
): Promise<void> {
  await backend.prepare(target?.agent?.pin, progress, signal);
  if (!target?.agent?.driver.start || cold.has(target)) return;
  const { pin } = target.agent;
  try {
    await backend.warm(pin, signal, async (sandbox) => {
      progress(`Warming ${pin.package}@${pin.version}`);
      const lab = await Lab.inside(sandbox, { target });
      const { request } = await lab.ask('Hello.', { signal: AbortSignal.timeout(WARM_UP_MS) });
      if (!request) throw new Error('it sent no request');
    });
  } catch (error) {
    signal?.throwIfAborted();
    // An agent that cannot start is for its own cells to report. It must not stop the other agents' cells.
    cold.add(target);
    progress(`${target.label} will start cold: ${messageOf(error)}`);
  }
}
