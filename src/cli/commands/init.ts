import type { Command } from 'commander';
import { frameworkOption, type RunFlags, sandboxOption } from '../options.ts';

export function init(program: Command): void {
  program
    .command('init')
    .description('write crosslab.yaml and a GitHub workflow for what a repository holds; overwrites nothing')
    .argument('[dir]', 'the folder of the skills, server or plugin', '.')
    .addOption(frameworkOption())
    .addOption(sandboxOption('where servers are asked for their tools; auto takes Docker when an engine answers'))
    .option('--weekly', "also write a weekly job on the agents' newest versions, which bisects what got worse")
    .action(async (dir: string, flags: { framework?: string[]; weekly?: boolean } & Pick<RunFlags, 'sandbox'>) => {
      const [{ createContext }, { initialize }, { testsIn }, { oneLine }] = await Promise.all([
        import('../context.ts'),
        import('../../suites/init/init.ts'),
        import('../../suites/test/discover.ts'),
        import('../../util/printable.ts'),
      ]);
      const context = createContext(flags.sandbox);
      const progress = (message: string) => void process.stderr.write(`${oneLine(message)}\n`);
      try {
        process.stdout.write(await initialize(dir, flags, context, progress, testsIn));
      } finally {
        // A back end that could not be had is already told of, as the reason why no tools were listed.
        await (await context.chosenBackend().catch(() => undefined))?.close();
      }
    });
}
