import { resolve } from 'node:path';
import { resolveSubject } from '../capability/fixtures.ts';
import type { Case } from '../contract/case.ts';
import { type LadderFlags, planRun } from '../suites/run/plan.ts';
import { createContext } from './context.ts';
import { execute } from './execute.ts';
import type { RunFlags } from './options.ts';

export async function runLadder(paths: string[], flags: RunFlags & LadderFlags & { watch?: boolean }): Promise<void> {
  const context = createContext(flags.sandbox);
  const plan = () => planRun(paths, flags, context);
  const run = (cases: Case[]) => execute(cases, flags, context);
  if (!flags.watch) return void (await run(await plan()));
  const { watchCases } = await import('./watch.ts');
  await watchCases({ paths: paths.map(resolveSubject), outDir: resolve(flags.out), plan, run, signal: context.signal });
}
