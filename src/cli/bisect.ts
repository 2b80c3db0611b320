import { join } from 'node:path';
import { resolveSubject } from '../capability/fixtures.ts';
import { LabError } from '../contract/errors.ts';
import { PAGE_FILE, prepareFolder } from '../report/folder.ts';
import { renderAnswer } from '../suites/bisect/answer.ts';
import { type BisectOptions, bisect } from '../suites/bisect/bisect.ts';
import { type LadderFlags, planRun } from '../suites/run/plan.ts';
import { inertJson, withoutLogCommands } from '../util/printable.ts';
import { createContext } from './context.ts';
import { execute } from './execute.ts';
import type { RunFlags } from './options.ts';
import { say } from './print-error.ts';

type BisectFlags = RunFlags & Omit<LadderFlags, 'framework'> & Omit<BisectOptions, 'run' | 'say'>;

export async function runBisect(subject: string, { framework, ...flags }: BisectFlags): Promise<void> {
  // A slip in the path is told before the registry is asked.
  resolveSubject(subject);
  if (flags.sandbox === 'kubernetes')
    throw new LabError(
      'bisect installs releases as it goes, and a cluster only pulls finished images.',
      'Use --sandbox docker or local.',
    );
  const context = createContext(flags.sandbox);
  let emptied: Promise<void> | undefined;
  const run: BisectOptions['run'] = async (targets, out) => {
    const planned = await planRun([subject], { ...flags, targets, attachRequests: true }, context);
    // The last run writes here. A folder that will not do must show before the first download.
    emptied ??= prepareFolder(flags.out);
    await emptied;
    // A failure is a verdict, whether or not its author expects it.
    const cases = planned.map((each) => ({ ...each, expectedFailures: [] }));
    return execute(cases, { ...flags, out }, context, { quiet: true });
  };
  const answer = await bisect({ ...flags, framework, run, say }, context);
  const text = `\n${renderAnswer(answer)}Report of the two: ${join(flags.out, PAGE_FILE)}\n`;
  process.stdout.write(flags.json ? inertJson(answer) : withoutLogCommands(text));
  process.exitCode = 0;
}
