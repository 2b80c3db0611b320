import { COMMON_EVENTS, type HookBehaviour } from '../../src/agents/hook-behaviour.ts';

export const hookBehaviour: HookBehaviour = {
  tools: { shell: 'Bash', write: 'apply_patch', edit: 'apply_patch', subagent: 'collaborationspawn_agent' },
  fires: {
    turn: [...COMMON_EVENTS, 'SessionStart:startup', 'SubagentStart', 'SubagentStop', 'Stop', 'SessionEnd:other'],
    approval: ['PermissionRequest'],
    resume: ['SessionStart:resume'],
    compact: ['PreCompact:manual', 'PostCompact:manual', 'SessionStart:compact'],
  },
  otherEvents: ['PreModelRequest', 'PostModelRequest', 'Interrupt'],
  typed: { compact: '/compact' },
};
