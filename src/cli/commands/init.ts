import type { Command } from 'commander';
import { frameworkOption } from '../options.ts';

export function init(program: Command): void {
  program
    .command('init')
    .description('write crosslab.yaml and a GitHub workflow for what a repository holds; overwrites nothing')
    .argument('[dir]', 'the folder of the skills, server or plugin', '.')
    .addOption(frameworkOption())
    .action(async (dir: string, flags: { framework?: string[] }) => {
      process.stdout.write(await (await import('../../suites/init/init.ts')).initialize(dir, flags.framework));
    });
}
