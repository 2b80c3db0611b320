import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { LabError } from '../contract/errors.ts';

export interface Settings {
  platform: NodeJS.Platform;
  cacheDir: string;
  /** The most that prepared subjects may take of the cache. */
  cacheBytes: number;
  /** What was prepared before this time is prepared again. */
  preparedSince: number;
  baseImage: string;
  /** The Docker network of image builds and of sandboxes that prepare a subject. */
  buildNetwork: string | undefined;
  /** Where `setup` pushes images and runs pull them, such as `registry.example.com/team`. */
  registry: string | undefined;
  /** The user's environment. It serves to find programs and the engine, and to fetch; it never reaches an agent. */
  hostEnv: Record<string, string | undefined>;
}

function megabytesIn(text: string): number {
  if (/^\d+(\.\d+)?$/.test(text)) return Number(text);
  throw new LabError(`CROSSLAB_CACHE_MB is "${text}".`, 'Set it to a number of megabytes, such as 2000.');
}

export function readSettings(): Settings {
  const { env } = process;
  return {
    platform: process.platform,
    cacheDir: resolve(env.CROSSLAB_CACHE_DIR || join(env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'crosslab')),
    cacheBytes: megabytesIn(env.CROSSLAB_CACHE_MB?.trim() || '2000') * 2 ** 20,
    preparedSince: 0,
    baseImage: env.CROSSLAB_BASE_IMAGE || 'node:24-bookworm-slim',
    buildNetwork: env.CROSSLAB_BUILD_NETWORK || undefined,
    registry: env.CROSSLAB_REGISTRY?.trim().replace(/^https?:\/\/|\/+$/g, '') || undefined,
    hostEnv: env,
  };
}

/** What a package manager needs from the user's environment to get through their proxy and to their registry. */
export function fetchEnv({ hostEnv }: Settings): Record<string, string> {
  const wanted = /^((https?|no|all)_proxy|npm_config_registry|uv_(default_index|index_url))$/i;
  return Object.fromEntries(
    Object.entries(hostEnv).flatMap(([name, value]) => (value && wanted.test(name) ? [[name, value]] : [])),
  );
}
