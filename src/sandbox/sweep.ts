import { setTimeout as delay } from 'node:timers/promises';
import { LabError, messageOf } from '../contract/errors.ts';
import { type Engine, statusOf } from './engine.ts';

const RUN = 'crosslab.run';
const EXPIRES = 'crosslab.expires';
/** Longer than any cell should live. Past it, any run may remove the container. */
const LIFETIME_MS = 6 * 3600_000;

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
