import { once } from 'node:events';
import { basename, join, resolve } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { watch } from 'chokidar';
import { unwatchedIn } from '../capability/ignored/unwatched.ts';
import type { Case } from '../contract/case.ts';
import { settleCache } from '../sandbox/shelves.ts';
import { isOfRunUnderWay, REPORT_FILES } from '../util/report-file.ts';
import { printError } from './print-error.ts';

/** An editor's save is often several writes. */
const SETTLE_MS = 150;

export interface Watch {
  paths: string[];
  outDir: string;
  plan(): Promise<Case[]>;
  run(cases: Case[]): Promise<unknown>;
  signal: AbortSignal;
}

/** Runs the plan, and after each change the cases whose input is no longer what they last ran on. */
export async function watchCases({ paths, outDir, plan, run, signal }: Watch): Promise<void> {
  const written = [...REPORT_FILES, 'artifacts'].map((name) => join(outDir, name));
  const unwatched = paths.map(unwatchedIn);
  const ignored = (path: string) =>
    /[\\/](\.git|node_modules)$/.test(path) ||
    written.includes(resolve(path)) ||
    isOfRunUnderWay(basename(path)) ||
    unwatched.some((holds) => holds(path));
  const watcher = watch(paths, { ignored, ignoreInitial: true, followSymlinks: false });
  const ran = new Map<string, string | undefined>();
  let changed = true;
  watcher.on('all', () => {
    changed = true;
  });
  await once(watcher, 'ready');

  while (!signal.aborted) {
    changed = false;
    try {
      const touched = (await plan()).filter(({ id, fingerprint }) => !ran.has(id) || ran.get(id) !== fingerprint);
      if (touched.length > 0) await run(touched);
      for (const { id, fingerprint } of touched) ran.set(id, fingerprint);
    } catch (error) {
      printError(error);
      process.exitCode = 2;
    }
    settleCache();
    process.stderr.write('Waiting for changes. Ctrl-C ends it.\n');
    if (!changed) await once(watcher, 'all', { signal }).catch((error) => signal.aborted || Promise.reject(error));
    await delay(SETTLE_MS);
  }
  await watcher.close();
}
