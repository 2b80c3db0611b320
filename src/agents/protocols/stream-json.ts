import { asRecord } from '../../util/json.ts';
import type { Protocol, ProtocolMessage } from './protocol.ts';

/** What `--input-format stream-json --output-format stream-json` speaks: user messages in, a `result` for each out. */
export const streamJson: Protocol = {
  name: 'stream-json',
  async connect(link) {
    let endTurn: (complaint: string | undefined) => void = () => {};
    const withdrawn = new Set<unknown>();

    function answer({ subtype, tool_name, input, message }: ProtocolMessage): ProtocolMessage {
      if (subtype === 'elicitation') return { subtype: 'success', response: link.elicit(String(message)) };
      if (subtype !== 'can_use_tool') return { subtype: 'error', error: `The lab does not answer ${subtype}.` };
      const response = link.approve({ tool: String(tool_name), input })
        ? { behavior: 'allow', updatedInput: input }
        : { behavior: 'deny', message: 'The user refused.' };
      return { subtype: 'success', response };
    }

    link.receive = ({ type, request, request_id, is_error, result, errors }) => {
      if (type === 'result') endTurn(is_error ? JSON.stringify(result ?? errors ?? 'an error') : undefined);
      if (type === 'control_cancel_request') withdrawn.add(request_id);
      if (type !== 'control_request') return;
      void link.hesitate().then(() => {
        if (!withdrawn.has(request_id))
          link.send({ type: 'control_response', response: { ...answer(asRecord(request)), request_id } });
      });
    };
    return (content) =>
      new Promise((resolve) => {
        endTurn = resolve;
        link.send({ type: 'user', message: { role: 'user', content } });
      });
  },
};
