import { messageOf } from '../../contract/errors.ts';
import { records } from '../../model/dialect.ts';
import { asRecord } from '../../util/json.ts';
import { jsonRpc } from './json-rpc.ts';
import type { Protocol } from './protocol.ts';

/**
 * The Agent Client Protocol, version 1. The lab offers no files and no terminal, so agents use their own tools.
 * `modeId` is for an agent whose mode no flag sets.
 */
export const acpIn = (modeId?: string): Protocol => ({
  name: 'ACP',
  async connect(link) {
    const request = jsonRpc(link, (method, { toolCall, options }) => {
      if (method !== 'session/request_permission') return undefined;
      const { kind, title, rawInput } = asRecord(toolCall);
      const allowed = link.approve({ tool: String(kind ?? title), input: rawInput ?? title });
      const option = records(options).find((it) => it.kind === (allowed ? 'allow_once' : 'reject_once'));
      return { outcome: option ? { outcome: 'selected', optionId: option.optionId } : { outcome: 'cancelled' } };
    });
    await request('initialize', { protocolVersion: 1, clientCapabilities: {} });
    const { sessionId } = await request('session/new', { cwd: link.project, mcpServers: [] });
    if (modeId) await request('session/set_mode', { sessionId, modeId });
    return (text) =>
      request('session/prompt', { sessionId, prompt: [{ type: 'text', text }] }).then(() => undefined, messageOf);
  },
});

export const acp: Protocol = acpIn();
