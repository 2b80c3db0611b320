import type { Launch } from '../../agents/driver.ts';
import type { SandboxedAgent } from '../sandboxed-agent.ts';
import type { Mode } from './conversation.ts';

/** Flags to put after the program's name, and variables to set. */
export interface LaunchChanges {
  flags?: string[] | undefined;
  env?: Record<string, string> | undefined;
}

/** A process for each prompt. With `resume`, each but the first takes up the session of the one before. */
export function headless(
  agent: SandboxedAgent,
  { resume, flags = [], env }: LaunchChanges & { resume?: (launch: Launch) => string[] } = {},
): Mode {
  const { driver } = agent;
  let started = false;
  return {
    name: resume ? 'resumed' : 'headless',
    async send({ text, command, signal }) {
      const launch = { ...agent.start, prompt: text };
      const ofCommand = command && 'launch' in driver.commands ? driver.commands.launch?.(command) : undefined;
      const [program = '', ...args] = started && resume ? resume(launch) : (ofCommand ?? driver.launch(launch));
      started = true;
      const { stdout, stderr, ...exit } = await agent.runAgent([program, ...flags, ...args], { signal, env });
      return { stdout, stderr, exit };
    },
    close: async () => {},
  };
}
