import type { Command } from 'commander';

const SIZE_LIMIT = 256 * 2 ** 20;

export function validateEvents(program: Command): void {
  program
    .command('validate-events')
    .description('check a saved event stream of `crosslab exec` or `itmux run`')
    .argument('<file>', "the run's stdout")
    .option('--result-file <file>', 'the result file of a run that was given one')
    .action(async (file: string, { resultFile }: { resultFile?: string }) => {
      const [{ readUserFile }, { validateStream }, { oneLine }] = await Promise.all([
        import('../../util/user-file.ts'),
        import('../../suites/exec/validate.ts'),
        import('../../util/printable.ts'),
      ]);
      const stream = await readUserFile(file, SIZE_LIMIT);
      const filed = resultFile === undefined ? undefined : await readUserFile(resultFile, SIZE_LIMIT);
      const { violation, events, result } = validateStream(stream, filed);
      const verdict = violation
        ? `${violation.line ? `${file}:${violation.line}` : resultFile}: ${violation.message} [${violation.rule}]`
        : `${file}: valid, ${events.length} events; the run ${result?.result.success ? 'succeeded' : 'did not succeed'}`;
      process.stdout.write(`${oneLine(verdict)}\n`);
      process.exitCode = violation ? 1 : 0;
    });
}
