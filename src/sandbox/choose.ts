import { LabError } from '../contract/errors.ts';
import type { Backend } from './backend.ts';
import { dockerBackend } from './docker.ts';
import { connectEngine } from './engine.ts';
import { localBackend } from './local.ts';
import type { Settings } from './settings.ts';

export type SandboxChoice = 'auto' | 'docker' | 'local';

/** `auto` takes Docker when an engine answers. */
export async function chooseBackend(choice: SandboxChoice, settings: Settings): Promise<Backend> {
  if (choice === 'local') return localBackend(settings);
  try {
    return dockerBackend(settings, await connectEngine(settings));
  } catch (error) {
    if (choice === 'docker' || !(error instanceof LabError)) throw error;
    const local = await localBackend(settings);
    return { ...local, description: `${local.description} (no Docker engine answered)` };
  }
}
