import { COMMON_EVENTS, type HookBehaviour } from '../../src/agents/hook-behaviour.ts';

export const hookBehaviour: HookBehaviour = {
  tools: { shell: 'Bash', read: 'Read', write: 'Write', edit: 'Edit', skill: 'skill', subagent: 'Agent' },
  fires: {
    turn: [
      ...COMMON_EVENTS,
      ...['SessionStart:startup', 'PostToolUseFailure:read'],
      ...['SubagentStart', 'SubagentStop', 'Stop', 'SessionEnd:complete'],
    ],
    approval: ['PermissionRequest', 'Notification:permission_prompt'],
    resume: ['SessionStart:resume'],
    compact: ['PreCompact:manual'],
  },
  otherEvents: ['ErrorOccurred'],
  typed: { compact: '/compact' },
};
