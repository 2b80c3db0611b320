import { LabError } from '../contract/errors.ts';
import { type BatteryFlags, planBattery } from '../suites/exec/battery/plan.ts';
import { type EvalFlags, planEvals } from '../suites/run/evals/plan.ts';
import { createContext } from './context.ts';
import { execute } from './execute.ts';
import type { RunFlags } from './options.ts';
import { say } from './print-error.ts';

type Flags = RunFlags & EvalFlags & BatteryFlags & { battery?: boolean };

export async function runEval(path: string | undefined, flags: Flags): Promise<void> {
  const context = createContext(flags.sandbox);
  if (flags.battery) {
    await execute(await planBattery(path, flags, context, say), { ...flags, jobs: flags.jobs ?? 1 }, context);
    return;
  }
  if (path === undefined) throw new LabError('There is nothing to evaluate.', 'Name a subject, or give --battery.');
  if (flags.case) throw new LabError('--case picks from the battery.', 'Add --battery, or drop --case.');
  const { timeout: _, ...cellFlags } = flags;
  await execute(await planEvals(path, flags, context, say), cellFlags, context);
}
