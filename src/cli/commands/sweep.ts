import { type Command, Option } from 'commander';

export function sweep(program: Command): void {
  program
    .command('sweep')
    .description('remove expired containers or pods; those of a run in progress are left alone')
    .option('--run <id>', "also remove this run's containers or pods (the label crosslab.run)")
    .addOption(new Option('--sandbox <kind>', 'where to look').choices(['docker', 'kubernetes']).default('docker'))
    .action(async (flags: { run?: string; sandbox: 'docker' | 'kubernetes' }) => {
      const [{ sweepOf }, { readSettings }, { plural }] = await Promise.all([
        import('../../sandbox/choose.ts'),
        import('../../sandbox/settings.ts'),
        import('../../util/text.ts'),
      ]);
      const { own, expired } = await (await sweepOf(flags.sandbox, readSettings()))(flags.run);
      console.log(`Removed ${plural(own.length + expired.length, flags.sandbox === 'docker' ? 'container' : 'pod')}.`);
    });
}
