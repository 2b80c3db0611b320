import { randomUUID } from 'node:crypto';
import { isRecord } from '../../util/json.ts';
import { type Dialect, eventStream, json, mediaOf, offered, records, type Supplied, textOf } from '../dialect.ts';

/** A lone tool that the model must call is a form for its answer, as in a request for a title. It offers no action. */
const asksForForm = ({ tools, tool_choice }: Record<string, unknown>) =>
  isRecord(tool_choice) && records(tools).length === 1;

/** OpenAI Chat Completions. */
export const chat: Dialect = {
  provider: 'openai',
  api: 'chat',
  route: /\/chat\/completions(\?|$)/,

  read: (body) => ({
    supplied: records(body.messages).flatMap(({ role, content, tool_call_id }): Supplied[] => {
      const text = textOf(content);
      if (role === 'tool') return [{ role, text, callId: String(tool_call_id), ...mediaOf(content) }];
      return role === 'assistant' ? [] : [{ role: role === 'user' ? role : 'system', text, ...mediaOf(content) }];
    }),
    tools: records(asksForForm(body) ? [] : body.tools).flatMap((tool) => {
      const definition = tool[String(tool.type)];
      return isRecord(definition) ? [offered(definition, definition.parameters)] : [];
    }),
  }),

  write(reply, { body }, { input, output }) {
    const message =
      'text' in reply
        ? { role: 'assistant', content: reply.text }
        : {
            role: 'assistant',
            content: null,
            tool_calls: reply.calls.map(({ id, name, args }, index) => ({
              index,
              id,
              type: 'function',
              function: { name, arguments: JSON.stringify(args) },
            })),
          };
    const finish_reason = 'text' in reply ? 'stop' : 'tool_calls';
    const usage = { prompt_tokens: input, completion_tokens: output, total_tokens: input + output };
    const common = { id: `chatcmpl-${randomUUID()}`, created: Math.floor(Date.now() / 1000), model: body.model };
    if (!body.stream) {
      return json({ ...common, object: 'chat.completion', choices: [{ index: 0, message, finish_reason }], usage });
    }
    const chunk = { ...common, object: 'chat.completion.chunk' };
    return eventStream([
      { ...chunk, choices: [{ index: 0, delta: message, finish_reason: null }] },
      { ...chunk, choices: [{ index: 0, delta: {}, finish_reason }] },
      { ...chunk, choices: [], usage },
      '[DONE]',
    ]);
  },
};
