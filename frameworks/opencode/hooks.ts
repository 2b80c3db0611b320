import { COMMON_EVENTS, type HookBehaviour } from '../../src/agents/hook-behaviour.ts';
import { tapModule } from './tap-module.ts';

export const hookBehaviour: HookBehaviour = {
  tools: { shell: 'bash', read: 'read', write: 'write', edit: 'edit', skill: 'skill', subagent: 'task' },
  fires: {
    turn: [
      ...COMMON_EVENTS,
      ...['config', 'event', 'chat.params', 'chat.headers', 'shell.env', 'tool.definition'],
      ...['experimental.chat.system.transform', 'experimental.chat.messages.transform', 'experimental.text.complete'],
    ],
    compact: ['PreCompact:manual'],
  },
  otherEvents: ['command.execute.before', 'experimental.compaction.autocontinue'],
  typed: { compact: '/compact' },
  tapModule,
};
