import type { HookForm, Lacks, PlainHook } from '../../src/agents/driver.ts';
import type { HookBehaviour } from '../../src/agents/hook-behaviour.ts';

export const events = {
  SessionStart: 'TaskStart',
  Stop: 'TaskComplete',
  StopFailure: 'TaskError',
  SessionEnd: 'SessionShutdown',
};

const OWN_EVENTS = ['TaskResume', 'TaskCancel'];
const RUN = ['PreToolUse', 'PostToolUse', ...Object.values(events), ...OWN_EVENTS];
/** It takes a script by these names too. */
const NEVER_RUN = ['UserPromptSubmit', 'PreCompact'];
const ENDINGS = ['', '.sh', '.bash', '.zsh'];

export const hookBehaviour: HookBehaviour = {
  tools: { shell: 'run_commands', read: 'read_files', write: 'editor', edit: 'editor', skill: 'skills' },
  fires: { turn: ['SessionStart:startup', 'TaskStart', 'PreToolUse', 'PostToolUse', 'Stop', 'TaskComplete'] },
  otherEvents: ['StopFailure', 'TaskError', 'SessionEnd', 'SessionShutdown', ...OWN_EVENTS],
  // It waits only for the hooks on tools.
  unawaited: true,
};

/** A hook is a script that is named after its event, and runs each time. */
export function form({ event, matcher }: PlainHook): HookForm | Lacks {
  if (NEVER_RUN.includes(event)) return { lacks: `Cline's CLI never runs a ${event} hook.` };
  if (!RUN.includes(event)) return { lacks: `Cline has no ${event} event.` };
  const isForAll = !matcher || /^\.?\*$/.test(matcher) || (event === 'TaskStart' && /\bstartup\b/.test(matcher));
  if (!isForAll) return { lacks: "Cline's hooks take no matcher, and this hook has one." };
  return { scriptNames: ENDINGS.map((ending) => event + ending) };
}
