import { posix } from 'node:path';
import { finished } from 'node:stream/promises';
import type { CellContext } from '../contract/case.ts';
import type { Cell } from '../contract/report.ts';
import { type Content, inBatches, inPieces, type SourceEntry } from '../util/content.ts';
import { loopbackAddresses } from '../util/loopback.ts';
import { tail } from '../util/tail.ts';
import { within } from '../util/waiting.ts';
import { packEntries, unpackEntries } from '../worker/archive.ts';
import type { Channel } from '../worker/channels.ts';
import type { Entry, EntryInfo, Exit, FileCopy } from '../worker/protocol.ts';
import { Connection, type Pipe } from './connection.ts';
import { watchMemory } from './memory.ts';
import { windowsCommand } from './windows-command.ts';

export const SYSTEM_PATH: string[] = ['/usr/local/bin', '/usr/bin', '/bin'];
const READ_LIMIT = 64 * 2 ** 20;
const PACK_LIMIT = 2 ** 30;
const OUTPUT_LIMIT = 4 * 2 ** 20;
/** How long output is awaited after an exit: a child that lives on can hold the pipes open for ever. */
const DRAIN_MS = 1000;

export interface Command {
  argv: string[];
  /** Default: the project folder. */
  cwd?: string | undefined;
  /** Added to the sandbox's own few variables. */
  env?: Record<string, string> | undefined;
}

export interface SandboxProcess {
  /** Null if it could not be started; `exited` then has `spawnError`. */
  pid: number | null;
  /** On the worker's monotonic clock, like `stdout.at`. */
  startedAt: number;
  stdin: Channel;
  stdout: Channel;
  stderr: Channel;
  exited: Promise<Exit>;
  /** Signals the process and all that it started, or with `tree` false the process alone. */
  kill(signal?: NodeJS.Signals, tree?: boolean): Promise<void>;
  /** The process and its descendants that are still running. */
  survivors(): Promise<{ pid: number; command: string }[]>;
  /** How long those have waited for a free core. */
  queuedMs(): Promise<number>;
}

export interface RunCommand extends Command {
  /** Without it, stdin is closed from the start. */
  input?: string | undefined;
  signal?: AbortSignal | undefined;
  /** For watching or signalling the process while it runs. */
  onSpawn?: ((child: SandboxProcess) => void) | undefined;
}

export interface RunResult extends Exit {
  /** The last 4 MB of each. */
  stdout: string;
  stderr: string;
}

export interface SandboxPlan {
  pipe: Pipe;
  info: Cell['sandbox'];
  /** Whether its loopback and its lookups are its own. Default: wherever the network is blocked. */
  hasOwnNetwork?: boolean;
  /** Where the sandbox's folders go: empty where it has a file system of its own. */
  root: string;
  /** Whether the worker deletes `root` when it ends. */
  ownsRoot?: boolean;
  /** Puts a space in the names of the home and of the folder for the subject. */
  spaces?: boolean | undefined;
  /** Where the agent's pin is installed. */
  agentDir?: string | undefined;
  /** What the agent unpacked and compiled when it was warmed. */
  warmDir?: string | undefined;
  /** Searched before the system's folders. */
  path?: string[];
  env?: Record<string, string>;
  /** Replaces the environment and the default folder altogether. */
  host?: { env: Record<string, string>; cwd: string };
  signal?: AbortSignal | undefined;
}

/** Files, processes and loopback ports in one isolated place. Every back end gives this same class. */
export class Sandbox implements AsyncDisposable {
  readonly info: Cell['sandbox'];
  readonly hasOwnNetwork: boolean;
  /** What it was opened with. */
  readonly signal: AbortSignal | undefined;
  /** Resolves once its worker is gone. */
  readonly ended: Promise<unknown>;
  /** `lab` holds what is neither the user's home nor their project: our helpers, and in `stage` the subject's copy. */
  readonly paths: Record<'home' | 'project' | 'tmp' | 'lab' | 'stage', string> &
    Record<'agent' | 'warm', string | undefined>;
  readonly env: Record<string, string>;
  /** The system inside the sandbox, and the path of its Node. */
  system = { platform: '', arch: '', node: '' };
  readonly #connection: Connection;
  readonly #cwd: string;
  /** What the runner itself has refused. `takeHosts` tells of these too. */
  readonly refusedHosts = new Set<string>();

  /** Runs once, while it can still be asked. */
  #lastLook: (() => Promise<void>) | undefined;

