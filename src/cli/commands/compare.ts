import type { Command } from 'commander';

export function compare(program: Command): void {
  program
    .command('compare')
    .description('tell what is newly broken, fixed, added or gone between two reports; exit 1 if anything is worse')
    .argument('<old>', 'the report folder to compare with')
    .argument('<new>', 'the report folder to judge')
    .option('--out <dir>', 'also write the new report there, with the comparison')
    .option('--json', 'print that report alone on stdout')
    .action(async (oldDir: string, newDir: string, flags: { out?: string; json?: boolean }) => {
      const [{ compareFolders }, { publish }] = await Promise.all([
        import('../../report/compare-folders.ts'),
        import('../publish.ts'),
      ]);
      publish(await compareFolders(oldDir, newDir, flags.out), { ...flags, changesOnly: true });
    });
}
