import type { Command } from 'commander';
import { withLiveFlags } from '../live-options.ts';
import { frameworkOption, parseCount, parseList, withRunFlags } from '../options.ts';

export function evalCommand(program: Command): void {
  const command = program
    .command('eval')
    .description('see whether a real model picks your skill or tool, or run the acceptance battery of `exec`')
    .argument('[subject]', 'a folder with `evals` in its crosslab.yaml; with --battery, a recipe for every case')
    .addOption(frameworkOption())
    .option('--plugin <name>', 'only this entry of a marketplace')
    .option('--trials <n>', 'runs of each prompt with the subject, and as many without', parseCount, 5)
    .option('--no-baseline', 'leave out the runs without the subject')
    .option('--battery', 'run the acceptance battery; the model is scripted unless --live is given')
    .option('--case <ids>', 'only these cases of the battery, such as E1,E4', parseList);
  withRunFlags(command);
  const timeout = command.options.find(({ long }) => long === '--timeout');
  if (timeout) timeout.description = 'the limit for each trial (default: 300), or for each case of the battery';
  withLiveFlags(command)
    .option('--model <[framework=]name>', "the model (default: the agent's own choice); may be repeated", parseList)
    .action(async (subject: string | undefined, flags) => {
      await (await import('../eval.ts')).runEval(subject, flags);
    });
}
