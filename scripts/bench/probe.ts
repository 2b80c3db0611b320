// The whole probe of server-everything against the Inspector CLI's tools/list alone, each as a user starts it.
import { join } from 'node:path';
import { execa } from 'execa';
import { pinnedBin } from '../../tests/e2e/mcp/pins.ts';
import { CLI, folder } from '../../tests/support/cli.ts';
import { medians, printRatio } from '../measure.ts';

export default async function probe(): Promise<void> {
  const server = [process.execPath, join(await pinnedBin('official'), 'everything')];
  const inspector = join(await pinnedBin('inspector'), 'inspector');
  const home = folder();
  const run = async (args: string[], proof: string) => {
    const { stdout } = await execa(process.execPath, args, { cwd: home, env: { HOME: home }, extendEnv: false });
    if (!stdout.includes(proof)) throw new Error(`${args[0]} did not list ${proof}:\n${stdout}`);
  };
  const ms = await medians({
    probe: () => run([CLI, 'probe', '--', ...server], 'get-sum'),
    inspector: () => run([inspector, '--cli', ...server, '--method', 'tools/list'], 'get-sum'),
  });
  printRatio("The Inspector's tools/list against the whole probe", ms.inspector, ms.probe, 'at least 3x');
}
