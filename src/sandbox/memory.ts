import type { CellContext } from '../contract/case.ts';

const KILLED = 'The machine ran out of memory while this cell ran, and killed a process.';

/** Linux counts the processes that it killed for memory, in containers too. Undefined elsewhere, or once the sandbox is gone. */
async function killCount(sandbox: FileSource): Promise<number | undefined> {
  const counters = await sandbox.read('/proc/vmstat').catch(() => undefined);
  const count = /^oom_kill (\d+)$/m.exec(counters?.toString() ?? '')?.[1];
  return count === undefined ? undefined : Number(count);
}

interface FileSource {
  read(path: string): Promise<Buffer | undefined>;
}

/**
 * An agent lives on when a process of its own is killed, and then only seems to have lost something. Call what this returns
 * before the sandbox ends.
 */
export function watchMemory(sandbox: FileSource, cell: CellContext): () => Promise<void> {
  const before = killCount(sandbox);
  return async () => {
    const [first = Infinity, last = 0] = [await before, await killCount(sandbox)];
    if (last > first) cell.trouble.note(KILLED);
  };
}
