import { spawn } from 'node:child_process';
import { mkdtemp, realpath } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { packageRoot } from '../util/package.ts';
import { tail } from '../util/tail.ts';
import type { Pipe } from './connection.ts';
import { Sandbox } from './sandbox.ts';
import type { Settings } from './settings.ts';

const GRACE_MS = 3000;

export const WORKER_COMMAND: string[] = [process.execPath, join(packageRoot, 'dist/worker.cjs')];

/** Starts a worker as a child process. It has its own session, so that Ctrl-C cannot end it before it has cleaned up. */
export function processPipe([file = '', ...args]: string[], env: Record<string, string> = {}): Pipe {
  // Not execa, which takes longer to load than the worker takes to start.
  const child = spawn(file, args, { env, cwd: '/', detached: true, windowsHide: true });
  const stderr = tail(child.stderr, 2000);
  const ended = new Promise<string>((resolve) => {
    child.once('error', (error) => resolve(`the worker could not be started: ${error.message}`));
    child.once('close', (code, signal) =>
      resolve(`the worker ${signal ? `got ${signal}` : `exited with ${code}`}. ${stderr()}`.trim()),
    );
  });
  return {
    input: child.stdin,
    output: child.stdout,
    ended,
    async end() {
      child.stdin.end();
      const timer = setTimeout(() => child.kill('SIGKILL'), GRACE_MS);
      await ended;
      clearTimeout(timer);
    },
  };
}

export async function temporaryRoot(): Promise<string> {
  return realpath(await mkdtemp(join(tmpdir(), 'crosslab-')));
}

/** No isolation: commands run in the user's folder and environment. They still end when crosslab does. */
export async function openHost({ hostEnv }: Settings, cwd: string, signal?: AbortSignal): Promise<Sandbox> {
  const env = Object.fromEntries(Object.entries(hostEnv).flatMap(([name, value]) => (value ? [[name, value]] : [])));
  return Sandbox.start({
    root: await temporaryRoot(),
    ownsRoot: true,
    pipe: processPipe(WORKER_COMMAND, env.PATH ? { PATH: env.PATH } : {}),
    info: { kind: 'host', networkBlocked: false },
    host: { env, cwd },
    signal,
  });
}
