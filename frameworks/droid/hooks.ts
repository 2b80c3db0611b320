import { COMMON_EVENTS, type HookBehaviour } from '../../src/agents/hook-behaviour.ts';

export const hookBehaviour: HookBehaviour = {
  tools: {
    ...{ shell: 'Execute', read: 'Read', write: 'Create', edit: 'Edit' },
    ...{ skill: 'Skill', subagent: 'Task' },
  },
  fires: {
    turn: [...COMMON_EVENTS, 'SessionStart:startup', 'Stop', 'SessionEnd:other'],
    approval: ['Notification:permission_prompt'],
    compact: ['PreCompact:auto', 'SessionStart:resume', 'SessionStart:compact'],
  },
  otherEvents: ['SubagentStop'],
  typed: { compact: '/compact' },
};
