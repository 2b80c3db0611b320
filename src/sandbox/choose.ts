import { LabError } from '../contract/errors.ts';
import type { Backend } from './backend.ts';
import { dockerBackend } from './docker.ts';
import { connectEngine } from './engine.ts';
import { localBackend } from './local.ts';
import type { Settings } from './settings.ts';
import { sweep } from './sweep.ts';

export type SandboxChoice = 'auto' | 'docker' | 'kubernetes' | 'local';

/** `auto` takes Docker when an engine answers. */
export async function chooseBackend(choice: SandboxChoice, settings: Settings, signal?: AbortSignal): Promise<Backend> {
  if (choice === 'kubernetes') return (await import('./kubernetes/backend.ts')).kubernetesBackend(settings, signal);
  if (choice === 'local') return localBackend(settings);
  try {
    return dockerBackend(settings, await connectEngine(settings));
  } catch (error) {
    if (choice === 'docker' || !(error instanceof LabError)) throw error;
    const local = await localBackend(settings);
    return { ...local, description: `${local.description} (no Docker engine answered)` };
  }
}

/** What removes a run's containers or pods, and the expired ones of any run. */
export async function sweepOf(
  kind: 'docker' | 'kubernetes',
  settings: Settings,
): Promise<(runId?: string) => Promise<{ own: string[]; expired: string[] }>> {
  if (kind === 'docker') {
    const engine = await connectEngine(settings);
    return (runId) => sweep(engine, runId);
  }
  const [{ findCluster }, { sweepPods }] = await Promise.all([
    import('./kubernetes/cluster.ts'),
    import('./kubernetes/pods.ts'),
  ]);
  const cluster = findCluster(settings);
  return (runId) => sweepPods(cluster, runId);
}
