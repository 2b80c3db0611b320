import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { LabError, messageOf } from '../contract/errors.ts';
import type { Progress } from '../contract/events.ts';
import { type Backend, containerEnv, type OpenOptions } from './backend.ts';
import { withLock } from './cache.ts';
import { containerPipe } from './container.ts';
import type { Engine } from './engine.ts';
import { imageTag } from './image-tag.ts';
import { ensureImage, hasImage, inspectImage } from './images.ts';
import type { AgentPin } from './pin.ts';
import { coldImage, pullImage, pushImage, readyImage, requireRegistry, tagImage } from './registry.ts';
import { Sandbox } from './sandbox.ts';
import type { Settings } from './settings.ts';
import { type Reaper, runLabels, startReaper, sweep, UNLABEL } from './sweep.ts';

export interface DockerBackend extends Backend {
  readonly engine: Engine;
  /** Labels for a container that is started some other way. It is then swept like any cell's, even after SIGKILL. */
  labels(): Record<string, string>;
  /** Pushes the images of a prepared agent, or the one for cells with no agent, to the registry. */
  push(agent: AgentPin | undefined, progress: Progress, signal?: AbortSignal): Promise<void>;
}

export function dockerBackend(settings: Settings, engine: Engine): DockerBackend {
  const runId = randomUUID();
  let reaper: Reaper | undefined;
  /** Containers that are being made. A sweep that did not wait for them would miss them. */
  const starting = new Set<Promise<unknown>>();
  const labels = () => {
    reaper ??= startReaper('docker', runId, settings);
    return runLabels(runId);
  };

  /** The agent's image with its warm folder filled. Named by the cold image's id, so that a rebuild outdates it. */
  async function warmImage(agent: AgentPin) {
    const cold = await inspectImage(engine, imageTag(agent));
    const [repo, tag] = [`crosslab-${agent.id}`, `${agent.version}-warm-${cold?.Id.slice(-12)}`];
    return { repo, tag, name: `${repo}:${tag}` };
  }

  /** Takes the registry's warm image, if that was made from the same cold one. */
  async function pullWarm(agent: AgentPin, name: string, signal: AbortSignal | undefined): Promise<boolean> {
    const { registry } = settings;
    if (!registry) return false;
    const [cold, pulled] = await Promise.all(
      [imageTag(agent), coldImage(registry, agent)].map((it) => inspectImage(engine, it)),
    );
    const ready = readyImage(registry, agent);
    if (cold?.Id !== pulled?.Id || (await pullImage(engine, ready, signal))) return false;
    const layers = (await inspectImage(engine, ready))?.RootFS.Layers ?? [];
    if (layers.slice(0, -1).join() !== cold?.RootFS.Layers?.join()) return false;
    await tagImage(engine, ready, name);
    return true;
  }

  async function start(name: string, options: OpenOptions) {
    const image = await inspectImage(engine, name);
    if (!image) throw new LabError(`The engine has no image ${name}.`, 'Pull or build it, or run `crosslab setup`.');
    options.signal?.throwIfAborted();
    const piping = containerPipe(engine, image.Id, labels(), options, settings);
    starting.add(piping);
    const pipe = await piping.finally(() => starting.delete(piping));
    const sandbox = await Sandbox.start({
      pipe,
      info: { kind: 'docker', networkBlocked: !options.network },
      root: '',
      spaces: options.spaces,
      ...containerEnv(image.Config.Env ?? [], options, settings),
      signal: options.signal,
    });
    return { sandbox, container: pipe.container };
  }

  return {
    kind: 'docker',
    settings,
    engine,
    labels,
    description: `${engine.isPodman ? 'podman' : 'docker'} ${engine.version}, network blocked`,
    prepare: (pin, progress, signal) => ensureImage(engine, pin, settings, progress, signal),
    isPrepared: (pin) => hasImage(engine, pin, settings),
    systemOf: async (pin) => `${engine.version} ${(await engine.docker.getImage(imageTag(pin)).inspect()).Id}`,

    async push(agent, progress, signal) {
      const registry = requireRegistry(settings);
      progress(`Pushing ${readyImage(registry, agent)}`);
      await pushImage(engine, imageTag(agent), coldImage(registry, agent), signal);
      if (!agent) return;
      const warm = (await warmImage(agent)).name;
      await pushImage(
        engine,
        (await inspectImage(engine, warm)) ? warm : imageTag(agent),
        readyImage(registry, agent),
        signal,
      );
    },

    async discard(agent) {
      for (const name of [(await warmImage(agent)).name, imageTag(agent)])
        if (await inspectImage(engine, name)) await engine.docker.getImage(name).remove();
    },

    async open(options = {}) {
      let name = options.image ?? imageTag(options.agent);
      try {
        const warm = options.agent && !options.image && (await warmImage(options.agent)).name;
        if (warm && (await inspectImage(engine, warm))) name = warm;
        return (await start(name, options)).sandbox;
      } catch (error) {
        if (error instanceof LabError || options.signal?.aborted) throw error;
        const hint = /container-init binary/.test(messageOf(error))
          ? 'Install catatonit, which Podman needs for this.'
          : 'Run `crosslab doctor`.';
        throw new LabError(`Could not start a container of ${name}: ${messageOf(error)}`, hint);
      }
    },

    async warm(agent, signal, work) {
      const { repo, tag, name } = await warmImage(agent);
      if (await inspectImage(engine, name)) return;
      await withLock(join(settings.cacheDir, 'builds', `${repo}-${tag}`), signal, async () => {
        if ((await inspectImage(engine, name)) || (await pullWarm(agent, name, signal))) return;
        const { sandbox, container } = await start(imageTag(agent), { agent, signal });
        await work(sandbox)
          .then(() => container.commit({ repo, tag, changes: UNLABEL }))
          .finally(() => sandbox.dispose());
      });
    },

    async close() {
      try {
        await Promise.allSettled(starting);
        return (await sweep(engine, runId)).own;
      } finally {
        reaper?.dismiss();
        reaper = undefined;
      }
    },
  };
}
