import { COMMON_EVENTS, type HookBehaviour } from '../../src/agents/hook-behaviour.ts';

export const hookBehaviour: HookBehaviour = {
  tools: {
    ...{ shell: 'run_terminal_command', read: 'read_file', write: 'write', edit: 'search_replace' },
    subagent: 'spawn_subagent',
  },
  fires: {
    // Its guide promises the sources `startup` and `resume`. It sends `new` and `load`, and so misses such a matcher.
    turn: [
      ...COMMON_EVENTS,
      ...['SessionStart:new', 'SessionStart:startup', 'PostToolUseFailure:tool'],
      ...['SubagentStart', 'SubagentStop', 'Stop', 'SessionEnd:shutdown'],
    ],
    approval: ['Notification:permission_prompt'],
    resume: ['SessionStart:load', 'SessionStart:resume'],
    compact: ['PreCompact:manual'],
  },
  // It refuses the scripted model's summary as too short, so no compaction ends.
  otherEvents: ['PostCompact', 'PermissionDenied', 'StopFailure', 'StopCancelled'],
  grantsAsks: true,
  typed: { compact: '/compact' },
};
