import { COMMON_EVENTS, type HookBehaviour } from '../../src/agents/hook-behaviour.ts';

export const hookBehaviour: HookBehaviour = {
  tools: { shell: 'Bash', read: 'Read', write: 'Write', edit: 'Edit', skill: 'Skill', subagent: 'Agent' },
  uiTools: ['AskUserQuestion', 'EnterPlanMode', 'ExitPlanMode'],
  fires: {
    turn: [
      ...COMMON_EVENTS,
      ...['SessionStart:startup', 'PostToolUseFailure:shell', 'PostToolBatch', 'MessageDisplay'],
      ...['SubagentStart', 'SubagentStop', 'Stop', 'SessionEnd:other'],
    ],
    approval: ['PermissionRequest'],
    resume: ['SessionStart:resume'],
    compact: ['PreCompact:manual', 'PostCompact:manual', 'SessionStart:compact'],
    clear: ['SessionStart:clear', 'SessionEnd:clear'],
    command: ['UserPromptExpansion'],
    init: ['Setup:init'],
    maintenance: ['Setup:maintenance'],
  },
  otherEvents: [
    ...['PermissionDenied', 'Notification', 'TaskCreated', 'TaskCompleted', 'StopFailure', 'TeammateIdle'],
    ...['InstructionsLoaded', 'ConfigChange', 'CwdChanged', 'DirectoryAdded', 'FileChanged', 'WorktreeCreate'],
    ...['WorktreeRemove', 'Elicitation', 'ElicitationResult', 'PreModelSwitch', 'PostModelSwitch'],
  ],
  inFrontmatter: ['skill', 'subagent'],
  typed: { compact: '/compact', clear: '/clear' },
  flags: { init: ['--init'], maintenance: ['--maintenance'] },
};
