import { existsSync } from 'node:fs';
import type Docker from 'dockerode';
import { execa } from 'execa';
import { LabError, messageOf } from '../contract/errors.ts';
import type { Settings } from './settings.ts';

const ANSWER_MS = 10_000;
const DEFAULT_HOST = process.platform === 'win32' ? 'npipe:////./pipe/docker_engine' : 'unix:///var/run/docker.sock';

export interface Engine {
  docker: Docker;
  host: string;
  version: string;
}

/** Connects to the engine that the `docker` command would use. */
export async function connectEngine({ hostEnv }: Pick<Settings, 'hostEnv'>): Promise<Engine> {
  const host = hostEnv.DOCKER_HOST || (await contextHost(hostEnv)) || DEFAULT_HOST;
  try {
    const options = addressOf(host);
    // Loading dockerode takes a quarter of a second, which a machine with no engine need not pay.
    if (host.startsWith('unix:') && !existsSync(options.socketPath ?? '')) throw new Error('there is no such socket');
    const docker = new (await import('dockerode')).default(options);
    // Its typings lack the options that `version` takes.
    const ask = docker.version as (options: object) => Promise<Docker.DockerVersion>;
    const { Version } = await ask.call(docker, { abortSignal: AbortSignal.timeout(ANSWER_MS) });
    return { docker, host, version: Version };
  } catch (error) {
    throw new LabError(
      `No Docker engine answers at ${host}: ${messageOf(error)}`,
      'Start Docker, point DOCKER_HOST at an engine, or use --sandbox local.',
    );
  }
}

async function contextHost(env: Settings['hostEnv']): Promise<string | undefined> {
  const args = ['context', 'inspect', '--format', '{{.Endpoints.docker.Host}}'];
  const result = await execa('docker', args, { env, extendEnv: false, reject: false, timeout: ANSWER_MS });
  return result.failed ? undefined : result.stdout.trim();
}

/** dockerode adds TLS from DOCKER_CERT_PATH and DOCKER_TLS_VERIFY by itself. */
function addressOf(host: string): Docker.DockerOptions {
  const socketPath = /^(?:unix|npipe):\/\/(.*)$/.exec(host)?.[1];
  if (socketPath) return { socketPath, host: undefined };
  const { protocol, hostname, port, username } = new URL(host.includes('://') ? host : `tcp://${host}`);
  const remote = { socketPath: undefined, host: hostname };
  return protocol === 'ssh:'
    ? { ...remote, port: port || 22, protocol: 'ssh', username }
    : { ...remote, port: port || 2375 };
}

export function statusOf(error: unknown): number | undefined {
  return (error as { statusCode?: number }).statusCode;
}
