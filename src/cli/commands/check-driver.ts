import type { Command } from 'commander';
import { withRunFlags } from '../options.ts';

export function checkDriver(program: Command): void {
  const command = program
    .command('check-driver')
    .description("check an agent's driver: sound subjects must work with it, and a broken one must fail")
    .argument('<agent>', "an agent's folder, such as ./my-agent, or an id");
  withRunFlags(command).action(async (spec: string, flags) =>
    (await import('../check-driver.ts')).checkDriver(spec, flags),
  );
}
