import type { Backend } from './backend.ts';
import type { Sandbox } from './sandbox.ts';

/** The same back end, whose sandboxes are also shown these files and folders of the host, where that can be done. */
export function withHostPaths(backend: Backend, hostPaths: string[] = []): Backend {
  // A Linux container cannot run the programs of another system.
  if (hostPaths.length === 0 || (backend.kind === 'docker' && backend.settings.platform !== 'linux')) return backend;
  return {
    ...backend,
    open: (options = {}) =>
      backend.open({ ...options, hostPaths }).catch((error) => {
        // The engine is on another machine.
        if (/bind source path/.test(error.message)) return backend.open(options);
        throw error;
      }),
  };
}

/** The first of them that this sandbox was not shown, or that its user may not read. */
export async function unreadablePath(sandbox: Sandbox, hostPaths: string[] = []): Promise<string | undefined> {
  for (const path of hostPaths) if ((await sandbox.run({ argv: ['test', '-r', path] })).code !== 0) return path;
  return undefined;
}
