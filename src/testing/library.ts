import { LabError } from '../contract/errors.ts';
import { readSettings } from '../sandbox/settings.ts';
import { defaultIds, expandAll } from '../util/framework-folders.ts';
import { splitList } from '../util/lists.ts';
import type { Lab } from './lab.ts';

export interface OpenLabOptions {
  /** A real framework's id, such as `codex` or `codex@latest`. */
  framework: string;
  /** Default: `CROSSLAB_SANDBOX`, or else `auto`, which takes Docker when an engine answers. */
  sandbox?: 'auto' | 'docker' | 'kubernetes' | 'local' | undefined;
  /** Where subjects are installed. Default: `CROSSLAB_SCOPE`, or else `user`. */
  scope?: 'user' | 'project' | undefined;
  /** Variables for the agent and for commands. */
  env?: Record<string, string> | undefined;
  /** Ends the lab when it fires. */
  signal?: AbortSignal | undefined;
  /** Is told when an agent must first be installed or a subject built, which can take a minute. */
  onProgress?: ((message: string) => void) | undefined;
}

/** The frameworks to test: those in `CROSSLAB_FRAMEWORK`, which `crosslab test` sets, or else the default agents. */
export function frameworks(): string[] {
  const chosen = splitList(process.env.CROSSLAB_FRAMEWORK ?? '');
  return chosen.length > 0 ? expandAll(chosen) : defaultIds();
}

/** Opens one real agent in a fresh sandbox. Dispose of it when done; it also ends with this process. */
export async function openLab(options: OpenLabOptions): Promise<Lab> {
  if (typeof options?.framework !== 'string') {
    throw new LabError('openLab() needs a framework.', "Call it as openLab({ framework: 'codex' }).");
  }
  const { env } = process;
  const { signal, onProgress: progress = () => {} } = options;
  const sandbox = choice('sandbox', options.sandbox ?? env.CROSSLAB_SANDBOX, ['auto', 'docker', 'kubernetes', 'local']);
  const scope = choice('scope', options.scope ?? env.CROSSLAB_SCOPE, ['user', 'project']);
  // Loaded late, so that they stay ES modules where a TypeScript loader has turned this file into CommonJS.
  const [{ realAgent, resolveTarget }, { AgentLab }, { prepareTarget }, { chooseBackend }, { Subjects }, { Lab }] =
    await Promise.all([
      import('../agents/target.ts'),
      import('../lab/agent-lab.ts'),
      import('../lab/warm.ts'),
      import('../sandbox/choose.ts'),
      import('./subjects.ts'),
      import('./lab.ts'),
    ]);
  const settings = readSettings();
  const target = await resolveTarget(options.framework, settings, signal);
  realAgent(target);
  const backend = await chooseBackend(sandbox, settings, signal);
  const lab = await prepareTarget(backend, target, progress, signal)
    .then(() => AgentLab.open({ backend, target, scope, signal }))
    .catch(async (error) => {
      await backend.close().catch(() => {}); // The first cause is the one to tell.
      throw error;
    });
  return new Lab(lab, {
    // Read afresh each time: a test may change the folder between two installs.
    subjectAt: (path, plugin) => new Subjects(backend).get(path, { plugin, progress, ...(signal && { signal }) }),
    redProof: env.CROSSLAB_RED_PROOF === '1',
    env: { ...options.env, ...JSON.parse(env.CROSSLAB_TEST_ENV || '{}') },
    onDispose: () => backend.close(),
  });
}

/** The first of `allowed` is the default. */
function choice<const Value extends string>(name: string, given: string | undefined, allowed: Value[]): Value {
  const value = allowed.find((each) => each === (given || allowed[0]));
  if (value) return value;
  throw new LabError(`There is no ${name} "${given}".`, `Use one of: ${allowed.join(', ')}.`);
}
