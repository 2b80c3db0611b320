import { readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import { LabError } from '../../contract/errors.ts';
import { displayPath } from '../../util/paths.ts';
import { findStages, type Stage } from './stages/harness.ts';

const KINDS = {
  scenarios: /\.scenario\.(ya?ml|json)$/i,
  features: /\.feature$/i,
  mocha: /\.(test|spec)\.[cm]?[jt]s$/i,
};
const TEST_FILES = '**/*.{scenario.*,feature,test.*,spec.*}';
const OTHER_RUNNERS = ['vitest', 'node:test', 'bun:test', 'ava', '@jest/globals', '@playwright/test'];
const NEVER_SEARCHED = ['**/node_modules/**', '**/crosslab-report/**', '**/dist/**'];

/** Paths are relative to the folder that crosslab runs in. */
export type Found = Record<keyof typeof KINDS, string[]> & { harnesses: Map<string, Stage[]> };

/** Finds tests by their names. A YAML or script file that is named outright needs no special name. */
export function discover(paths: string[]): Found {
  const found: Found = { scenarios: [], features: [], mocha: [], harnesses: new Map() };
  for (const path of paths) {
    const isFolder = statSync(path).isDirectory();
    const files = isFolder ? search(path, TEST_FILES) : [displayPath(path)];
    const harnesses = isFolder ? harnessesIn(path) : [];
    const tests = files.flatMap((file) => {
      const kind = kindOf(file, !isFolder);
      return kind ? [{ kind, file }] : [];
    });
    if (tests.length + harnesses.length === 0) {
      throw new LabError(
        isFolder ? `No tests in ${resolve(path)}.` : `${path} is not a test.`,
        'Tests are *.scenario.yaml, *.feature, *.test.ts files that import crosslab, and tests/<category>/<stage>/assertions.sh.',
      );
    }
    for (const { kind, file } of tests) if (!found[kind].includes(file)) found[kind].push(file);
    for (const [dir, stages] of harnesses) {
      const wanted = new Set([...(found.harnesses.get(dir) ?? []), ...stages].map((stage) => stage.dir));
      found.harnesses.set(
        dir,
        findStages(dir).filter((stage) => wanted.has(stage.dir)),
      );
    }
  }
  return found;
}

/** The test files and shell stages in a folder, which may have none. */
export function testsIn(dir: string): string[] {
  const stages = harnessesIn(dir).flatMap(([, each]) => each.map((stage) => displayPath(stage.dir)));
  return [...search(dir, TEST_FILES).filter((file) => kindOf(file, false)), ...stages];
}

/** The files below `dir` that match, sorted. */
export function search(dir: string, pattern: string | string[]): string[] {
  const options = { cwd: dir, ignore: NEVER_SEARCHED, followSymbolicLinks: false, caseSensitiveMatch: false };
  return globSync(pattern, options)
    .sort()
    .map((file) => displayPath(join(dir, file)));
}

function kindOf(file: string, named: boolean): keyof typeof KINDS | undefined {
  const kind = (Object.keys(KINDS) as (keyof typeof KINDS)[]).find((name) => KINDS[name].test(file));
  if (kind === 'mocha' && !named) return usesLibrary(readFileSync(file, 'utf8')) ? kind : undefined;
  if (kind || !named) return kind;
  if (/\.(ya?ml|json)$/i.test(file)) return 'scenarios';
  return /\.[cm]?[jt]s$/i.test(file) ? 'mocha' : undefined;
}

/** A project's other tests, and those written for another runner, are not ours to run. */
function usesLibrary(source: string): boolean {
  const imports = [...source.matchAll(/^(?:import\b|\}|const\b).*?(?:from |require\()['"]([^'"]+)/gm)].map(
    ([, name]) => name,
  );
  return imports.includes('crosslab') && !OTHER_RUNNERS.some((name) => imports.includes(name));
}

/** The harnesses at or below `dir`, or the part of one that `dir` is: its `tests`, a category or a stage. */
function harnessesIn(dir: string): [string, Stage[]][] {
  const own = findStages(displayPath(dir));
  if (own.length > 0) return [[displayPath(dir), own]];
  const tests = ['.', '..', '../..'].map((up) => resolve(dir, up)).find((path) => basename(path) === 'tests');
  if (tests) {
    const harness = displayPath(dirname(tests));
    const inside = findStages(harness).filter((stage) => !relative(dir, stage.dir).startsWith('..'));
    if (inside.length > 0) return [[harness, inside]];
  }
  const below = search(dir, '**/tests/*/*/{patch,assertions}.sh').map((file) => displayPath(join(file, '../../../..')));
  return [...new Set(below)].map((harness) => [harness, findStages(harness)]);
}
