import type { ProtocolPlan } from '../../src/agents/driver.ts';
import { jsonRpc } from '../../src/agents/protocols/json-rpc.ts';
import type { Protocol } from '../../src/agents/protocols/protocol.ts';
import { asRecord } from '../../src/util/json.ts';

/** `codex app-server`, which Codex's editor extension and desktop app use. */
export function appServer(approvalPolicy: string | object): ProtocolPlan {
  return { argv: () => ['codex', 'app-server'], protocol: protocol(approvalPolicy), elicits: true };
}

function protocol(approvalPolicy: string | object): Protocol {
  return {
    name: 'app-server',
    async connect(link) {
      let threadId: unknown;
      let endTurn: (complaint: string | undefined) => void = () => {};
      const request = jsonRpc(link, (method, params) => {
        // A subagent has a thread of its own, whose turns end too.
        if (method === 'turn/completed' && params.threadId === threadId) {
          const { error } = asRecord(params.turn);
          endTurn(error ? JSON.stringify(error) : undefined);
        }
        const tool = /^item\/(commandExecution|fileChange)\/requestApproval$/.exec(method)?.[1];
        if (tool)
          return { decision: link.approve({ tool, input: params.command ?? params.reason }) ? 'accept' : 'decline' };
        if (method !== 'mcpServer/elicitation/request') return undefined;
        if (asRecord(params._meta).codex_approval_kind !== 'mcp_tool_call') return link.elicit(String(params.message));
        return link.approve({ tool: 'mcpToolCall', input: params.message })
          ? { action: 'accept', content: {} }
          : { action: 'decline' };
      });

      await request('initialize', {
        clientInfo: { name: 'crosslab', version: '1' },
        capabilities: { experimentalApi: true },
      });
      link.send({ method: 'initialized' });
      const config = { projects: { [link.project]: { trust_level: 'trusted' } }, bypass_hook_trust: true };
      threadId = asRecord((await request('thread/start', { cwd: link.project, approvalPolicy, config })).thread).id;
      return (text) =>
        new Promise((resolve, reject) => {
          endTurn = resolve;
          // Codex's own clients turn this command into a request of its own.
          if (text === '/compact') request('thread/compact/start', { threadId }).catch(reject);
          else request('turn/start', { threadId, input: [{ type: 'text', text }] }).catch(reject);
        });
    },
  };
}
