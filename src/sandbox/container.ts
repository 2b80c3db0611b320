import { type Duplex, PassThrough } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { finished } from 'node:stream/promises';
import { setTimeout as delay } from 'node:timers/promises';
import type { Container } from 'dockerode';
import { messageOf } from '../contract/errors.ts';
import { tail } from '../util/tail.ts';
import { type OpenOptions, workerSource } from './backend.ts';
import type { Pipe } from './connection.ts';
import type { Engine } from './engine.ts';
import type { Settings } from './settings.ts';
import { removeContainer } from './sweep.ts';

const MEMORY_BYTES = 4 * 2 ** 30;
const PID_LIMIT = 2048;
/** How long the engine may take to say why a container ended. */
const EXIT_NEWS_MS = 5000;

/** A folder in memory that belongs to the container's user. Podman refuses `uid`, and has `U` for that. */
const scratchOn = ({ isPodman }: Engine) => `rw,exec,mode=755,${isPodman ? 'U' : 'uid=1000,gid=1000'}`;

/** Starts a container whose main command is the worker. */
export async function containerPipe(
  engine: Engine,
  image: string,
  labels: Record<string, string>,
  { network, hostPaths = [] }: OpenOptions,
  settings: Settings,
): Promise<Pipe & { container: Container }> {
  const container = await engine.docker.createContainer({
    Image: image,
    Entrypoint: ['node'],
    Cmd: ['-e', workerSource()],
    // The worker speaks no TLS, and Node reads these certificates at every start.
    Env: ['NODE_EXTRA_CA_CERTS=', ...(network ? [] : ['CROSSLAB_REFUSE_LOOKUPS=1'])],
    User: '1000:1000',
    WorkingDir: '/',
    Labels: labels,
    OpenStdin: true,
    StdinOnce: true,
    AttachStdin: true,
    Healthcheck: { Test: ['NONE'] },
    HostConfig: {
      AutoRemove: true,
      Init: true,
      ...(network
        ? { NetworkMode: settings.buildNetwork }
        : {
            NetworkMode: 'none',
            Dns: ['127.0.0.1'],
            DnsSearch: ['.'],
            Sysctls: { 'net.ipv4.ip_unprivileged_port_start': '0' },
          }),
      CapDrop: ['ALL'],
      SecurityOpt: ['no-new-privileges'],
      Memory: MEMORY_BYTES,
      PidsLimit: PID_LIMIT,
      Tmpfs: { '/lab': scratchOn(engine), '/workspace': scratchOn(engine) },
      Mounts: hostPaths.map((path) => ({ Type: 'bind', Source: path, Target: path, ReadOnly: true })),
      // The pipe carries the model's traffic, which has no place in the engine's logs.
      LogConfig: { Type: 'none', Config: {} },
    },
  });
  // If the engine is gone, the sweep reports it.
  const remove = () => removeContainer(engine, container.id).catch(() => {});
  try {
    if (engine.isPodman && !network) await sendLookupsToWorker(container);
    // Podman takes the bytes of its usual keys for a wish to detach, wherever they come in the stream.
    const keys = engine.isPodman && { detachKeys: '' };
    const attach = { stream: true, hijack: true, stdin: true, stdout: true, stderr: true, ...keys };
    const stream = (await container.attach(attach)) as unknown as Duplex;
    const [output, errors] = [new PassThrough(), new PassThrough()];
    const stderr = tail(errors, 2000);
    engine.docker.modem.demuxStream(stream, output, errors);
    await container.start();
    const removed = container.wait({ condition: 'removed' }).then(
      ({ StatusCode: code }) =>
        `its container ${code === 137 ? 'was killed or ran out of memory' : `exited with ${code}`}.`,
      (error) => `the engine lost its container (${messageOf(error)}).`,
    );
    // dockerode never settles a wait whose connection breaks, so the end of the stream is watched as well.
    const cutOff = finished(stream, { writable: false })
      .catch(() => {})
      .then(() => delay(EXIT_NEWS_MS, 'the engine lost its container (the connection broke).', { ref: false }));
    const ended = Promise.race([removed, cutOff]).then((why) => `${why} ${stderr()}`.trim());
    return { container, input: stream, output, ended, end: () => remove().finally(() => stream.destroy()) };
  } catch (error) {
    await remove();
    throw error;
  }
}

/** With no network, Podman passes over `Dns`, and leaves the image's own settings in place. */
async function sendLookupsToWorker(container: Container): Promise<void> {
  const archive = (await import('tar-stream')).pack();
  archive.entry({ name: 'resolv.conf', mode: 0o644 }, 'nameserver 127.0.0.1\n');
  archive.finalize();
  await container.putArchive(await buffer(archive), { path: '/etc' });
}
