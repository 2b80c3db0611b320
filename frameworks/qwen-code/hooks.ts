import { COMMON_EVENTS, type HookBehaviour } from '../../src/agents/hook-behaviour.ts';

export const hookBehaviour: HookBehaviour = {
  tools: {
    ...{ shell: 'run_shell_command', read: 'read_file', write: 'write_file', edit: 'edit' },
    ...{ skill: 'skill', subagent: 'agent' },
  },
  uiTools: ['ask_user_question', 'exit_plan_mode'],
  fires: {
    turn: [
      ...COMMON_EVENTS,
      ...['SessionStart:startup', 'PostToolUseFailure:shell', 'PostToolBatch', 'MessageDisplay'],
      ...['SubagentStart', 'SubagentStop', 'Stop'],
    ],
    // A headless run ends without its SessionEnd hooks.
    approval: ['PermissionRequest', 'Notification:permission_prompt', 'SessionEnd:prompt_input_exit'],
    resume: ['SessionStart:resume'],
    compact: ['PreCompact:manual'],
    command: ['UserPromptExpansion'],
  },
  otherEvents: [
    ...['PermissionDenied', 'PostCompact', 'InstructionsLoaded', 'StopFailure'],
    ...['SessionDelete', 'TodoCreated', 'TodoCompleted'],
  ],
  inFrontmatter: ['skill', 'subagent'],
  typed: { compact: '/compress' },
};
