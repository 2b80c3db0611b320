import type { Command } from 'commander';
import { kindOption, withPluginFlags } from '../conformance/options.ts';
import { parseCount, parseSeconds, repeated } from '../options.ts';

export function conformance(program: Command): void {
  const command = program
    .command('conformance')
    .description('test an Animus plugin (JSON-RPC over stdio) against its protocol')
    .requiredOption('--plugin <path>', "the plugin's executable, or a folder with a conformance.yaml")
    .addOption(kindOption('the scenarios to run (default: those of the kind that the plugin announces)'))
    .option('--scenarios <dir>', "a provider's scenarios as YAML files, in place of the built-in ones")
    .option('--only <name>', 'run only this scenario (repeatable)', repeated)
    .option('--strict', 'fail on what would be a warning');
  withPluginFlags(command)
    .option('--call-timeout <seconds>', "the limit for each call, in place of the scenarios' own", parseSeconds)
    .option('--jobs <n>', 'provider scenarios at a time (default: the number of cores, at most 4)', parseCount)
    .option('--timeout <seconds>', 'the limit for the whole battery', parseSeconds)
    .option('--out <dir>', 'the report folder', 'crosslab-report')
    .option('--json', "print the lab's report alone on stdout")
    .action(async (args, flags) => (await import('../conformance/conformance.ts')).runConformance(args, flags));
}
