import { PassThrough, type Readable } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import type { ContainerRuntimeClient, ExecResult } from 'testcontainers';
import { LabError, messageOf } from '../contract/errors.ts';
import type { Progress } from '../contract/events.ts';
import { tail } from '../util/tail.ts';
import { abortable } from '../util/waiting.ts';
import type { DockerBackend } from './docker.ts';
import { inspectImage } from './images.ts';
import { removeContainer } from './sweep.ts';

const LOOPBACK = '127.0.0.1';
const LOG_BYTES = 2 ** 20;
const POLL_MS = 250;
const ANSWER_MS = 10_000;

export interface ApplicationPlan {
  image: string;
  command: string[];
  env: Record<string, string>;
  /** Where it serves HTTP in a network of its own. */
  port: number;
  /** The variables that make it listen at this address instead, when it shares the engine's network. */
  listenAt(host: string, port: number): Record<string, string>;
  /** It is ready once a GET of this path succeeds. */
  readyPath: string;
  /** Ends the wait for readiness. */
  signal: AbortSignal;
  /** Is handed the container's removal before there is a container. */
  defer(cleanup: () => Promise<void>): void;
}

/** A web application in a container of this run. */
export interface Application {
  url: string;
  containerId: string;
  exec(argv: string[]): Promise<ExecResult>;
  /** The last megabyte of its output. */
  log(): string;
}

/** Pulls the image unless the engine has it. */
export async function pullImage(backend: DockerBackend, image: string, progress: Progress, signal: AbortSignal) {
  const failed = (cause: string) =>
    new LabError(`Could not get the image ${image}: ${cause}`, 'Check its name, and try `docker pull` with it.');
  const refuse = (error: unknown) => Promise.reject(failed(messageOf(error)));
  if (await inspectImage(backend.engine, image).catch(refuse)) return;
  progress(`Pulling ${image}`);
  const [{ ImageName }, client] = await Promise.all([import('testcontainers'), clientOf(backend)]);
  await abortable(signal, client.image.pull(ImageName.fromString(image)).catch(refuse));
  // testcontainers takes the end of the stream for success, whatever the stream said.
  if (!(await inspectImage(backend.engine, image))) throw failed('the pull broke off');
}

export async function startApplication(backend: DockerBackend, plan: ApplicationPlan): Promise<Application> {
  const { GenericContainer, RandomPortGenerator, Wait } = await import('testcontainers');
  const { host } = (await clientOf(backend)).info.containerRuntime;
  const { engine, settings } = backend;
  const sharedPort = settings.buildNetwork === 'host' ? await new RandomPortGenerator().generatePort() : undefined;
  if (sharedPort && !engine.host.startsWith('unix:')) {
    throw new LabError(
      `The host network of the engine at ${engine.host} cannot be reached from here.`,
      'Unset CROSSLAB_BUILD_NETWORK, so that the port is published instead.',
    );
  }

  const isLocal = host === 'localhost' || host === LOOPBACK;
  let containerId: string | undefined;
  let log = () => '';
  class Container extends GenericContainer {
    protected override async beforeContainerCreated() {
      plan.signal.throwIfAborted();
      // By default the port would be open on every interface of the user's machine.
      const binding = { [`${plan.port}/tcp`]: [{ HostIp: LOOPBACK, HostPort: '0' }] };
      if (isLocal && !sharedPort) this.hostConfig.PortBindings = binding;
    }
    protected override async containerCreated(id: string) {
      containerId = id;
    }
  }
  const container = new Container(plan.image)
    .withCommand(plan.command)
    .withEnvironment({ ...plan.env, ...(sharedPort && plan.listenAt(LOOPBACK, sharedPort)) })
    .withLabels(backend.labels())
    // Our own sweep covers it, so no Ryuk image is needed.
    .withAutoCleanup(false)
    .withLogConsumer((stream: Readable) => {
      log = tail(asBytes(stream), LOG_BYTES);
    })
    // Its HTTP wait can be neither cancelled nor ended by the container's death.
    .withWaitStrategy(Wait.forAll([]));
  const starting = (sharedPort ? container.withNetworkMode('host') : container.withExposedPorts(plan.port)).start();
  plan.defer(async () => {
    await Promise.allSettled([starting]);
    if (containerId) await removeContainer(engine, containerId);
  });
  const started = await starting.catch((error) => {
    throw new LabError(
      `Could not start a container of ${plan.image}: ${messageOf(error)} ${lastLines(log())}`.trim(),
      'Check that the image runs, and that the engine can publish ports.',
    );
  });

  const url = `http://${isLocal || sharedPort ? LOOPBACK : host}:${sharedPort ?? started.getMappedPort(plan.port)}`;
  while (!(await answers(url + plan.readyPath, plan.signal))) {
    const { State } = await engine.docker.getContainer(started.getId()).inspect();
    await delay(POLL_MS, null, { signal: plan.signal });
    if (State.Running) continue;
    throw new LabError(
      `${plan.image} exited with ${State.ExitCode} before it was ready. ${lastLines(log())}`.trim(),
      'Check that it is the right image.',
    );
  }
  return { url, containerId: started.getId(), exec: (argv) => started.exec(argv), log: () => log() };
}

/** testcontainers finds an engine by rules of its own. A container on any other than ours would never be swept. */
async function clientOf({ engine }: DockerBackend): Promise<ContainerRuntimeClient> {
  const { getContainerRuntimeClient } = await import('testcontainers');
  const hint = 'Set DOCKER_HOST to a unix:// or tcp:// address, and check ~/.testcontainers.properties.';
  const client = await getContainerRuntimeClient().catch((error) => {
    throw new LabError(`testcontainers could not use the engine at ${engine.host}: ${messageOf(error)}`, hint);
  });
  const [ours, theirs] = await Promise.all([engine.docker.info(), client.container.dockerode.info()]);
  if (ours.Name === theirs.Name && ours.DockerRootDir === theirs.DockerRootDir) return client;
  throw new LabError(`testcontainers chose another engine than the one at ${engine.host}.`, hint);
}

async function answers(url: string, signal: AbortSignal): Promise<boolean> {
  try {
    const response = await fetch(url, {
      redirect: 'manual',
      signal: AbortSignal.any([signal, AbortSignal.timeout(ANSWER_MS)]),
    });
    await response.body?.cancel();
    return response.ok;
  } catch {
    signal.throwIfAborted();
    return false;
  }
}

/** testcontainers has already decoded the stream. */
function asBytes(stream: Readable): Readable {
  return stream.pipe(new PassThrough());
}

function lastLines(log: string): string {
  return log.trim().split('\n').slice(-8).join('\n').slice(-2000);
}
