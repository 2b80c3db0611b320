import { randomUUID } from 'node:crypto';
import { LabError } from '../../contract/errors.ts';
import type { Progress } from '../../contract/events.ts';
import { cellClockOf } from '../../util/cell-clock.ts';
import { type Backend, containerEnv, type OpenOptions } from '../backend.ts';
import { againIfLost, SandboxLost } from '../lost.ts';
import type { AgentPin } from '../pin.ts';
import { readyImage, requireRegistry } from '../registry.ts';
import { Sandbox, type SandboxPlan } from '../sandbox.ts';
import type { Settings } from '../settings.ts';
import { type Reaper, startReaper } from '../sweep.ts';
import { findCluster } from './cluster.ts';
import { Holders } from './holders.ts';
import { findLeak } from './network.ts';
import { type PodEvents, podPipe } from './pod-pipe.ts';
import { labelsOf } from './pod-spec.ts';
import { Pods } from './pods.ts';

const OPT_IN = 'CROSSLAB_ALLOW_OPEN_NETWORK';

/** Each sandbox is a pod. Rejects if the cluster does not block their network, unless the user has opted in. */
export async function kubernetesBackend(settings: Settings, signal?: AbortSignal): Promise<Backend> {
  const cluster = findCluster(settings);
  const registry = requireRegistry(settings);
  const runId = randomUUID();
  const pods = new Pods(cluster, settings, runId);
  const holders = new Holders();
  const imageOf = (pin: AgentPin | undefined) => readyImage(registry, pin);
  const environments = new Map<string, Promise<string[]>>();
  let reaper: Reaper | undefined;
  let hasToldOfWaiting = false;

  function onWaiting(why: string): void {
    if (!hasToldOfWaiting)
      process.stderr.write(`Pods wait for room, and are not timed out for it. The scheduler says: ${why}\n`);
    hasToldOfWaiting = true;
  }

  async function start(pod: Parameters<typeof podPipe>[2], events: PodEvents, plan: Partial<SandboxPlan> = {}) {
    reaper ??= startReaper('kubernetes', runId, settings);
    const lost = new AbortController();
    const onTaken = events.onTaken ?? ((why) => lost.abort(new SandboxLost(why)));
    const pipe = await podPipe(cluster, pods, pod, { ...events, onWaiting, onTaken });
    return Sandbox.start({
      pipe,
      info: { kind: 'kubernetes', networkBlocked: false },
      root: '',
      signal: AbortSignal.any([lost.signal, ...(events.signal ? [events.signal] : [])]),
      ...plan,
    });
  }

  /** Only a pod can tell an image's variables. Starting one also shows that the cluster can pull it. */
  function environmentOf(image: string, progress?: Progress): Promise<string[]> {
    const read = async () => {
      progress?.(`Pulling ${image} in the cluster`);
      const sandbox = await start({ image, network: false, isSmall: true }, { signal });
      const variables = await sandbox.read('/proc/1/environ').finally(() => sandbox.dispose());
      return String(variables).split('\0');
    };
    const known = environments.get(image) ?? againIfLost(read);
    environments.set(image, known);
    return known;
  }

  async function close(): Promise<string[]> {
    try {
      return await pods.close();
    } finally {
      reaper?.dismiss();
      reaper = undefined;
    }
  }

  const probe = (network: boolean) => start({ image: imageOf(undefined), network, isSmall: true }, { signal });
  const leak = await againIfLost(() => findLeak(cluster, labelsOf({ runId, network: false }), probe)).catch(
    async (error) => {
      await close().catch(() => {}); // The first cause is the one to tell.
      throw error;
    },
  );
  if (leak && settings.hostEnv[OPT_IN] !== '1') {
    await close();
    throw new LabError(
      `Pods on this cluster could reach the network, because ${leak}.`,
      `Use a namespace and a network plugin that hold them in. To run with the network open, set ${OPT_IN}=1; every report then says so.`,
    );
  }

  return {
    kind: 'kubernetes',
    settings,
    description: `kubernetes (${cluster.namespace} at ${cluster.server}), network ${leak ? `NOT blocked: ${leak}` : 'blocked'}`,
    close,
    prepare: async (pin, progress) => void (await environmentOf(imageOf(pin), progress)),
    isPrepared: (pin) =>
      environmentOf(imageOf(pin)).then(
        () => true,
        () => false,
      ),
    systemOf: async (pin) => `${pods.imageIds.get(imageOf(pin)) ?? runId} ${leak}`,
    // The images in the registry are warm already.
    warm: async () => {},

    async open(options: OpenOptions = {}) {
      const { agent, network = false, spaces, signal } = options;
      const clock = cellClockOf(signal);
      const image = imageOf(agent);
      const resume = clock?.pause();
      holders.change(signal, 0, 1);
      try {
        const plan = {
          ...containerEnv(await environmentOf(image), options, settings),
          info: { kind: 'kubernetes' as const, networkBlocked: !network && !leak },
          hasOwnNetwork: !network,
          spaces,
        };
        const sandbox = await start({ image, network }, { signal, onTaken: clock?.startAgain }, plan);
        holders.change(signal, 1, 0);
        void sandbox.ended.then(() => holders.change(signal, -1, 0));
        return sandbox;
      } finally {
        holders.change(signal, 0, -1);
        resume?.();
      }
    },
  };
}
