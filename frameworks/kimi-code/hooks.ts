import type { HookForm, Lacks, PlainHook } from '../../src/agents/driver.ts';
import { COMMON_EVENTS, type HookBehaviour } from '../../src/agents/hook-behaviour.ts';

const LONGEST_TIMEOUT = 600;

export const hookBehaviour: HookBehaviour = {
  tools: {
    ...{ shell: 'Bash', read: 'Read', write: 'Write', edit: 'Edit', skill: 'Skill', subagent: 'Agent' },
    ...{ fetch: 'FetchURL', 'to-do': 'TodoList' },
  },
  fires: {
    turn: [
      ...COMMON_EVENTS,
      ...['SessionStart:startup', 'TurnStarted:user', 'PostToolUseFailure:shell', 'PostToolUseFailure:read'],
      ...['SubagentStart', 'SubagentStop', 'Stop'],
    ],
    approval: ['PermissionRequest', 'PermissionResult'],
    resume: ['SessionStart:resume'],
    compact: ['PreCompact:manual', 'PostCompact:manual'],
  },
  otherEvents: [
    ...['SessionEnd', 'SessionHeartbeat', 'UserPromptQueued', 'TaskStarted'],
    ...['Notification', 'StopFailure', 'Interrupt'],
  ],
  // It kills a PostToolUse hook that still runs when the turn ends.
  unawaited: true,
  typed: { compact: '/compact' },
};

const EVENTS = [...Object.values(hookBehaviour.fires).flat(), ...hookBehaviour.otherEvents].map(
  (entry) => entry.split(':')[0],
);

/** One entry with another event, another key or a timeout out of range would make it drop every hook. */
export function form({ event, matcher, command, timeout }: PlainHook): HookForm | Lacks {
  if (!EVENTS.includes(event)) return { lacks: `Kimi Code has no ${event} event.` };
  return {
    entry: {
      event,
      // It reads a matcher as a regular expression, which `*` is not.
      ...(matcher && matcher !== '*' && { matcher }),
      command,
      ...(timeout !== undefined && timeout > 0 && { timeout: Math.min(timeout, LONGEST_TIMEOUT) }),
    },
  };
}
