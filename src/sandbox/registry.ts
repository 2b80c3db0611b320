/** Images in the registry that CROSSLAB_REGISTRY names: `setup` pushes them, and Docker and clusters pull them. */
import { createInterface } from 'node:readline';
import { LabError, messageOf } from '../contract/errors.ts';
import type { Engine } from './engine.ts';
import { imageTag } from './image-tag.ts';
import type { AgentPin } from './pin.ts';
import type { Settings } from './settings.ts';

export function requireRegistry({ registry }: Settings): string {
  if (registry) return registry;
  throw new LabError(
    'A cluster takes its images from a registry, and CROSSLAB_REGISTRY names none.',
    'Set it, as to registry.example.com/team, and run `crosslab setup --sandbox kubernetes`.',
  );
}

/** As it was built. */
export const coldImage = (registry: string, pin: AgentPin | undefined): string => `${registry}/${imageTag(pin)}`;

/** The one that cells start from: warm, where the agent gains from that. */
export const readyImage = (registry: string, pin: AgentPin | undefined): string =>
  coldImage(registry, pin) + (pin ? '-ready' : '');

/** The user's Docker login, from its file or its credential helper. */
async function loginFor(name: string) {
  const [first = ''] = name.split('/');
  const serveraddress = /[.:]|^localhost$/.test(first) && first !== 'docker.io' ? first : 'https://index.docker.io/v1/';
  const { getAuthConfig } = await import('testcontainers/build/container-runtime/auth/get-auth-config.js');
  return { ...(await getAuthConfig(serveraddress)), serveraddress };
}

/** A failed transfer ends its stream like a good one: only the messages tell them apart. */
async function finish(stream: NodeJS.ReadableStream): Promise<void> {
  for await (const line of createInterface({ input: stream })) {
    const { error } = line.trim() ? JSON.parse(line) : { error: undefined };
    if (error) throw new Error(error);
  }
}

export async function tagImage({ docker }: Engine, image: string, name: string): Promise<void> {
  const colon = name.lastIndexOf(':');
  await docker.getImage(image).tag({ repo: name.slice(0, colon), tag: name.slice(colon + 1) });
}

export async function pushImage(engine: Engine, image: string, name: string, abortSignal?: AbortSignal): Promise<void> {
  try {
    await tagImage(engine, image, name);
    await finish(await engine.docker.getImage(name).push({ authconfig: await loginFor(name), abortSignal }));
  } catch (error) {
    abortSignal?.throwIfAborted();
    throw new LabError(
      `Could not push ${name}: ${messageOf(error)}`,
      'Check CROSSLAB_REGISTRY, and `docker login` to it.',
    );
  }
}

/** Returns why it could not. */
export async function pullImage(
  { docker }: Engine,
  name: string,
  abortSignal?: AbortSignal,
): Promise<string | undefined> {
  try {
    return void (await finish(await docker.pull(name, { authconfig: await loginFor(name), abortSignal })));
  } catch (error) {
    abortSignal?.throwIfAborted();
    return messageOf(error);
  }
}
