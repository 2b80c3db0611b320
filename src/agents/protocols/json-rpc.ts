import { asRecord } from '../../util/json.ts';
import type { AgentLink, ProtocolMessage } from './protocol.ts';

const METHOD_NOT_FOUND = { code: -32601, message: 'Method not found' };

/** Takes a request or a notification of the agent's. What it returns is the result; undefined refuses a request. */
export type RpcHandler = (method: string, params: ProtocolMessage) => unknown;

/** JSON-RPC in both directions. Returns what sends a request, and rejects if the agent answers with an error. */
export function jsonRpc(link: AgentLink, handle: RpcHandler) {
  const pending = new Map<unknown, (response: ProtocolMessage) => void>();
  link.receive = (message) => {
    const { id, method, params } = message;
    if (typeof method !== 'string') return pending.get(id)?.(message);
    const result = handle(method, asRecord(params));
    if (id === undefined) return;
    link.send({ jsonrpc: '2.0', id, ...(result === undefined ? { error: METHOD_NOT_FOUND } : { result }) });
  };
  return async (method: string, params: ProtocolMessage): Promise<ProtocolMessage> => {
    const id = pending.size + 1;
    const answered = new Promise<ProtocolMessage>((resolve) => pending.set(id, resolve));
    link.send({ jsonrpc: '2.0', id, method, params });
    const { result, error } = await answered;
    if (error) throw new Error(`${method}: ${JSON.stringify(error)}`);
    return asRecord(result);
  };
}
