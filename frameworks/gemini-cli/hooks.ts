import { COMMON_EVENTS, type HookBehaviour } from '../../src/agents/hook-behaviour.ts';

export const hookBehaviour: HookBehaviour = {
  tools: {
    ...{ shell: 'run_shell_command', read: 'read_file', write: 'write_file', edit: 'replace' },
    ...{
      skill: 'activate_skill',
      subagent: 'invoke_agent',
      search: 'grep_search',
      glob: 'glob',
      list: 'list_directory',
    },
    ...{ fetch: 'web_fetch', 'web search': 'google_web_search' },
  },
  uiTools: ['ask_user', 'exit_plan_mode'],
  fires: {
    // It runs the hooks for compaction before every request, when it only weighs whether to compact.
    turn: [
      ...COMMON_EVENTS,
      ...['SessionStart:startup', 'PreCompact:auto', 'Stop', 'SessionEnd:exit'],
      ...['BeforeModel', 'AfterModel', 'BeforeToolSelection'],
    ],
    resume: ['SessionStart:resume'],
  },
  otherEvents: ['Notification'],
};
