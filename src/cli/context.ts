import { setMaxListeners } from 'node:events';
import { LabError } from '../contract/errors.ts';
import type { Backend, PlanContext } from '../sandbox/backend.ts';
import type { SandboxChoice } from '../sandbox/choose.ts';
import { readSettings } from '../sandbox/settings.ts';
import { atEnd } from './at-end.ts';

/** What a command needs from the process that it runs in. Its signal fires on Ctrl-C, SIGTERM and a closed stdout. */
export interface Context extends PlanContext {
  abort(reason: LabError): void;
  /** Undefined if the command used none. */
  chosenBackend(): Promise<Backend | undefined>;
}

export function createContext(choice: SandboxChoice = 'auto'): Context {
  const settings = readSettings();
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  const abort = (reason: LabError) => controller.abort(reason);
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(name, () => {
      // Sandboxes end by themselves when this process does, so a second signal need not wait.
      if (controller.signal.aborted) process.exit(2);
      abort(new LabError(`Interrupted by ${name}.`));
    });
  }
  process.stdout.on('error', () => abort(new LabError('Interrupted: stdout was closed.')));

  let backend: Promise<Backend> | undefined;
  // Its watch of the pods would keep the process alive.
  if (choice === 'kubernetes') atEnd.push(async () => (await backend)?.close());
  return {
    settings,
    signal: controller.signal,
    abort,
    backend() {
      backend ??= import('../sandbox/choose.ts').then(({ chooseBackend }) =>
        chooseBackend(choice, settings, controller.signal),
      );
      return backend;
    },
    chosenBackend: async () => backend,
  };
}
