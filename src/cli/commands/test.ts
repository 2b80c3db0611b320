import { type Command, Option } from 'commander';
import type { TestFlags } from '../../suites/test/plan.ts';
import type { RunFlags } from '../options.ts';
import { frameworkOption, parseList, parseVariable, repeated, withRunFlags } from '../options.ts';

export function test(program: Command): void {
  const command = program
    .command('test')
    .description('run your own scenarios, features, mocha tests and shell stages')
    .argument('[path...]', 'files, folders to search, or names of shell stages (default: this folder)')
    .addOption(frameworkOption())
    .addOption(
      new Option('--scope <scope>', 'where the subject is installed (default: user)').choices(['user', 'project']),
    )
    .option('--subject <path>', 'the subject of scenarios and features (default: the nearest one above each)')
    .option('--red-proof', 'run without installing the subject; a test that still passes fails')
    .option('--spec <file>', 'a behaviour spec, each of whose BEH-n a feature must cover')
    .option('--env <NAME[=VALUE]>', 'a variable for the sandbox; may be repeated', parseVariable);
  withRunFlags(command)
    .optionsGroup('Shell stages:')
    .option('--category <names>', 'only these categories, in this order', parseList)
    .option('--source <file>', 'a library to source before the stages; may be repeated', repeated)
    .option('--setup <command>', 'bash to run once, after the libraries')
    .option('--root <dir>', 'the folder to copy into the sandbox (default: the git checkout)')
    .option('--idempotent', 'run each patch.sh twice, and fail if the second run changes a file')
    .option('--no-cleanup', 'keep $SANDBOX, and print where it is')
    .action(async (paths: string[], flags: RunFlags & TestFlags) => {
      const [{ createContext }, { execute }, { planTests, strayRejection }] = await Promise.all([
        import('../context.ts'),
        import('../execute.ts'),
        import('../../suites/test/plan.ts'),
      ]);
      const context = createContext(flags.sandbox);
      process.on('unhandledRejection', (reason) => context.abort(strayRejection(reason)));
      await execute(await planTests(paths, flags, context), flags, context);
    });
}
