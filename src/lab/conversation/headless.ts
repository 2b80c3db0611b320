import type { Launch } from '../../agents/driver.ts';
import type { SandboxedAgent } from '../sandboxed-agent.ts';
import type { Mode } from './conversation.ts';

/** A process for each prompt. With `resume`, each but the first takes up the session of the one before. */
export function headless(
  agent: SandboxedAgent,
  { resume, flags = [] }: { resume?: (launch: Launch) => string[]; flags?: string[] } = {},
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
      const { stdout, stderr, ...exit } = await agent.runAgent([program, ...flags, ...args], signal);
      return { stdout, stderr, exit };
    },
    close: async () => {},
  };
}
