import { randomUUID } from 'node:crypto';
import { type Dialect, eventStream, json, mediaOf, offered, records, type Supplied, textOf } from '../dialect.ts';

/** Anthropic Messages. */
export const anthropic: Dialect = {
  provider: 'anthropic',
  route: /\/messages(\?|$)/,

  read(body) {
    const supplied: Supplied[] = [{ role: 'system', text: textOf(body.system) }];
    const referenced = new Set<unknown>();
    for (const { role, content } of records(body.messages)) {
      if (role !== 'user' && role !== 'system') continue;
      for (const block of typeof content === 'string' ? [{ text: content }] : records(content)) {
        if (typeof block.text === 'string') supplied.push({ role, text: block.text });
        else if ('tool_use_id' in block) {
          const isError = block.is_error === true;
          supplied.push({
            role: 'tool',
            text: textOf(block.content),
            callId: String(block.tool_use_id),
            isError,
            ...mediaOf(block.content),
          });
          for (const { tool_name } of records(block.content)) referenced.add(tool_name);
        } else if ('source' in block) supplied.push({ role, text: '', ...mediaOf(block) });
      }
    }
    const tools = records(body.tools).map((tool) => ({
      ...offered(tool, tool.input_schema),
      ...(referenced.has(tool.name) && { referenced: true }),
    }));
    return { supplied, tools };
  },

  write(reply, { body }, { input, output }) {
    const blocks =
      'text' in reply
        ? [{ type: 'text', text: reply.text }]
        : reply.calls.map(({ id, name, args }) => ({ type: 'tool_use', id, name, input: args }));
    const stop = { stop_reason: 'text' in reply ? 'end_turn' : 'tool_use', stop_sequence: null };
    const usage = { input_tokens: input, output_tokens: output };
    const message = { id: `msg_${randomUUID()}`, type: 'message', role: 'assistant', model: body.model, usage };
    if (!body.stream) return json({ ...message, ...stop, content: blocks });
    return eventStream([
      { type: 'message_start', message: { ...message, content: [], stop_reason: null, stop_sequence: null } },
      ...blocks.flatMap((block, index) => {
        const [empty, delta] =
          'text' in block
            ? [{ text: '' }, { type: 'text_delta', text: block.text }]
            : [{ input: {} }, { type: 'input_json_delta', partial_json: JSON.stringify(block.input) }];
        return [
          { type: 'content_block_start', index, content_block: { ...block, ...empty } },
          { type: 'content_block_delta', index, delta },
          { type: 'content_block_stop', index },
        ];
      }),
      { type: 'message_delta', delta: stop, usage },
      { type: 'message_stop' },
    ]);
  },
};
