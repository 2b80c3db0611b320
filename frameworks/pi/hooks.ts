import { COMMON_EVENTS, type HookBehaviour } from '../../src/agents/hook-behaviour.ts';
import { tapModule } from './tap-module.ts';

/** framework.yaml gives the usual names of Pi's events. */
export const hookBehaviour: HookBehaviour = {
  tools: { shell: 'bash', read: 'read', write: 'write', edit: 'edit' },
  fires: {
    turn: [
      ...COMMON_EVENTS,
      ...['SessionStart:startup', 'SessionEnd', 'resources_discover', 'input', 'context', 'context_with_system'],
      ...['agent_start', 'agent_end', 'agent_before_settle', 'agent_settled', 'turn_start', 'turn_end'],
      ...['message_start', 'message_update', 'message_end', 'tool_execution_start', 'tool_execution_end'],
      ...['before_provider_headers', 'before_provider_request', 'after_provider_response', 'provider_stream_event'],
    ],
  },
  otherEvents: [
    ...['project_trust', 'mcp_servers_change', 'session_info_changed', 'session_before_switch', 'session_before_fork'],
    ...['session_before_compact', 'session_compact', 'session_compact_failed', 'session_before_tree', 'session_tree'],
    ...['ui_prompt_start', 'ui_prompt_end', 'tool_execution_update', 'cache_warming_decision'],
    ...['model_select', 'thinking_level_select', 'user_bash'],
  ],
  tapModule,
  skipsHiddenScripts: true,
};
