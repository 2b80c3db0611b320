import { renderListing } from '../report/terminal/listing.ts';
import type { LintOptions } from '../suites/lint/cases.ts';
import { lintPlan } from '../suites/lint/plan.ts';
import { createContext } from './context.ts';
import { screenOf } from './display.ts';
import { execute } from './execute.ts';
import { annotate } from './github.ts';
import type { RunFlags } from './options.ts';

export async function runLint(
  subjects: string[],
  flags: RunFlags & LintOptions & { hostSource?: string },
): Promise<void> {
  const hostSource = flags.hostSource ?? (process.env.A0_ROOT || undefined);
  const cases = await lintPlan(subjects, {
    ...flags,
    agentZeroCase: async (path) =>
      (await import('../suites/agent-zero/lint.ts')).agentZeroLintCase(path, { ...flags, hostSource }),
  });
  const report = await execute(cases, flags, createContext(), { quiet: !flags.json });
  if (flags.json) return;
  process.stdout.write(renderListing(report, screenOf(process.stdout)));
  annotate(report, process.stdout);
}