  private constructor(plan: SandboxPlan) {
    const { pipe, info, root, agentDir, warmDir: warm, path = [], env, host, spaces } = plan;
    this.hasOwnNetwork = plan.hasOwnNetwork ?? info.networkBlocked;
    this.ended = pipe.ended;
    this.signal = plan.signal;
    this.#connection = new Connection(pipe);
    this.info = info;
    const lab = `${root}/lab`;
    const named = (name: string) => `${lab}/${spaces ? 'my ' : ''}${name}`;
    this.paths = {
      home: named('home'),
      stage: named('subject'),
      project: `${root}/workspace`,
      tmp: `${lab}/tmp`,
      lab,
      agent: agentDir,
      warm,
    };
    this.#cwd = host?.cwd ?? this.paths.project;
    const bins = [...(agentDir ? [`${agentDir}/bin`] : []), `${lab}/bin`, ...path, ...SYSTEM_PATH];
    this.env = host?.env ?? {
      HOME: this.paths.home,
      TMPDIR: this.paths.tmp,
      PATH: [...new Set(bins)].join(':'),
      LANG: 'C.UTF-8',
      SHELL: '/bin/bash',
      ...env,
    };
  }

  static async start(plan: SandboxPlan): Promise<Sandbox> {
    const sandbox = new Sandbox(plan);
    const connection = sandbox.#connection;
    const { signal } = plan;
    const abort = () => void connection.close(signal?.reason);
    signal?.addEventListener('abort', abort, { once: true });
    plan.pipe.ended.then(() => signal?.removeEventListener('abort', abort));
    try {
      signal?.throwIfAborted();
      const { home, project, tmp, lab } = sandbox.paths;
      const hello = { dirs: [home, project, tmp, `${lab}/bin`], ownedDir: plan.ownsRoot ? plan.root : undefined };
      sandbox.system = (await connection.call('hello', hello)).value;
      return sandbox;
    } catch (error) {
      await connection.close();
      throw error;
    }
  }

  /** The absolute path of one that is relative to the project, or starts with `~/`. */
  resolve(path: string): string {
    const { home, project } = this.paths;
    return /^~(\/|$)/.test(path) ? posix.join(home, path.slice(1)) : posix.resolve(project, path);
  }

  /** Undefined if there is no such file. Follows links. */
  async read(path: string): Promise<Buffer | undefined> {
    const { value, body } = await this.#connection.call('read', { path, limit: READ_LIMIT });
    return value.found ? body : undefined;
  }

  /** Makes missing folders. An existing file keeps its mode, and a link is written through. */
  async write(path: string, data: Content | string, mode?: number): Promise<void> {
    const file = {
      path: posix.basename(path),
      type: 'file' as const,
      data: typeof data === 'string' ? Buffer.from(data) : data,
    };
    await this.writeTree(posix.dirname(path), [mode === undefined ? file : { ...file, mode }]);
  }

  /** Only a little of them is in memory at a time. */
  async writeTree(dir: string, entries: readonly (SourceEntry | FileCopy)[]): Promise<void> {
    for (const pieces of inPieces(entries)) await this.#connection.call('write', { dir }, packEntries(pieces));
  }

