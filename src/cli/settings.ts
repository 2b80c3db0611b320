import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Settings } from '../sandbox/backend.ts';

export function readSettings(): Settings {
  const { env } = process;
  return {
    cacheDir: resolve(env.CROSSLAB_CACHE_DIR || join(env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'crosslab')),
    baseImage: env.CROSSLAB_BASE_IMAGE || 'node:24-bookworm-slim',
    buildNetwork: env.CROSSLAB_BUILD_NETWORK || undefined,
    hostEnv: env,
  };
}
