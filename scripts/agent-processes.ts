import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { readSettings } from '../src/sandbox/settings.ts';

/** The ids of the processes that run an agent from the cache, or give one a terminal. */
export function agentProcesses(): number[] {
  const agents = join(readSettings().cacheDir, 'agents');
  const lines = execFileSync('ps', ['-Awwo', 'pid=,command='], { encoding: 'utf8', maxBuffer: 2 ** 26 }).split('\n');
  return lines.filter((line) => line.includes(agents)).map((line) => Number.parseInt(line, 10));
}
