import { basename, join } from 'node:path';
import { realAgent, resolveTarget } from '../agents/target.ts';
import { driverCases } from '../suites/run/driver-check.ts';
import { planTests } from '../suites/test/plan.ts';
import { packageRoot } from '../util/package.ts';
import { createContext } from './context.ts';
import { execute } from './execute.ts';
import type { RunFlags } from './options.ts';

export async function checkDriver(spec: string, flags: RunFlags): Promise<void> {
  const context = createContext(flags.sandbox);
  const target = await resolveTarget(spec, context.settings, context.signal);
  realAgent(target);
  const backend = await context.backend();
  const scenarios = await planTests(
    [join(packageRoot, 'assets/driver-check')],
    { framework: [spec], cleanup: true },
    context,
  );
  const cases = [
    ...(await driverCases(target, backend)),
    ...scenarios.map((each) => {
      const subject = basename(each.subject, '.scenario.yaml');
      return { ...each, subject, id: `${subject} ${target.label}` };
    }),
  ];
  const rerun = ['check-driver', target.label, '--sandbox', backend.kind];
  await execute(
    cases.map((each) => ({ ...each, rerun })),
    flags,
    context,
  );
}
