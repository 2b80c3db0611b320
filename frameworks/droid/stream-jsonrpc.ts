import { jsonRpc } from '../../src/agents/protocols/json-rpc.ts';
import type { AgentLink, Protocol, ProtocolMessage, SendPrompt } from '../../src/agents/protocols/protocol.ts';
import { messageOf } from '../../src/contract/errors.ts';
import { records } from '../../src/model/dialect.ts';
import { asRecord } from '../../src/util/json.ts';

/** Droid wants each message to name its type and a version, and takes only strings as ids. */
function inEnvelope(link: AgentLink): AgentLink {
  const inner: AgentLink = {
    ...link,
    send: (message) =>
      link.send({
        ...message,
        id: String(message.id),
        type: message.method ? 'request' : 'response',
        factoryApiVersion: '1.0.0',
      }),
  };
  link.receive = (message) => inner.receive(message.method ? message : { ...message, id: Number(message.id) });
  return inner;
}

/** What `droid exec --input-format stream-jsonrpc` speaks. Flags do not reach its session, so `settings` must. */
export const streamJsonRpc = (settings: ProtocolMessage): Protocol => ({
  name: 'stream-jsonrpc',
  async connect(link) {
    let endTurn: (complaint: string | undefined) => void = () => {};
    const request = jsonRpc(inEnvelope(link), (method, { notification, toolUses }) => {
      const { type, reason } = asRecord(notification);
      if (type === 'agent_turn_completed') endTurn(/error/.test(String(reason)) ? String(reason) : undefined);
      if (method !== 'droid.request_permission') return undefined;
      const answers = records(toolUses)
        .map(({ toolUse }) => asRecord(toolUse))
        .map(({ name, input }) => link.approve({ tool: String(name), input }));
      return { selectedOption: answers.every(Boolean) ? 'proceed_once' : 'cancel' };
    });
    await request('droid.initialize_session', { machineId: 'lab', cwd: link.project, ...settings });
    const send: SendPrompt = (text) =>
      new Promise((resolve, reject) => {
        endTurn = resolve;
        request('droid.add_user_message', { text }).catch(reject);
      });
    /** This command is a client's work: Droid makes a new session of the summary, and the client moves there. */
    async function compact(): Promise<undefined> {
      const { newSessionId } = await request('droid.compact_session', {});
      await request('droid.load_session', { sessionId: newSessionId });
    }
    return (text) => (text === '/compact' ? compact() : send(text)).catch(messageOf);
  },
});
