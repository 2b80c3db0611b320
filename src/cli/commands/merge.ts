import type { Command } from 'commander';

export function merge(program: Command): void {
  program
    .command('merge')
    .description('join the report folders of shards into the report of one run')
    .argument('<dir...>', "each shard's report folder")
    .option('--out <dir>', 'the report folder', 'crosslab-report')
    .option('--json', 'print the report alone on stdout')
    .action(async (dirs: [string, ...string[]], flags: { out: string; json?: boolean }) => {
      const [{ mergeFolders }, { publish }] = await Promise.all([
        import('../../report/merge-folders.ts'),
        import('../publish.ts'),
      ]);
      publish(await mergeFolders(dirs, flags.out), flags);
    });
}
