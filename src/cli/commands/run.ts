import { type Command, Option } from 'commander';
import {
  envOption,
  excludeOption,
  frameworkOption,
  parseList,
  pluginOption,
  scopeOption,
  withRunFlags,
} from '../options.ts';

export function run(program: Command): void {
  const command = program
    .command('run')
    .description('install a skill, server or plugin into real agents, and check what they send to the model')
    .usage('[options] <subject...> | -- COMMAND...')
    .argument('[subject...]', "a folder, a fixture's name such as hello-skill, or after -- a stdio server's command")
    .addOption(frameworkOption())
    .addOption(scopeOption())
    .addOption(pluginOption())
    .addOption(envOption())
    .addOption(
      new Option('--require <proof>', 'fail each part that an agent supports, and that has less proof').choices([
        'works',
        'loads',
      ]),
    )
    .addOption(
      new Option('--mode <mode>', "interactive runs the checks in each agent's own terminal UI").choices([
        'headless',
        'interactive',
      ]),
    )
    .option('--ignore <rules>', 'lint rules to leave out, such as name-folder,skill-length', parseList)
    .addOption(excludeOption())
    .addOption(
      new Option('--baseline <dir>', 'an earlier report; only what is worse than in it fails').conflicts('watch'),
    )
    .option('--reuse', "take a cell's last result if nothing that it depends on has changed")
    .option('--prepare-again', 'fetch and build subjects anew, though their files have not changed')
    .option('--watch', 'stay, and rerun the cells whose subject changes');
  withRunFlags(command).action(async (subjects: string[], flags) => {
    await (await import('../run.ts')).runLadder(subjects, flags);
  });
}
