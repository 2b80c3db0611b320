import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Cell, Status } from '../src/contract/report.ts';
import { defaultIds, expandAll, FRAMEWORKS } from '../src/util/framework-folders.ts';
import { packageRoot } from '../src/util/package.ts';
import { flagsOf } from '../src/util/text.ts';

type Statuses = Record<string, Status>;

export interface Fixture {
  name: string;
  kind: string;
  version: string;
  frameworks?: string[];
  sandboxes?: string[];
  scopes?: string[];
  /** For one whose cells mostly wait. */
  jobs?: number;
  /** For every framework. One that differs says so in `expected.json`, in its folder. */
  expect?: Statuses;
}

export const fixtures: Fixture[] = JSON.parse(readFileSync(join(packageRoot, 'fixtures.json'), 'utf8'));

export interface Selection {
  sandboxes?: string[] | undefined;
  /** Default: the default agents. */
  frameworks?: string[] | undefined;
  mode?: string | undefined;
}

/** The arguments of each run that a fixture asks for, in the selected sandboxes and frameworks. */
export function runsOf(fixture: Fixture, narrow: Selection = {}) {
  const chosen = narrow.frameworks && expandAll(narrow.frameworks);
  const frameworks = fixture.frameworks?.filter((id) => chosen?.includes(id) ?? true) ?? chosen ?? defaultIds();
  if (frameworks.length === 0) return [];
  return (narrow.sandboxes ?? fixture.sandboxes ?? ['local']).flatMap((sandbox, index) =>
    // Other scopes differ only in paths, so one sandbox is enough for them.
    (fixture.scopes ?? ['user']).slice(0, index === 0 ? undefined : 1).map((scope) => ({
      sandbox,
      scope,
      frameworks,
      args: [
        'run',
        fixture.name,
        '--framework',
        frameworks.join(),
        '--sandbox',
        sandbox,
        '--scope',
        scope,
        ...flagsOf({ jobs: fixture.jobs, mode: narrow.mode }),
      ],
    })),
  );
}

export function expectedOf({ name, expect }: Fixture, framework: string, scope: string, mode?: string): Statuses {
  const file = join(FRAMEWORKS, framework, 'expected.json');
  const own: Record<string, Statuses> = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {};
  return { ...expect, ...own[name], ...own[`${name} ${scope}`], ...own[`${name} ${mode}`] };
}

/** What some cells of one framework should show, and what they do show. Equal if the fixture holds. */
export function compare(fixture: Fixture, framework: string, scope: string, cells: Cell[], mode?: string) {
  const expected = expectedOf(fixture, framework, scope, mode);
  const checks = cells.flatMap(({ checks }) => checks).filter(({ id }) => id !== 'lint');
  const notable = checks.filter(
    ({ part, id, status }) => `${part} ${id}` in expected || (status !== 'pass' && status !== 'skip'),
  );
  return { expected, actual: Object.fromEntries(notable.map(({ part, id, status }) => [`${part} ${id}`, status])) };
}

/** The `problems` that its report must have. A run may be narrowed to agents that take none of its parts. */
export function problemsOf({ expect }: Fixture, cells: Cell[] = []): string[] {
  const checks = cells.flatMap(({ checks }) => checks).filter(({ id }) => id !== 'lint');
  const isUnsupported = checks.length > 0 && checks.every(({ cause }) => cause === 'unsupported');
  const testsNothing = isUnsupported || Object.values(expect ?? {}).join() === 'skip';
  return testsNothing ? ['Every check was skipped, so nothing was tested.'] : [];
}
