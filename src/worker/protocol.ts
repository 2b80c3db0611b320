/** What crosses the pipe between the runner and the worker. */

export const HEARTBEAT_MS = 5_000;
/** The worker ends itself after this many heartbeat periods with no frame, which covers half-open connections. */
export const MISSED_HEARTBEATS = 12;

/** A file, folder or link, by its path below some folder, with `/` between names. */
export type Entry<Data = Buffer> =
  | { path: string; type: 'file'; mode?: number; data: Data }
  | { path: string; type: 'dir' }
  | { path: string; type: 'link'; target: string };

/** A file that is in the sandbox already, at the absolute path `from`. */
export interface FileCopy {
  path: string;
  type: 'copy';
  mode: number;
  from: string;
}

/** What one `write` carries. A file with `continues` is the next piece of a large one. */
export type Written = (Entry & { continues?: boolean }) | FileCopy;

/** An entry as a snapshot lists it. `other` is a pipe, socket or device. */
export interface EntryInfo {
  path: string;
  type: 'file' | 'dir' | 'link' | 'other';
  mode: number;
  size: number;
  /** SHA-256, for a file. */
  hash?: string;
  target?: string;
}

export interface Exit {
  code: number | null;
  signal: string | null;
  /** Why the program could not be started, such as `ENOENT`. */
  spawnError?: string;
  /** On the worker's monotonic clock. */
  durationMs: number;
}

export interface Stamp {
  /** Milliseconds on the worker's monotonic clock. */
  at: number;
}

export interface SpawnRequest {
  argv: string[];
  /** On Windows: the words are quoted already. */
  verbatim?: true;
  cwd: string;
  env: Record<string, string>;
  /** Channels for stdin (null: closed from the start), stdout and stderr. */
  channels: [number | null, number, number];
}

export interface Calls {
  hello(args: { dirs: string[]; ownedDir?: string | undefined }): { platform: string; arch: string; node: string };
  now(args: null): number;
  /** The bytes travel in the frame's body. */
  read(args: { path: string; limit: number }): { found: boolean };
  write(args: { dir: string }): null;
  pack(args: { dir: string; limit: number }): null;
  remove(args: { paths: string[]; pruneTo?: string | undefined }): null;
  /** The body is those spans of those files, one after the other. */
  readPieces(args: { pieces: { path: string; from: number; to: number }[] }): null;
  /** Like `snapshot`, with no hashes. */
  list(args: { dir: string }): EntryInfo[];
  snapshot(args: { dir: string }): EntryInfo[];
  watchReads(args: { dir: string }): null;
  unreadFiles(args: { dir: string }): string[];
  spawn(args: SpawnRequest): Stamp & { pid: number | null };
  kill(args: { process: number; signal: string; tree: boolean }): null;
  survivors(args: { process: number }): { pid: number; command: string }[];
  queuedMs(args: { process: number }): number;
  listen(args: { port: number }): number;
  /** Tries the loopback addresses in their order. */
  connect(args: { port: number; addresses: string[]; channel: number }): null;
  /** Makes these names lead to the loopback address. */
  adoptNames(args: { names: string[] }): null;
  aliasLocalhost(args: { port: number }): null;
  /** Names looked up since the last call. */
  lookups(args: null): string[];
}

/** Channels are byte streams. The runner numbers its own with odd numbers, the worker with even ones. */
export type ChannelFrame =
  | { type: 'data'; channel: number; at: number }
  | { type: 'ack'; channel: number; bytes: number }
  | { type: 'end' | 'close'; channel: number };

export type ToWorker = ChannelFrame | { type: 'ping' } | { type: 'call'; id: number; name: keyof Calls; args: unknown };

export type FromWorker =
  | ChannelFrame
  | { type: 'result'; id: number; value?: unknown; error?: string }
  /** A process goes by the number of its stdout channel. */
  | { type: 'exit'; process: number; exit: Exit }
  | { type: 'connection'; port: number; channel: number };
