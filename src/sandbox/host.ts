import { hostWorker, temporaryRoot } from './process-pipe.ts';
import { Sandbox } from './sandbox.ts';
import type { Settings } from './settings.ts';

/** No isolation: commands run in the user's folder and environment. They still end when crosslab does. */
export async function openHost({ hostEnv }: Settings, cwd: string, signal?: AbortSignal): Promise<Sandbox> {
  const env = Object.fromEntries(Object.entries(hostEnv).flatMap(([name, value]) => (value ? [[name, value]] : [])));
  return Sandbox.start({
    root: await temporaryRoot(),
    ownsRoot: true,
    pipe: hostWorker(env.PATH),
    info: { kind: 'host', networkBlocked: false },
    host: { env, cwd },
    signal,
  });
}
