import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { LabError, messageOf } from '../contract/errors.ts';
import { packageRoot } from '../util/package.ts';
import { type Engine, statusOf } from './engine.ts';
import type { Settings } from './settings.ts';

export const RUN = 'crosslab.run';
export const EXPIRES = 'crosslab.expires';
/** Longer than any cell should live. Past it, any run may remove the container. */
export const LIFETIME_MS: number = 6 * 3600_000;

/** For an image that is made from one of our containers: what others start from it is not ours to sweep. */
export const UNLABEL: string = `LABEL ${RUN}="" ${EXPIRES}=""`;

/** The labels that every container of ours carries. */
export function runLabels(runId: string): Record<string, string> {
  return { [RUN]: runId, [EXPIRES]: new Date(Date.now() + LIFETIME_MS).toISOString() };
}

/** Removes one run's containers and expired ones, and no others. Returns their short ids. */
export async function sweep({ docker }: Engine, runId?: string): Promise<{ own: string[]; expired: string[] }> {
  const containers = await docker.listContainers({ all: true, filters: { label: [RUN] } }).catch((error) => {
    throw new LabError(
      `The sweep could not list containers: ${messageOf(error)}`,
      'Run `crosslab sweep` once the engine answers again.',
    );
  });
  const own = containers.filter(({ Labels }) => Labels[RUN] === runId);
  const expired = containers.filter(
    ({ Labels }) => Labels[RUN] !== runId && Date.parse(Labels[EXPIRES] ?? '') < Date.now(),
  );
  await Promise.all([...own, ...expired].map(({ Id }) => removeContainer({ docker }, Id)));
  const ids = (list: typeof own) => list.map(({ Id }) => Id.slice(0, 12));
  return { own: ids(own), expired: ids(expired) };
}

/** Resolves once the container is gone, also where the engine had begun to remove it. */
export async function removeContainer({ docker }: Pick<Engine, 'docker'>, id: string): Promise<void> {
  for (let attempt = 0; ; attempt++) {
    try {
      return await docker.getContainer(id).remove({ force: true, v: true });
    } catch (error) {
      if (statusOf(error) === 404) return;
      if (statusOf(error) !== 409 || attempt > 600) throw error;
      await delay(25);
    }
  }
}

export interface Reaper {
  /** Tells it that the run has swept for itself. */
  dismiss(): void;
}

/** Starts the process that sweeps if this one is killed. */
export function startReaper(kind: 'docker' | 'kubernetes', runId: string, { hostEnv }: Settings): Reaper {
  const args = [join(packageRoot, 'dist/src/sandbox/reaper.js'), kind, runId];
  const child = spawn(process.execPath, args, {
    detached: true,
    windowsHide: true,
    stdio: ['pipe', 'ignore', 'ignore'],
    env: hostEnv,
  });
  // Without it, the next sweep does its work.
  child.on('error', () => {}).unref();
  child.stdin.on('error', () => {});
  return { dismiss: () => void child.stdin.end('swept') };
}
