import type { Command } from 'commander';
import {
  envOption,
  excludeOption,
  parseCount,
  parseSeconds,
  pluginOption,
  sandboxOption,
  scopeOption,
} from '../options.ts';

export function bisect(program: Command): void {
  program
    .command('bisect')
    .description('find the two neighbouring releases of an agent between which a verdict changes')
    .argument('<subject>', "a folder, or a fixture's name")
    .requiredOption('--framework <id>', 'one real agent')
    .requiredOption('--good <version>', 'a release with the verdict that you want; a range or a tag will do')
    .option('--bad <version>', 'a release with another verdict, newer or older', 'latest')
    .option('--part <id>', 'follow only this part, such as skill:greet')
    .addOption(scopeOption())
    .addOption(pluginOption())
    .addOption(envOption())
    .addOption(excludeOption())
    .addOption(sandboxOption())
    .option('--jobs <n>', 'cells at a time (default: the number of cores, at most 8)', parseCount)
    .option('--timeout <seconds>', 'the limit for each cell', parseSeconds)
    .option('--out <dir>', 'the report folder', 'crosslab-report')
    .option('--json', 'print the answer alone on stdout')
    .action(async (subject: string, flags) => {
      await (await import('../bisect.ts')).runBisect(subject, flags);
    });
}
