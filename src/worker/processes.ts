import { type ChildProcess, execFileSync, spawn, spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import type { Channels } from './channels.ts';
import type { Exit, SpawnRequest } from './protocol.ts';

/** Descendants inherit this variable, which finds them again after they leave their parent's session. */
const LINEAGE = 'CROSSLAB_PROCESS';
const workerId = randomUUID();
const children = new Map<number, ChildProcess>();

export function startProcess(request: SpawnRequest, channels: Channels, onExit: (exit: Exit) => void) {
  const [stdinId, stdoutId, stderrId] = request.channels;
  const [file = '', ...args] = request.argv;
  const at = performance.now();
  const child = spawn(file, args, {
    cwd: request.cwd,
    env: { ...request.env, [LINEAGE]: `${workerId}/${stdoutId}/` },
    stdio: [stdinId === null ? 'ignore' : 'pipe', 'pipe', 'pipe'],
    windowsVerbatimArguments: request.verbatim,
    detached: process.platform !== 'win32',
  });
  children.set(stdoutId, child);
  if (stdinId !== null && child.stdin) {
    const channel = channels.open(stdinId);
    channel.pipe(child.stdin).on('error', () => channel.destroy());
  }
  for (const [id, stream] of [
    [stdoutId, child.stdout],
    [stderrId, child.stderr],
  ] as const) {
    stream?.pipe(channels.open(id).once('close', () => stream.destroy()));
  }
  child.once('error', (error: NodeJS.ErrnoException) =>
    onExit({ code: null, signal: null, spawnError: error.code ?? error.message, durationMs: 0 }),
  );
  child.once('exit', (code, signal) => onExit({ code, signal, durationMs: performance.now() - at }));
  return { pid: child.pid ?? null, at };
}

/** What a process started and is still running, itself included. Without `id`, that of every process. */
export function survivors(id?: number): { pid: number; command: string }[] {
  if (process.platform === 'win32') return [];
  const leaders = new Set([...children].filter(([key]) => (id ?? key) === key).map(([, child]) => child.pid));
  if (process.platform !== 'linux') {
    return [
      ...execFileSync('ps', ['-Ao', 'pid=,pgid=,command='])
        .toString()
        .matchAll(/^ *(\d+) +(\d+) (.*)$/gm),
    ]
      .filter(([, , group]) => leaders.has(Number(group)))
      .map(([, pid, , command = '']) => ({ pid: Number(pid), command }));
  }
  const tag = `${LINEAGE}=${workerId}/${id === undefined ? '' : `${id}/`}`;
  return readdirSync('/proc').flatMap((pid) => {
    if (!/^\d+$/.test(pid)) return [];
    try {
      const read = (name: string) => readFileSync(`/proc/${pid}/${name}`, 'utf8');
      const [state, , , session] = read('stat')
        .replace(/^.*\) /s, '')
        .split(' ');
      if (state === 'Z' || !(leaders.has(Number(session)) || read('environ').includes(tag))) return [];
      return [{ pid: Number(pid), command: read('cmdline').replaceAll('\0', ' ').trim() }];
    } catch {
      return []; // It has just ended, or belongs to another user.
    }
  });
}

/** How long a process and its living descendants have waited for a free core. Only Linux tells. */
export function queuedMs(id: number): number {
  const nanoseconds = survivors(id).map(({ pid }) => {
    try {
      // A process's threads wait side by side, so only the longest wait counts.
      const threads = readdirSync(`/proc/${pid}/task`);
      const waitOf = (thread: string) => readFileSync(`/proc/${pid}/task/${thread}/schedstat`, 'utf8').split(' ')[1];
      return Math.max(0, ...threads.map((thread) => Number(waitOf(thread))));
    } catch {
      return 0;
    }
  });
  return nanoseconds.reduce((sum, each) => sum + each, 0) / 1e6;
}

export function killProcess(id: number, signal: NodeJS.Signals, tree: boolean): void {
  if (!tree) children.get(id)?.kill(signal);
  else if (process.platform === 'win32') killOnWindows(children.get(id));
  else signalAll(survivors(id), signal);
}

/** A batch file's program would outlive the cmd.exe that started it. */
function killOnWindows(child: ChildProcess | undefined): void {
  if (child?.pid && child.exitCode === null)
    spawnSync('taskkill', ['/pid', String(child.pid), '/t', '/f'], { windowsHide: true });
  child?.kill();
}

export function killEverything(): void {
  for (const child of children.values()) process.platform === 'win32' ? killOnWindows(child) : child.kill('SIGKILL');
  // A process may fork between the listing and the signal.
  for (let round = 0; round < 10 && children.size > 0; round++) {
    const left = survivors();
    if (left.length === 0) return;
    signalAll(left, 'SIGKILL');
  }
}

function signalAll(targets: { pid: number }[], signal: NodeJS.Signals): void {
  for (const { pid } of targets) {
    try {
      process.kill(pid, signal);
    } catch {
      // It ended by itself.
    }
  }
}
