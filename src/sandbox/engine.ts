import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type Docker from 'dockerode';
import { execa } from 'execa';
import { LabError, messageOf } from '../contract/errors.ts';
import { asRecord, parseJson } from '../util/json.ts';
import type { Settings } from './settings.ts';

const ANSWER_MS = 10_000;
const DEFAULT_HOST = process.platform === 'win32' ? 'npipe:////./pipe/docker_engine' : 'unix:///var/run/docker.sock';

export interface Engine {
  docker: Docker;
  host: string;
  version: string;
  /** As images name it, such as `amd64`. */
  arch: string;
  isPodman: boolean;
}

/** Where an engine is. `tls` is set for a Docker context that has certificates, or that skips their check. */
export interface Endpoint {
  host: string;
  tls?: { dir: string; verifies: boolean };
}

/** Connects to the engine that the `docker` command would use. */
export async function connectEngine({ hostEnv }: Pick<Settings, 'hostEnv'>): Promise<Engine> {
  const endpoint = hostEnv.DOCKER_HOST ? { host: hostEnv.DOCKER_HOST } : await currentContext(hostEnv);
  const { host } = endpoint;
  const { docker, answer } = await greet(endpoint, hostEnv).catch((error) => {
    throw new LabError(
      `No Docker engine answers at ${host}: ${messageOf(error)}`,
      'Start Docker, point DOCKER_HOST at an engine, or use --sandbox local.',
    );
  });
  if (answer.Os === 'windows')
    throw new LabError(`The engine at ${host} runs Windows containers.`, 'Switch it to Linux containers.');
  const isPodman = answer.Components?.some(({ Name }) => Name.startsWith('Podman')) ?? false;
  return { docker, host, version: answer.Version, arch: answer.Arch, isPodman };
}

async function greet(endpoint: Endpoint, env: Settings['hostEnv']) {
  const options = await optionsOf(endpoint, env);
  // Loading dockerode takes a quarter of a second, which a machine with no engine need not pay.
  if (endpoint.host.startsWith('unix:') && !existsSync(options.socketPath ?? ''))
    throw new Error('there is no such socket');
  const docker = new (await import('dockerode')).default(options);
  // Its typings lack the options that `version` takes.
  const ask = docker.version as (options: object) => Promise<Docker.DockerVersion>;
  return { docker, answer: await ask.call(docker, { abortSignal: AbortSignal.timeout(ANSWER_MS) }) };
}

async function currentContext(env: Settings['hostEnv']): Promise<Endpoint> {
  const options = { env, extendEnv: false, reject: false, timeout: ANSWER_MS };
  const { stdout } = await execa('docker', ['context', 'inspect', '--format', '{{json .}}'], options);
  const { Endpoints, TLSMaterial, Storage } = asRecord(parseJson(String(stdout ?? '')));
  const { Host, SkipTLSVerify } = asRecord(asRecord(Endpoints).docker);
  const tls = { dir: join(String(asRecord(Storage).TLSPath), 'docker'), verifies: !SkipTLSVerify };
  return { host: String(Host || DEFAULT_HOST), ...(Boolean(asRecord(TLSMaterial).docker || SkipTLSVerify) && { tls }) };
}

/** With DOCKER_HOST, dockerode adds TLS from DOCKER_CERT_PATH and DOCKER_TLS_VERIFY by itself. */
async function optionsOf({ host, tls }: Endpoint, env: Settings['hostEnv']): Promise<Docker.DockerOptions> {
  const socketPath = /^(?:unix|npipe):\/\/(.*)$/.exec(host)?.[1];
  if (socketPath) return { socketPath, host: undefined };
  const url = new URL(host.includes('://') ? host : `tcp://${host}`);
  if (url.protocol === 'ssh:') {
    const { sshAgent } = await import('./ssh-agent.ts');
    // The name only fills the Host header: every connection comes from the agent.
    return { socketPath: undefined, host: 'localhost', port: 2375, protocol: 'http', ...{ agent: sshAgent(url, env) } };
  }
  const remote = { socketPath: undefined, host: url.hostname };
  if (!tls) return { ...remote, port: url.port || 2375 };
  const [ca, cert, key] = ['ca', 'cert', 'key']
    .map((name) => join(tls.dir, `${name}.pem`))
    .map((file) => (existsSync(file) ? readFileSync(file) : undefined));
  const { Agent } = await import('node:https');
  const agent = new Agent({ ca, cert, key, rejectUnauthorized: tls.verifies });
  return { ...remote, port: url.port || 2376, protocol: 'https', ...{ agent } };
}

export function statusOf(error: unknown): number | undefined {
  return (error as { statusCode?: number }).statusCode;
}
