import type { Command } from 'commander';

export function sweep(program: Command): void {
  program
    .command('sweep')
    .description('remove expired containers; those of a run in progress are left alone')
    .option('--run <id>', "also remove this run's containers (the label crosslab.run)")
    .action(async (flags: { run?: string }) => {
      const [{ connectEngine }, { sweep }, { readSettings }, { plural }] = await Promise.all([
        import('../../sandbox/engine.ts'),
        import('../../sandbox/sweep.ts'),
        import('../../sandbox/settings.ts'),
        import('../../util/text.ts'),
      ]);
      const { own, expired } = await sweep(await connectEngine(readSettings()), flags.run);
      console.log(`Removed ${plural(own.length + expired.length, 'container')}.`);
    });
}
