import type { Protocol } from '../../src/agents/protocols/protocol.ts';
import { asRecord } from '../../src/util/json.ts';

/** What `pi --mode rpc` speaks. The response to a prompt says only that it was taken, and `agent_settled` ends the turn. */
export const rpc: Protocol = {
  name: 'RPC',
  async connect(link) {
    let endTurn: (complaint: string | undefined) => void = () => {};
    let complaint: string | undefined;

    link.receive = ({ type, id, method, success, error, data, message }) => {
      const { role, errorMessage } = asRecord(message);
      if (type === 'message_end' && role === 'assistant') complaint = errorMessage ? String(errorMessage) : undefined;
      if (type === 'agent_settled') endTurn(complaint);
      if (type === 'response' && !success) endTurn(String(error));
      // An extension took the prompt, so the model is not asked.
      if (type === 'response' && asRecord(data).disposition === 'handled') endTurn(undefined);
      // An extension's dialog would wait for ever. A headless run dismisses it too.
      if (type === 'extension_ui_request' && ['select', 'confirm', 'input', 'editor'].includes(String(method)))
        link.send({ type: 'extension_ui_response', id, cancelled: true });
    };
    return (message) =>
      new Promise((resolve) => {
        [endTurn, complaint] = [resolve, undefined];
        link.send({ type: 'prompt', message });
      });
  },
};
