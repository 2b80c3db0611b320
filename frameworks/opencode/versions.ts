import type { Driver, Versions } from '../../src/agents/driver.ts';

const SKIP = '--dangerously-skip-permissions';
const renamed = (argv: string[]) => argv.with(argv.indexOf('--auto'), SKIP);

function withoutAuto({ launch, commands, overrides }: Driver): Partial<Driver> {
  const ofCommand = 'lacks' in commands ? undefined : commands.launch;
  return {
    launch: (turn) => renamed(launch(turn)),
    ...(ofCommand && { commands: { ...commands, launch: (command) => renamed(ofCommand(command)) } }),
    overrides: overrides.map((text) => text.replace('--auto', SKIP)),
  };
}

export const versions: Versions = {
  oldest: '1.17.11',
  megabytes: 400,
  older: [{ before: '1.17.18', driver: withoutAuto }],
};
