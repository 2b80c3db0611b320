import { randomUUID } from 'node:crypto';
import {
  type Call,
  type Dialect,
  eventStream,
  json,
  mediaOf,
  type OfferedTool,
  offered,
  records,
  type Supplied,
  textOf,
} from '../dialect.ts';

/** The one built-in tool that the client runs. It has a type and no name. */
const TOOL_SEARCH = 'tool_search';

function toolsIn(list: unknown, namespace?: string): OfferedTool[] {
  return records(list).flatMap((tool) => {
    if (tool.type === 'namespace') return toolsIn(tool.tools, String(tool.name));
    return [{ ...offered({ name: tool.type, ...tool }, tool.parameters), ...(namespace && { namespace }) }];
  });
}

function callItem({ id, name, namespace, args }: Call & { id: string }) {
  const item = { id: `item_${id}`, call_id: id, status: 'completed' };
  if (name === TOOL_SEARCH) return { ...item, type: 'tool_search_call', execution: 'client', arguments: args };
  return typeof args === 'string'
    ? { ...item, type: 'custom_tool_call', name, namespace, input: args }
    : { ...item, type: 'function_call', name, namespace, arguments: JSON.stringify(args) };
}

/** OpenAI Responses. Tools may also come in input items, and inside namespaces. */
export const responses: Dialect = {
  provider: 'openai',
  api: 'responses',
  route: /\/responses(\?|$)/,

  read(body) {
    const items = typeof body.input === 'string' ? [{ role: 'user', content: body.input }] : records(body.input);
    const supplied = items.flatMap((item: Record<string, unknown>): Supplied[] => {
      if (String(item.type).endsWith('_output')) {
        return [{ role: 'tool', text: textOf(item.output), callId: String(item.call_id), ...mediaOf(item.output) }];
      }
      if (item.role === 'assistant' || item.content === undefined) return [];
      return [
        { role: item.role === 'system' || item.role === 'developer' ? 'system' : 'user', text: textOf(item.content) },
      ];
    });
    return {
      supplied: [{ role: 'system', text: textOf(body.instructions) }, ...supplied],
      tools: [...toolsIn(body.tools), ...records(body.input).flatMap((item) => toolsIn(item.tools))],
    };
  },

  write(reply, { body }, { input, output }) {
    const id = randomUUID();
    const message = (text: string) => ({
      id: `msg_${id}`,
      type: 'message',
      role: 'assistant',
      status: 'completed',
      content: [{ type: 'output_text', text, annotations: [] }],
    });
    const items = 'text' in reply ? [message(reply.text)] : reply.calls.map(callItem);
    const started = { id: `resp_${id}`, object: 'response', model: body.model, status: 'in_progress', output: [] };
    const usage = { input_tokens: input, output_tokens: output, total_tokens: input + output };
    const response = { ...started, status: 'completed', output: items, usage };
    if (!body.stream) return json(response);
    return eventStream([
      { type: 'response.created', response: started },
      ...items.map((item, index) => ({ type: 'response.output_item.done', output_index: index, item })),
      { type: 'response.completed', response },
    ]);
  },
};
