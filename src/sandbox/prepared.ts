/** What was fetched or built for a subject. The cache holds only what the commands changed, and knows what they read. */
import { randomBytes } from 'node:crypto';
import { mkdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { hashOf, type SourceEntry, stampOf } from '../util/content.ts';
import { digest } from '../util/text.ts';
import { diffTrees } from '../util/tree-diff.ts';
import type { EntryInfo } from '../worker/protocol.ts';
import type { Backend } from './backend.ts';
import { privateShelf, withLock } from './cache.ts';
import { againIfLost } from './lost.ts';
import type { Sandbox } from './sandbox.ts';
import { entriesOn, noteGrowth, useEntry } from './shelves.ts';

/** npm's own records, which differ each time, though it fetches the same. */
const RECORDS = /(^|\/)(_cacache|_logs)\//;

export interface PreparedTree {
  /** Ready to be written into any sandbox of the same back end. */
  entries: SourceEntry[];
  /** Names what was fetched or built. */
  digest: string;
}

export interface Preparation {
  /** All that the result depends on, apart from `base`. */
  content: string[];
  /** Stays the same as a subject is edited, so that its older results can be dropped. */
  owner: string;
  /** The files to start from. They are in `paths.stage`, which is the folder to keep. */
  base?: SourceEntry[];
  /** Default: true. */
  network?: boolean;
  signal?: AbortSignal | undefined;
  /** Returns the folder to keep. If it throws, nothing is cached. */
  build(sandbox: Sandbox): Promise<string>;
}

/** An entry's index.json. The bytes of `written` follow each other in the file beside it. */
interface Index {
  madeAt: number;
  /** The files of the base that were read or changed, and the digest of them. */
  inputs: string[];
  inputsDigest: string;
  removed: string[];
  written: EntryInfo[];
}

function describe(entry: SourceEntry, modeBits: number, withContent: boolean): string {
  if (entry.type !== 'file') return `${entry.path}\0${entry.type === 'link' ? `> ${entry.target}` : '/'}`;
  return `${entry.path}\0${(entry.mode ?? 0) & modeBits}\0${withContent ? hashOf(entry.data) : ''}`;
}

/** The same in every checkout, whatever its umask. */
export function digestEntries(entries: readonly SourceEntry[]): string {
  return digest(entries.map((entry) => describe(entry, 0o100, true)).join('\0\0'));
}

function digestOf(paths: string[], base: SourceEntry[]): string {
  const wanted = new Set(paths);
  return digestEntries(base.filter(({ path }) => wanted.has(path)));
}

/** Builds in a sandbox, unless the cache holds a result whose inputs are the same. */
export async function preparedTree(backend: Backend, preparation: Preparation): Promise<PreparedTree> {
  const { settings, kind } = backend;
  const { content, owner, base = [], signal } = preparation;
  const system = kind !== 'local' ? settings.baseImage : `${process.platform} ${await backend.systemOf(undefined)}`;
  // A command that looks for a file and finds none leaves no trace, so every name and mode is an input.
  const names = base.map((entry) => describe(entry, 0o777, false)).join('\0\0');
  const shelf = privateShelf(settings, 'prepared');
  const key = join(shelf, digest(kind, system, process.arch, names, ...content));

  async function cached(): Promise<PreparedTree | undefined> {
    const fitting: { path: string; index: Index }[] = [];
    for (const { path } of entriesOn(shelf, `${basename(key)}-`)) {
      const index = path.includes('.draft-', key.length) ? undefined : await indexIfWhole(path).catch(() => {});
      if (index && index.madeAt >= settings.preparedSince && index.inputsDigest === digestOf(index.inputs, base))
        fitting.push({ path, index });
    }
    const [newest] = fitting.sort((a, b) => b.index.madeAt - a.index.madeAt);
    if (!newest) return undefined;
    useEntry(newest.path);
    return load(newest.path, newest.index, base);
  }

  async function make(): Promise<PreparedTree> {
    const path = `${key}-${randomBytes(4).toString('hex')}-of-${digest(kind, owner)}`;
    const draft = `${path}.draft-0`;
    useEntry(path);
    noteGrowth(shelf, settings.cacheBytes);
    await mkdir(draft);
    try {
      const index = await againIfLost(() => build(backend, preparation, draft));
      await rename(draft, path);
      return await load(path, index, base);
    } finally {
      await rm(draft, { recursive: true, force: true });
    }
  }

  return (await cached()) ?? withLock(key, signal, async () => (await cached()) ?? make());
}

async function indexIfWhole(dir: string): Promise<Index | undefined> {
  const index: Index = JSON.parse(await readFile(join(dir, 'index.json'), 'utf8'));
  const bytes = index.written.reduce((sum, { size }) => sum + size, 0);
  return (await stat(join(dir, 'files'))).size === bytes ? index : undefined;
}

async function build(backend: Backend, preparation: Preparation, draft: string): Promise<Index> {
  const { base = [], network = true, signal } = preparation;
  await backend.prepare(undefined, () => {}, signal);
  const sandbox = await backend.open({ network, signal });
  try {
    const { stage } = sandbox.paths;
    await sandbox.writeTree(stage, base);
    const before = await sandbox.snapshot(stage);
    const findUnread = base.length > 0 ? await sandbox.watchReads(stage) : undefined;
    const dir = await preparation.build(sandbox);
    const unread = new Set(await findUnread?.());
    const after = await sandbox.snapshot(dir);
    const changes = new Map(diffTrees(before, after).map(({ path, change }) => [path, change]));
    // An empty file is copied without being read.
    const inputs = before.flatMap(({ path, type, size }) =>
      type === 'file' && (size === 0 || changes.has(path) || !unread.has(path)) ? path : [],
    );
    const index: Index = {
      madeAt: Date.now(),
      inputs,
      inputsDigest: digestOf(inputs, base),
      removed: before.flatMap(({ path }) => (changes.has(path) ? path : [])),
      written: after.filter(({ path, type }) => changes.has(path) && type !== 'other'),
    };
    await writeFile(join(draft, 'files'), sandbox.readFiles(dir, index.written), { mode: 0o600 });
    await writeFile(join(draft, 'index.json'), JSON.stringify(index), { mode: 0o600 });
    return index;
  } finally {
    await sandbox.dispose();
  }
}

async function load(dir: string, { removed, written }: Index, base: SourceEntry[]): Promise<PreparedTree> {
  const file = join(dir, 'files');
  const stamp = stampOf(await stat(file));
  let end = 0;
  const added = written.map(({ path, type, mode, size: length, hash, target = '' }): SourceEntry => {
    end += length;
    if (type === 'file') return { path, type, mode, data: { file, start: end - length, length, stamp, hash } };
    return type === 'link' ? { path, type, target } : { path, type: 'dir' };
  });
  const gone = new Set(removed);
  return {
    entries: [...base.filter(({ path }) => !gone.has(path)), ...added],
    digest: digest(removed.join('\0'), digestEntries(added.filter(({ path }) => !RECORDS.test(path)))),
  };
}
