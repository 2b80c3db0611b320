import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { resolveSubject } from '../capability/fixtures.ts';
import type { Case } from '../contract/case.ts';
import { LabError } from '../contract/errors.ts';
import type { Baseline } from '../contract/events.ts';
import { type LadderFlags, planCommand, planRun } from '../suites/run/plan.ts';
import { createContext } from './context.ts';
import { execute } from './execute.ts';
import { type RunFlags, splitAtDashes } from './options.ts';

function isSubject(word: string): boolean {
  try {
    return statSync(resolveSubject(word)).isDirectory() || /\.(md|json|ya?ml|toml|mcpb|dxt)$/i.test(word);
  } catch {
    return false;
  }
}

export async function runLadder(
  words: string[],
  flags: RunFlags & LadderFlags & { watch?: boolean; reuse?: boolean; prepareAgain?: boolean; baseline?: string },
): Promise<void> {
  const { operands, command } = splitAtDashes(words);
  // `--` may also stand before subjects. No command consists of folders and manifests alone.
  const argv = command && !command.every(isSubject) ? command : undefined;
  const paths = argv ? ['.'] : words;
  if (argv ? operands.length > 0 : paths.length === 0) {
    throw new LabError(
      argv ? 'run takes subjects, or a command after --, and not both.' : 'There is no subject to run.',
      'Write one of: crosslab run FOLDER..., crosslab run -- COMMAND...',
    );
  }
  const context = createContext(flags.sandbox);
  if (flags.prepareAgain) context.settings.preparedSince = Date.now();
  const plan = () => (argv ? planCommand(argv, flags, context) : planRun(paths, flags, context));
  const run = (cases: Case[], baseline?: Baseline) => execute(cases, flags, context, { baseline, keepResults: true });
  if (flags.baseline !== undefined) {
    const { loadBaseline, narrowed } = await import('./baseline.ts');
    const baseline = await loadBaseline(flags.baseline, flags.out);
    const cases = await plan();
    return void (await run(cases, await narrowed(baseline, cases, paths, flags)));
  }
  if (!flags.watch) return void (await run(await plan()));
  const { watchCases } = await import('./watch.ts');
  await watchCases({ paths: paths.map(resolveSubject), outDir: resolve(flags.out), plan, run, signal: context.signal });
}
