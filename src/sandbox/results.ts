/** Each cell's last result, kept in the cache with a digest of all that it depended on. */
import { randomBytes } from 'node:crypto';
import { readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Case, Results } from '../contract/case.ts';
import { type Cell, cellSchema } from '../contract/report.ts';
import { digestOfBuild } from '../util/build-digest.ts';
import { digest } from '../util/text.ts';
import { privateShelf } from './cache.ts';
import type { Settings } from './settings.ts';
import { noteGrowth, useEntry } from './shelves.ts';

/** They tell of the machine, which can be mended with no change to any input. */
const PASSING_CAUSES = ['runtime-missing', 'needs-network', 'slow'];
/** Of the cache's limit. */
const SHARE = 0.25;

function isReusable({ checks, artifacts }: Cell): boolean {
  return !artifacts && checks.every(({ status, cause = '' }) => status !== 'error' && !PASSING_CAUSES.includes(cause));
}

/** `options` holds what the runner adds to each case, such as its time limit. Trouble with the cache only means no reuse. */
export function storedResults(settings: Settings, options: unknown): Results {
  const keys = new Map<Case, Promise<string | undefined>>();
  let build: string | undefined;

  function keyOf(testCase: Case): Promise<string | undefined> {
    const find = async () => {
      const inputs = await testCase.inputs?.();
      build ??= digestOfBuild();
      return inputs && digest(inputs, build, JSON.stringify([options, testCase.expectedFailures]));
    };
    if (!keys.has(testCase))
      keys.set(
        testCase,
        find().catch(() => undefined),
      );
    return keys.get(testCase) as Promise<string | undefined>;
  }

  function fileOf({ id, rerun }: Case): string {
    return join(privateShelf(settings, 'results'), `${digest(process.cwd(), id, ...rerun)}.json`);
  }

  async function find(testCase: Case): Promise<Cell | undefined> {
    const file = fileOf(testCase);
    const { key, ranAt, cell } = JSON.parse(await readFile(file, 'utf8'));
    if (!key || key !== (await keyOf(testCase)) || !isReusable(cellSchema.parse(cell))) return undefined;
    useEntry(file);
    return { ...cell, reused: { ranAt } };
  }

  async function keep(testCase: Case, cell: Cell): Promise<void> {
    const file = fileOf(testCase);
    await rm(file, { force: true });
    const key = isReusable(cell) && (await keyOf(testCase));
    if (!key) return;
    const draft = `${file}.draft-${randomBytes(3).toString('hex')}`;
    noteGrowth(join(file, '..'), settings.cacheBytes * SHARE);
    await writeFile(draft, JSON.stringify({ key, ranAt: new Date().toISOString(), cell }), { mode: 0o600 });
    await rename(draft, file);
  }

  return {
    find: (testCase) => find(testCase).catch(() => undefined),
    keep: (testCase, cell) => keep(testCase, cell).catch(() => {}),
  };
}
