import { copyFile, mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { LabError, messageOf } from '../contract/errors.ts';
import type { Progress } from '../contract/events.ts';
import { withLock } from './cache.ts';
import { type Engine, statusOf } from './engine.ts';
import { DOCKERFILE, imageTag } from './image-tag.ts';
import { type AgentPin, LINKER, layOutPin } from './pin.ts';
import { coldImage, pullImage, tagImage } from './registry.ts';
import { fetchEnv, type Settings } from './settings.ts';

export async function inspectImage({ docker }: Engine, name: string) {
  return docker
    .getImage(name)
    .inspect()
    .catch((error) => (statusOf(error) === 404 ? undefined : Promise.reject(error)));
}

export async function hasImage(engine: Engine, pin: AgentPin | undefined, { baseImage }: Settings): Promise<boolean> {
  return (await inspectImage(engine, imageTag(pin)))?.Config.Labels?.['crosslab.base'] === baseImage;
}

export async function ensureImage(
  engine: Engine,
  pin: AgentPin | undefined,
  settings: Settings,
  progress: Progress,
  signal?: AbortSignal,
): Promise<void> {
  if (await hasImage(engine, pin, settings)) return;
  if (await takeFromRegistry(engine, pin, settings, progress, signal)) return;
  // Built first and alone, so that agents' builds share its layers instead of each making their own.
  if (pin) await ensureImage(engine, undefined, settings, progress, signal);
  const context = join(settings.cacheDir, 'builds', imageTag(pin).replace(':', '-'));
  await withLock(context, signal, async () => {
    if (await hasImage(engine, pin, settings)) return;
    const files = new Map([
      ['Dockerfile', DOCKERFILE],
      ['link-bins.mjs', LINKER],
    ]);
    await rm(context, { recursive: true, force: true });
    await mkdir(join(context, pin?.id ?? ''), { recursive: true });
    for (const [name, source] of files) await copyFile(source, join(context, name));
    if (pin) await layOutPin(pin, join(context, pin.id));
    try {
      await build(
        engine,
        { context, src: [...files.keys(), ...(pin ? [pin.id] : [])] },
        pin,
        settings,
        progress,
        signal,
      );
    } catch (error) {
      signal?.throwIfAborted();
      throw new LabError(
        `Could not build the image ${imageTag(pin)}: ${messageOf(error)}`,
        'A build needs the network, once. Check it, CROSSLAB_BASE_IMAGE and CROSSLAB_BUILD_NETWORK, then run `crosslab setup`.',
      );
    } finally {
      await rm(context, { recursive: true, force: true });
    }
  });
}

/** One that was built on another base or for another processor does not count. */
async function takeFromRegistry(
  engine: Engine,
  pin: AgentPin | undefined,
  settings: Settings,
  progress: Progress,
  signal?: AbortSignal,
): Promise<boolean> {
  if (!settings.registry || pin?.isTemporary) return false;
  const name = coldImage(settings.registry, pin);
  const failure = await pullImage(engine, name, signal);
  const image = failure ? undefined : await inspectImage(engine, name);
  const fits = image?.Config.Labels?.['crosslab.base'] === settings.baseImage && image.Architecture === engine.arch;
  if (fits) await tagImage(engine, name, imageTag(pin));
  progress(fits ? `Pulled ${name}` : `Could not use ${name}: ${failure ?? 'it has another base image or processor'}`);
  return fits;
}

async function build(
  { docker }: Engine,
  context: { context: string; src: string[] },
  pin: AgentPin | undefined,
  settings: Settings,
  progress: Progress,
  signal?: AbortSignal,
): Promise<void> {
  const tag = imageTag(pin);
  progress(`Building ${tag}`);
  const stream = await docker.buildImage(context, {
    t: tag,
    target: pin ? 'agent' : 'tools',
    buildargs: { ...fetchEnv(settings), BASE_IMAGE: settings.baseImage, FRAMEWORK: pin?.id ?? '' },
    forcerm: true,
    networkmode: settings.buildNetwork,
    abortSignal: signal,
  });
  let output = '';
  let built = false;
  // A failed build ends its stream like a good one: only the messages tell them apart.
  for await (const line of createInterface({ input: stream })) {
    const message = line.trim() ? JSON.parse(line) : {};
    if (message.error) throw new Error(`${message.error}\n${output.trim().split('\n').slice(-6).join('\n')}`);
    built ||= Boolean(message.stream?.startsWith('Successfully built'));
    output = (output + (message.stream ?? '')).slice(-2000);
  }
  if (!built) throw new Error('the engine hung up before the build ended');
}
