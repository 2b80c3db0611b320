/** Types a subject's slash commands, and keeps what the agent made of each. It judges nothing. */
import type { SlashCommand } from '../../capability/subject.ts';
import type { AgentLab } from '../../lab/agent-lab.ts';
import type { Conversation } from '../../lab/conversation/conversation.ts';
import type { Transcript } from '../../lab/conversation/transcript.ts';
import { arrival, markerLines, SentText } from '../../lab/evidence/arrival.ts';

export const ARGUMENT = 'crosslab-argument';
/** One of the agent's own commands, by the same name, may wait for an answer that never comes. */
const SHARED_TURN_MS = 30_000;

/** `renamed` is the name that worked, where the command's own did not. */
export type CommandRun = Transcript & { renamed?: string };

/** The prompt as the agent sent it on. Earlier turns are left out: another command's text is no evidence. */
export function typedIn({ request, added }: Transcript): string | undefined {
  return request && added.flatMap(({ role, text }) => (role === 'user' ? [text] : [])).join('\n');
}

function isExpanded({ body }: SlashCommand, run: Transcript): boolean {
  return arrival(markerLines(body), '', new SentText(typedIn(run) ?? '')).state !== 'absent';
}

/**
 * Commands share a conversation where that saves starts of the agent. One that is not expanded there is tried again
 * alone, so no failure is ever the work of the commands before it.
 */
export async function runCommands(
  lab: AgentLab,
  commands: SlashCommand[],
  pluginOf: (command: SlashCommand) => string | undefined,
): Promise<Map<SlashCommand, CommandRun>> {
  const runs = new Map<SlashCommand, CommandRun>();
  const { conversation: plan } = lab.driver;
  let shared: Conversation | undefined;
  for (const command of commands.length > 1 && 'protocol' in plan && !plan.omits?.kinds.includes('command')
    ? commands
    : []) {
    shared ??= lab.converse();
    const typed = { name: command.name, plugin: pluginOf(command) };
    const run = await shared.ask(ARGUMENT, { command: typed, signal: AbortSignal.timeout(SHARED_TURN_MS) });
    if (isExpanded(command, run)) runs.set(command, run);
    if (runs.has(command) && !run.exit && !run.complaint) continue;
    // What ran in its place, such as /model or /plan, may have changed the session.
    await shared.close();
    shared = undefined;
  }
  await shared?.close();
  for (const command of commands)
    if (!runs.has(command)) runs.set(command, await runAlone(lab, command, pluginOf(command)));
  return runs;
}

async function runAlone(lab: AgentLab, command: SlashCommand, plugin: string | undefined): Promise<CommandRun> {
  const { commands } = lab.driver;
  const type = (name: string) => lab.ask(ARGUMENT, { command: { name, plugin } });
  const run = await type(command.name);
  const renamed = 'lacks' in commands ? undefined : commands.renamed?.(command.name, plugin, lab.scope);
  if (isExpanded(command, run) || !renamed || renamed === command.name) return run;
  const again = await type(renamed);
  return isExpanded(command, again) ? { ...again, renamed } : run;
}
