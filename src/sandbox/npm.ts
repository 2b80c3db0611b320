import { LabError } from '../contract/errors.ts';
import { openHost } from './host.ts';
import type { Settings } from './settings.ts';

/** Runs a step of an install on the host, with the user's npm settings. Returns its stdout. */
export async function installStep(argv: string[], cwd: string, goal: string, settings: Settings, signal?: AbortSignal) {
  const host = await openHost(settings, cwd, signal);
  const env = { npm_config_fetch_retries: '1', npm_config_fetch_retry_mintimeout: '500', npm_config_audit: 'false' };
  const result = await host.run({ argv, env }).finally(() => host.dispose());
  if (result.code === 0) return result.stdout;
  const lines = result.stderr.split('\n').filter((line) => line.trim() && !line.startsWith('npm warn'));
  const cause = result.spawnError ? `${argv[0]} is not on PATH` : lines.slice(0, 3).join('; ') || result.signal;
  throw new LabError(
    `Could not ${goal}: ${cause}`,
    'Agents come from npm, once. Check the version, the network and your npm settings, then run `crosslab setup`.',
  );
}
