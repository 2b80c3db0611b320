import { type Command, Option } from 'commander';
import { frameworkOption, withRunFlags } from '../options.ts';

export function run(program: Command): void {
  const command = program
    .command('run')
    .description('install a skill, server or plugin into real agents, and check what they send to the model')
    .argument('<subject...>', "a folder, or a fixture's name such as hello-skill")
    .addOption(frameworkOption())
    .addOption(new Option('--scope <scope>', 'where to install').choices(['user', 'project']).default('user'))
    .option('--plugin <name>', 'only this entry of a marketplace')
    .addOption(
      new Option('--require <proof>', 'fail each part that an agent supports, and that has less proof').choices([
        'works',
        'loads',
      ]),
    )
    .option('--watch', 'stay, and rerun the cells whose subject changes');
  withRunFlags(command).action(async (subjects: string[], flags) => {
    await (await import('../run.ts')).runLadder(subjects, flags);
  });
}
