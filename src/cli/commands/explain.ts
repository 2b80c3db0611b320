import type { Command } from 'commander';
import {
  envOption,
  frameworkOption,
  parseCount,
  parseSeconds,
  pluginOption,
  sandboxOption,
  scopeOption,
} from '../options.ts';

export function explain(program: Command): void {
  program
    .command('explain')
    .description('find the cause of each failure by experiment, and a patch that is proven in every agent')
    .argument('<subject>', "a folder, or a fixture's name")
    .option('--fix', 'write the patch to the subject')
    .addOption(frameworkOption())
    .addOption(scopeOption())
    .addOption(pluginOption())
    .addOption(envOption())
    .option('--max-runs <n>', 'cells to spend on the cause of each failure', parseCount, 30)
    .addOption(sandboxOption())
    .option('--jobs <n>', 'cells at a time (default: the number of cores, at most 8)', parseCount)
    .option('--timeout <seconds>', 'the limit for each cell', parseSeconds)
    .option('--out <dir>', 'the folder for explain.json and explain.patch', 'crosslab-report')
    .option('--json', 'print the result alone on stdout')
    .action(async (subject: string, flags) => (await import('../explain.ts')).runExplain(subject, flags));
}
