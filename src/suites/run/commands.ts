/** Types a subject's slash commands, and keeps what the agent made of each. It judges nothing. */

import type { RunMode } from '../../agents/modes.ts';
import type { SlashCommand } from '../../capability/subject.ts';
import type { AgentLab } from '../../lab/agent-lab.ts';
import type { Conversation } from '../../lab/conversation/conversation.ts';
import type { Transcript } from '../../lab/conversation/transcript.ts';
import { type Arrival, arrival, markerLines, SentText } from '../../lab/evidence/arrival.ts';
import { normalize } from '../../lab/evidence/names.ts';
import type { ModelRequest, Supplied } from '../../model/dialect.ts';
import { MAX_COMEBACKS, PROMPT } from './observe.ts';
import { type TypedTurn, typeAsUser } from './typing.ts';

export const ARGUMENT = 'crosslab-argument';
export const PLACEHOLDER = /(?<!\\)\$ARGUMENTS(?!\[)|\{\{args\}\}/;
/** One of the agent's own commands, by the same name, may wait for an answer that never comes. */
const SHARED_TURN_MS = 30_000;

/** `renamed` is the name that worked, where the command's own did not. */
export type CommandRun = TypedTurn & { renamed?: string };

const ofUser = (pieces: Supplied[] = []) =>
  pieces.flatMap(({ role, text }) => (role === 'user' ? [text] : [])).join('\n');

/**
 * The prompt as the agent sent it on. Earlier turns are left out: another command's text is no evidence. So is what an
 * agent puts before any first prompt, such as a listing that quotes the command; `opening` is a request that shows that.
 */
export function typedIn({ request, added }: Transcript, opening: ModelRequest | undefined): SentText | undefined {
  const isFirst = added.length === request?.supplied.length;
  return request && new SentText(ofUser(added), isFirst ? ofUser(opening?.supplied).replace(PROMPT, '') : '');
}

/**
 * A command with no text of its own has been expanded if its arguments stand as its body has them. Arguments among other
 * words prove nothing: one of the agent's own commands, by the same name, may have taken them.
 */
export function expansionOf({ name, body }: SlashCommand, typed: SentText | undefined): Arrival {
  const seen = arrival(markerLines(body), 'The expanded prompt', typed ?? new SentText(''));
  if (seen.state !== 'unknown') return seen;
  const text = typed?.text ?? '';
  if (!typed || text.includes(`${name.split(':').at(-1)} ${ARGUMENT}`)) return { ...seen, state: 'absent' };
  const line = body.split('\n').find((it) => PLACEHOLDER.test(it));
  const filled = line && normalize(line.replace(PLACEHOLDER, ARGUMENT));
  return text.split('\n').some((it) => normalize(it) === filled) ? { ...seen, state: 'whole' } : seen;
}

type PluginOf = (command: SlashCommand) => string | undefined;
type IsExpanded = (command: SlashCommand, run: Transcript) => boolean;

export function runCommands(
  lab: AgentLab,
  commands: SlashCommand[],
  pluginOf: PluginOf,
  opening: ModelRequest | undefined,
): Promise<Map<SlashCommand, CommandRun>> {
  const isExpanded: IsExpanded = (command, run) => expansionOf(command, typedIn(run, opening)).state !== 'absent';
  return typeAsUser(lab, commands, {
    needsUi: 'onlyInUi' in lab.driver.commands,
    type: (some, mode) => typeCommands(lab, some, mode, pluginOf, isExpanded),
    hasWorked: isExpanded,
  });
}

/**
 * Commands share a conversation where that saves starts of the agent. One that is not expanded there is tried again
 * alone, so no failure is ever the work of the commands before it.
 */
async function typeCommands(
  lab: AgentLab,
  commands: SlashCommand[],
  mode: RunMode,
  pluginOf: PluginOf,
  isExpanded: IsExpanded,
): Promise<Map<SlashCommand, CommandRun>> {
  const runs = new Map<SlashCommand, CommandRun>();
  const { conversation: plan } = lab.driver;
  const isTerminal = mode === 'interactive';
  const canShare = isTerminal || ('protocol' in plan && !plan.omits?.kinds.includes('command'));
  let shared: Conversation | undefined;
  /** A UI that could not be driven is not started again. */
  let stuck: CommandRun | undefined;
  for (const command of commands.length > 1 && canShare ? commands : []) {
    const isFirst = !shared;
    shared ??= lab.converse({ mode });
    const run = await shared.ask(ARGUMENT, {
      command: { name: command.name, plugin: pluginOf(command) },
      maxComebacks: MAX_COMEBACKS,
      // The UI has limits of its own.
      signal: isTerminal ? undefined : AbortSignal.timeout(SHARED_TURN_MS),
    });
    if (isExpanded(command, run)) runs.set(command, run);
    if (runs.has(command) && !run.exit && !run.complaint && !run.stuck) continue;
    // What ran in its place, such as /model or /plan, may have changed the session.
    await shared.close();
    shared = undefined;
    if (isFirst && run.stuck) stuck = run;
    if (stuck) break;
  }
  await shared?.close();
  for (const command of commands.filter((it) => !runs.has(it)))
    runs.set(command, stuck ?? (await runAlone(lab, command, mode, pluginOf(command), isExpanded)));
  return runs;
}

async function runAlone(
  lab: AgentLab,
  command: SlashCommand,
  mode: RunMode,
  plugin: string | undefined,
  isExpanded: IsExpanded,
): Promise<CommandRun> {
  const { commands } = lab.driver;
  const type = (name: string) => lab.ask(ARGUMENT, { command: { name, plugin }, maxComebacks: MAX_COMEBACKS, mode });
  const run = await type(command.name);
  const renamed = 'lacks' in commands ? undefined : commands.renamed?.(command.name, plugin, lab.scope);
  if (isExpanded(command, run) || !renamed || renamed === command.name) return run;
  const again = await type(renamed);
  return isExpanded(command, again) ? { ...again, renamed } : run;
}
