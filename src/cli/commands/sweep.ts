import { type Command, Option } from 'commander';

export function sweep(program: Command): void {
  program
    .command('sweep')
    .description('remove expired containers or pods, or free disk space; what a run in progress uses is left alone')
    .option('--run <id>', "also remove this run's containers or pods (the label crosslab.run)")
    .addOption(new Option('--sandbox <kind>', 'where to look').choices(['docker', 'kubernetes']).default('docker'))
    .addOption(new Option('--cache', 'empty the cache instead: agents, prepared subjects and results').conflicts('run'))
    .addOption(new Option('--images', "remove crosslab's images from Docker instead").conflicts('run'))
    .action(async (flags) => (await import('../machine.ts')).sweep(flags));
}
