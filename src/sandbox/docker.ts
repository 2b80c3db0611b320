import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { execa } from 'execa';
import { LabError, messageOf } from '../contract/errors.ts';
import { packageRoot } from '../util/package.ts';
import { type Backend, type OpenOptions, TRUST_VARIABLES } from './backend.ts';
import { withLock } from './cache.ts';
import { containerPipe } from './container.ts';
import type { Engine } from './engine.ts';
import { ensureImage, hasImage, imageTag, inspectImage } from './images.ts';
import type { AgentPin } from './pin.ts';
import { Sandbox } from './sandbox.ts';
import { fetchEnv, type Settings } from './settings.ts';
import { runLabels, sweep, UNLABEL } from './sweep.ts';

/** Any user may write here, and unlike the sandbox's own folders it is part of a commit. */
const WARM_DIR = '/var/tmp';

export interface DockerBackend extends Backend {
  readonly engine: Engine;
  /** Labels for a container that is started some other way. It is then swept like any cell's, even after SIGKILL. */
  labels(): Record<string, string>;
}

export function dockerBackend(settings: Settings, engine: Engine): DockerBackend {
  const runId = randomUUID();
  let reaper: ReturnType<typeof startReaper> | undefined;
  /** Containers that are being made. A sweep that did not wait for them would miss them. */
  const starting = new Set<Promise<unknown>>();
  const labels = () => {
    reaper ??= startReaper(runId, engine);
    return runLabels(runId);
  };

  /** The agent's image with its warm folder filled. Named by the cold image's id, so that a rebuild outdates it. */
  async function warmImage(agent: AgentPin) {
    const cold = await inspectImage(engine, imageTag(agent));
    const [repo, tag] = [`crosslab-${agent.id}`, `${agent.version}-warm-${cold?.Id.slice(-12)}`];
    return { repo, tag, name: `${repo}:${tag}` };
  }

  async function start(name: string, options: OpenOptions) {
    const image = await inspectImage(engine, name);
    if (!image) throw new LabError(`The engine has no image ${name}.`, 'Pull or build it, or run `crosslab setup`.');
    const imageEnv = new Map(image.Config.Env?.map((line) => line.split(/=(.*)/s, 2) as [string, string]));
    // The image's own environment is not the user's, so these may pass.
    const trust = [...imageEnv].filter(([variable]) => TRUST_VARIABLES.includes(variable));
    options.signal?.throwIfAborted();
    const piping = containerPipe(engine, image.Id, labels(), options, settings);
    starting.add(piping);
    const pipe = await piping.finally(() => starting.delete(piping));
    const sandbox = await Sandbox.start({
      pipe,
      info: { kind: 'docker', networkBlocked: !options.network },
      root: '',
      spaces: options.spaces,
      agentDir: options.agent && '/opt/agent',
      warmDir: options.agent && !options.image ? WARM_DIR : undefined,
      path: imageEnv.get('PATH')?.split(':') ?? [],
      env: options.network ? { ...fetchEnv(settings), ...Object.fromEntries(trust) } : {},
      signal: options.signal,
    });
    return { sandbox, container: pipe.container };
  }

  return {
    kind: 'docker',
    settings,
    engine,
    labels,
    description: `docker ${engine.version}, network blocked`,
    prepare: (pin, progress, signal) => ensureImage(engine, pin, settings, progress, signal),
    isPrepared: (pin) => hasImage(engine, pin, settings),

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
        throw new LabError(`Could not start a container of ${name}: ${messageOf(error)}`, 'Run `crosslab doctor`.');
      }
    },

    async warm(agent, signal, work) {
      const { repo, tag, name } = await warmImage(agent);
      if (await inspectImage(engine, name)) return;
      await withLock(join(settings.cacheDir, 'builds', `${repo}-${tag}`), signal, async () => {
        if (await inspectImage(engine, name)) return;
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
        reaper?.stdin.end('swept');
        reaper = undefined;
      }
    },
  };
}

function startReaper(runId: string, { host }: Engine) {
  const args = [join(packageRoot, 'dist/src/sandbox/reaper.js'), runId, host];
  const reaper = execa(process.execPath, args, { detached: true, reject: false, stdout: 'ignore', stderr: 'ignore' });
  reaper.unref();
  return reaper;
}