  /** The bytes of those entries below `dir`, one file after the other. */
  async *readFiles(dir: string, entries: EntryInfo[]): AsyncGenerator<Buffer> {
    const files = entries.filter(({ type }) => type === 'file');
    for (const batch of inBatches(files, ({ size }) => size)) {
      const pieces = batch.map(({ item, from, to }) => ({ path: `${dir}/${item.path}`, from, to }));
      yield (await this.#connection.call('readPieces', { pieces })).body;
    }
  }

  /** Returns a function that lists the files below `dir` which certainly have not been read since. */
  async watchReads(dir: string): Promise<() => Promise<string[]>> {
    await this.#connection.call('watchReads', { dir });
    return async () => (await this.#connection.call('unreadFiles', { dir })).value;
  }

  /** Like `snapshot`, but it reads no file. */
  async list(dir: string): Promise<EntryInfo[]> {
    return (await this.#connection.call('list', { dir })).value;
  }

  /** The paths come from the sandbox: do not write them to the host unchecked. */
  async readTree(dir: string, limit = PACK_LIMIT): Promise<Entry[]> {
    return unpackEntries((await this.#connection.call('pack', { dir, limit })).body);
  }

  /** With `pruneTo`, also removes the folders below it that are left empty. */
  async remove(paths: string[], pruneTo?: string): Promise<void> {
    await this.#connection.call('remove', { paths, pruneTo });
  }

  /** Lists and hashes all below `dir`. A missing folder is empty. */
  async snapshot(dir: string): Promise<EntryInfo[]> {
    return (await this.#connection.call('snapshot', { dir })).value;
  }

  /** Starts a process. Read both `stdout` and `stderr`, or it will stall once they fill. */
  async spawn(command: Command, { closeStdin = false } = {}): Promise<SandboxProcess> {
    const connection = this.#connection;
    const { channels } = connection;
    const place = { cwd: command.cwd ?? this.#cwd, env: { ...this.env, ...command.env } };
    const words = this.system.platform === 'win32' ? windowsCommand(command.argv, place) : { argv: command.argv };
    const [stdin, stdout, stderr] = [channels.open(), channels.open(), channels.open()];
    const exited = connection.exitOf(stdout.id);
    const { value } = await connection.call('spawn', {
      ...words,
      ...place,
      channels: [closeStdin ? null : stdin.id, stdout.id, stderr.id],
    });
    return {
      pid: value.pid,
      startedAt: value.at,
      stdin,
      stdout,
      stderr,
      exited,
      kill: async (signal = 'SIGKILL', tree = true) =>
        void (await connection.call('kill', { process: stdout.id, signal, tree })),
      survivors: async () => (await connection.call('survivors', { process: stdout.id })).value,
      queuedMs: async () => (await connection.call('queuedMs', { process: stdout.id })).value,
    };
  }

  /** Runs a process to its end. `signal` kills it and leaves the sandbox open. */
  async run(command: RunCommand): Promise<RunResult> {
    const child = await this.spawn(command, { closeStdin: command.input === undefined });
    const [stdout, stderr] = [tail(child.stdout, OUTPUT_LIMIT), tail(child.stderr, OUTPUT_LIMIT)];
    const drained = Promise.allSettled([child.stdout, child.stderr].map((it) => finished(it, { writable: false })));
    command.onSpawn?.(child);
    if (command.input !== undefined) child.stdin.end(command.input);
    const kill = () => child.kill().catch(() => {}); // If the sandbox is gone, `exited` says so.
    if (command.signal?.aborted) void kill();
    command.signal?.addEventListener('abort', kill);
    const exit = await child.exited.finally(() => command.signal?.removeEventListener('abort', kill));
    if (!exit.spawnError) await within(DRAIN_MS, drained);
    return { ...exit, stdout: stdout(), stderr: stderr() };
  }

  /** Opens a loopback port in the sandbox. For HTTP: `listen((socket) => server.emit('connection', socket))`. */
  async listen(onConnection: (socket: Channel) => void, wanted = 0): Promise<number> {
    const { value: port } = await this.#connection.call('listen', { port: wanted });
    this.#connection.listeners.set(port, onConnection);
    return port;
  }

  /** Connects to a loopback port in the sandbox. Rejects if nothing listens there. */
  async connect(port: number, hostname = '127.0.0.1'): Promise<Channel> {
    const channel = this.#connection.channels.open();
    const addresses = loopbackAddresses(hostname);
    await this.#connection.call('connect', { port, addresses, channel: channel.id }).catch((error) => {
      channel.destroy();
      throw error;
    });
    return channel;
  }

  async accepts(port: number, hostname?: string): Promise<boolean> {
    const socket = await this.connect(port, hostname).catch(() => undefined);
    socket?.destroy();
    return socket !== undefined;
  }

  /** Makes `localhost` reach a port that is open on ::1 alone, if the hosts file here lacks that address. */
  async aliasLocalhost(port: number): Promise<void> {
    await this.#connection.call('aliasLocalhost', { port });
  }

  /** Makes this the cell's sandbox: it is named in the report, and ends with the cell. */
  serve(cell: CellContext): void {
    cell.defer(() => this.dispose());
    cell.facts.sandbox = this.info;
    this.#lastLook = watchMemory(this, cell);
  }

  /** The worker's monotonic clock, in milliseconds. */
  async now(): Promise<number> {
    return (await this.#connection.call('now', null)).value;
  }

  /** Makes hosts lead to the sandbox's own loopback. Only where the network is blocked. */
  async adoptHosts(names: string[]): Promise<void> {
    await this.#connection.call('adoptNames', { names });
  }

  /** The hosts that anything in the sandbox tried to reach by name since the last call. */
  async takeHosts(): Promise<string[]> {
    const hosts = new Set([...this.refusedHosts, ...(await this.#connection.call('lookups', null)).value]);
    this.refusedHosts.clear();
    return [...hosts].sort();
  }

  /** Ends every process and deletes every file. Safe to call twice. */
  async dispose(): Promise<void> {
    const look = this.#lastLook;
    this.#lastLook = undefined;
    if (look) await look();
    return this.#connection.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.dispose();
  }
}
