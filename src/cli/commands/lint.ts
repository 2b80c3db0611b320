import type { Command } from 'commander';
import { excludeOption, parseList, withRunFlags } from '../options.ts';

export function lint(program: Command): void {
  const command = program
    .command('lint')
    .description('check skills, manifests, hooks and MCP files against the specs and known faults, with no agent')
    .argument('<subject...>', "a folder, a file or a fixture's name")
    .option('--plugin <name>', 'only this entry of a marketplace')
    .option('--strict', 'fail on warnings too')
    .option('--ignore <rules>', 'rules to leave out, such as name-folder,skill-length', parseList)
    .addOption(excludeOption())
    .option('--host-source <dir>', 'a checkout of Agent Zero, for its plugins (default: $A0_ROOT)');
  withRunFlags(command, null).action(async (subjects, flags) => (await import('../lint.ts')).runLint(subjects, flags));
}
