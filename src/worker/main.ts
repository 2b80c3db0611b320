/** The program inside a sandbox. It does what the pipe says, and ends with all that it started when the pipe closes. */
import { mkdirSync, rmSync } from 'node:fs';
import { packEntries, unpackEntries } from './archive.ts';
import { Channels } from './channels.ts';
import { readEntries, readFile, readPieces, removePaths, snapshot, walk, writeEntries } from './files.ts';
import { frameReader, GREETING, writeFrame } from './frames.ts';
import { aliasLocalhost, dial, listen, localNames, refuseLookups, takeLookups } from './network.ts';
import { killEverything, killProcess, queuedMs, startProcess, survivors } from './processes.ts';
import { type Calls, type FromWorker, HEARTBEAT_MS, MISSED_HEARTBEATS, type ToWorker } from './protocol.ts';
import { unreadFiles, watchReads } from './reads.ts';

type HandlerResult<Value> = [value: Value, body?: Buffer | undefined];
type Handlers = {
  [Name in keyof Calls]: (
    args: Parameters<Calls[Name]>[0],
    body: Buffer,
  ) => HandlerResult<ReturnType<Calls[Name]>> | Promise<HandlerResult<ReturnType<Calls[Name]>>>;
};

const send = (frame: FromWorker, body?: Buffer) => writeFrame(process.stdout, frame, body);
const channels = new Channels(2, send);
let ownedDir: string | undefined;
let missed = 0;

const handlers: Handlers = {
  hello(args) {
    ownedDir = args.ownedDir;
    for (const dir of args.dirs) mkdirSync(dir, { recursive: true });
    return [{ platform: process.platform, arch: process.arch, node: process.execPath }];
  },
  now: () => [performance.now()],
  read({ path, limit }) {
    const data = readFile(path, limit);
    return [{ found: data !== undefined }, data];
  },
  write({ dir }, body) {
    writeEntries(dir, unpackEntries(body));
    return [null];
  },
  pack: ({ dir, limit }) => [null, packEntries(readEntries(dir, limit))],
  remove({ paths, pruneTo }) {
    removePaths(paths, pruneTo);
    return [null];
  },
  readPieces: (args) => [null, readPieces(args)],
  list: ({ dir }) => [[...walk(dir)]],
  snapshot: ({ dir }) => [snapshot(dir)],
  async watchReads({ dir }) {
    await watchReads(dir);
    return [null];
  },
  unreadFiles: ({ dir }) => [unreadFiles(dir)],
  spawn: (args) => [startProcess(args, channels, (exit) => send({ type: 'exit', process: args.channels[1], exit }))],
  kill(args) {
    killProcess(args.process, args.signal as NodeJS.Signals, args.tree);
    return [null];
  },
  survivors: (args) => [survivors(args.process)],
  queuedMs: (args) => [queuedMs(args.process)],
  listen: async (args) => [
    await listen(args.port, channels, (port, channel) => send({ type: 'connection', port, channel })),
  ],
  async connect({ port, addresses, channel }) {
    await dial(port, addresses, channels, channel);
    return [null];
  },
  adoptNames({ names }) {
    for (const name of names) localNames.add(name.toLowerCase());
    return [null];
  },
  aliasLocalhost: async ({ port }) => [await aliasLocalhost(port)],
  lookups: () => [takeLookups()],
};

async function answer({ id, name, args }: Extract<ToWorker, { type: 'call' }>, body: Buffer): Promise<void> {
  try {
    const [value, bytes] = await handlers[name](args as never, body);
    send({ type: 'result', id, value }, bytes);
  } catch (error) {
    send({ type: 'result', id, error: (error as Error).message });
  }
}

const read = frameReader<ToWorker>((frame, body) => {
  if (frame.type === 'call') void answer(frame, body);
  else if (frame.type !== 'ping') channels.receive(frame, body);
});

process.title = 'crosslab-worker';
process.on('exit', () => {
  killEverything();
  if (ownedDir) rmSync(ownedDir, { recursive: true, force: true, maxRetries: 3 });
});
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit());
setInterval(() => ++missed > MISSED_HEARTBEATS && process.exit(), HEARTBEAT_MS);
if (process.env.CROSSLAB_REFUSE_LOOKUPS) refuseLookups();
process.stdout.on('error', () => process.exit()).write(GREETING);
process.stdin.on('end', () => process.exit());
process.stdin.on('data', (chunk) => {
  missed = 0;
  read(chunk);
});
