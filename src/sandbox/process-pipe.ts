import { spawn } from 'node:child_process';
import { mkdtemp, realpath } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { packageRoot } from '../util/package.ts';
import { tail } from '../util/tail.ts';
import type { Pipe } from './connection.ts';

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

let ahead: Pipe | undefined;

/** A worker with no isolation. */
export function hostWorker(path: string | undefined): Pipe {
  const pipe = ahead ?? processPipe(WORKER_COMMAND, path ? { PATH: path } : {});
  ahead = undefined;
  return pipe;
}

/** Starts the next such worker now, so that it boots while the command loads. Returns what ends it if nobody took it. */
export function startHostWorkerAhead(path: string | undefined): () => Promise<void> {
  ahead = hostWorker(path);
  return async () => ahead?.end();
}
