/** Runs an agent's own commands for plugins. */
import { describeExit } from '../../rpc/client.ts';
import { shellQuote } from '../../util/text.ts';
import type { SandboxedAgent } from '../sandboxed-agent.ts';

const BAD_USAGE = /^(error: )?(unknown|unexpected|unrecognized) (option|argument|command|subcommand)/im;

/** A command of the agent's that did not succeed. */
export interface Refusal {
  message: string;
  output: string;
  /** It was killed, or did not understand crosslab's command line. That says nothing about the subject. */
  isLabs: boolean;
}

/** `creates` is a folder that must hold something afterwards. `input` is typed into the last command. */
export async function runCommands(
  lab: SandboxedAgent,
  commands: string[][],
  creates?: string,
  input?: string,
): Promise<Refusal | undefined> {
  for (const argv of commands) {
    const result = await lab.runAgent(argv, { input: argv === commands.at(-1) ? input : undefined });
    const idle = argv === commands.at(-1) && creates && (await lab.sandbox.snapshot(creates)).length === 0;
    if (result.code === 0 && !idle) continue;
    const message = `\`${shellQuote(argv)}\` ${describeExit(result)}${result.code === 0 ? ' and installed nothing' : ''}.`;
    const output = result.stdout + result.stderr;
    // One that ends quietly at a question has not taken the answer that was typed ahead.
    const isUnanswered = result.code === 0 && input !== undefined;
    return { message, output, isLabs: result.code === null || isUnanswered || BAD_USAGE.test(output) };
  }
  return undefined;
}
