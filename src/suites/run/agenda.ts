/** What the model is to ask for, given a subject's parts. */
import type { Config } from '../../capability/config.ts';
import { type Hook, type Part, partsOf, type Skill, type Subagent, type Subject } from '../../capability/subject.ts';
import { usualEvent } from '../../lab/evidence/hook-output.ts';
import type { SurveyedServer, ToolUnderTest } from './servers.ts';

/** Sets off tool hooks in a subject whose author named no command. */
const HARMLESS = { run: 'echo hello', blocked: false };

export interface Agenda {
  skills: Skill[];
  tools: ToolUnderTest[];
  subagents: Subagent[];
  shell: Config['shell'];
  /** False in the control, where tools and subagents are only looked for. */
  act: boolean;
}

/** The events that the ladder causes, each with the values that a matcher is tried on. */
const CAUSED: Record<string, string[]> = {
  SessionStart: ['startup'],
  UserPromptSubmit: [],
  PreToolUse: ['Bash', 'run_shell_command'],
  PostToolUse: ['Bash', 'run_shell_command'],
  Stop: [],
};

export function isCaused({ event, matcher, handler }: Hook): boolean {
  const values = CAUSED[usualEvent(event)];
  if (!values || handler.if !== undefined) return false;
  if (!matcher || matcher === '*' || values.length === 0) return true;
  try {
    return values.some((value) => new RegExp(matcher).test(value));
  } catch {
    return true; // No agent can match it either, which the check then shows.
  }
}

export function agendaOf(parts: Part[], servers: SurveyedServer[], { config }: Subject): Agenda {
  const hooks = partsOf(parts, 'hook');
  return {
    skills: partsOf(parts, 'skill'),
    tools: servers.flatMap(({ tools }) => tools),
    subagents: partsOf(parts, 'subagent'),
    shell: hooks.length > 0 ? [...(hooks.some(isCaused) ? [HARMLESS] : []), ...config.shell] : [],
    act: true,
  };
}

/** After the removal, it is enough to look for each part and to set off the hooks once. */
export function controlAgenda(agenda: Agenda): Agenda {
  return { ...agenda, act: false, shell: agenda.shell.slice(0, 1) };
}
