import { realAgent, type Target } from '../agents/target.ts';
import { LabError, messageOf } from '../contract/errors.ts';
import type { Progress } from '../contract/events.ts';
import type { Backend } from '../sandbox/backend.ts';
import type { AgentPin } from '../sandbox/pin.ts';
import { AgentLab } from './agent-lab.ts';
import { describeEnd } from './conversation/transcript.ts';

const WARM_UP_MS = 120_000;
/** Each run tries once for each agent, however many cells it has. */
const attempts = new WeakMap<Backend, Map<string, Promise<void>>>();
const installs = new WeakMap<Backend, Map<string, Promise<LabError | undefined>>>();

/**
 * Makes a target ready for `AgentLab.open`: installs its agent, and lets it take one turn with no subject and no network,
 * so that cells find its code unpacked and compiled. If the back end cannot run the agent, or a release other than
 * the pinned one cannot be installed, it is `AgentLab.open` that throws, so that the other targets' cells still run.
 */
export async function prepareTarget(
  backend: Backend,
  target: Target | undefined,
  progress: Progress,
  signal?: AbortSignal,
): Promise<void> {
  const pin = target?.agent?.pin;
  if (pin) pin.fault ??= await backend.refuses?.(pin);
  if (pin?.isOther) pin.fault ??= await tryInstall(backend, pin, progress, signal);
  else if (!pin?.fault) await backend.prepare(pin, progress, signal);
  if (!target?.agent?.driver.start || pin?.fault) return;
  const known = attempts.get(backend) ?? new Map<string, Promise<void>>();
  const attempt = known.get(target.label) ?? warm(backend, target, progress, signal);
  attempts.set(backend, known.set(target.label, attempt));
  await attempt;
  signal?.throwIfAborted();
}

function tryInstall(backend: Backend, pin: AgentPin, progress: Progress, signal?: AbortSignal) {
  const known = installs.get(backend) ?? new Map<string, Promise<LabError | undefined>>();
  const attempt =
    known.get(pin.dir) ??
    backend.prepare(pin, progress, signal).then(
      () => undefined,
      (error) => (error instanceof LabError && !signal?.aborted ? error : Promise.reject(error)),
    );
  installs.set(backend, known.set(pin.dir, attempt));
  return attempt;
}

async function warm(backend: Backend, target: Target, progress: Progress, signal?: AbortSignal): Promise<void> {
  const { pin } = realAgent(target);
  try {
    await backend.warm(pin, signal, async (sandbox) => {
      progress(`Warming ${pin.package}@${pin.version}`);
      const lab = await AgentLab.inside(sandbox, { target });
      const turn = await lab.ask('Hello.', { signal: AbortSignal.timeout(WARM_UP_MS) });
      // Node writes its compile cache only at an orderly exit.
      if (!turn.request || turn.exit?.code !== 0)
        throw new Error(`it ${describeEnd(turn)} before its first turn ended`);
    });
  } catch (error) {
    // An agent that cannot start is for its own cells to report. It must not stop the other agents' cells.
    if (!signal?.aborted) progress(`${target.label} will start cold: ${messageOf(error)}`);
  }
}
