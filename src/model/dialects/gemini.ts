import { isRecord } from '../../util/json.ts';
import { type Dialect, eventStream, json, mediaOf, offered, records, type Supplied, textOf } from '../dialect.ts';

function result({ id, response, parts }: Record<string, unknown>): Supplied {
  const { output, error } = isRecord(response) ? response : {};
  const text = error ?? output ?? response;
  return {
    role: 'tool',
    text: typeof text === 'string' ? text : JSON.stringify(text ?? ''),
    callId: String(id),
    isError: error !== undefined,
    ...mediaOf(parts),
  };
}

/** Gemini generateContent. */
export const gemini: Dialect = {
  provider: 'gemini',
  route: /:(streamGenerateContent|generateContent)/,

  read(body) {
    const parts = records(body.contents).flatMap(({ role, parts }) => (role === 'model' ? [] : records(parts)));
    const supplied = parts.flatMap((part): Supplied[] => {
      if (isRecord(part.functionResponse)) return [result(part.functionResponse)];
      if (part.inlineData) return [{ role: 'user', text: '', ...mediaOf(part) }];
      return typeof part.text === 'string' ? [{ role: 'user', text: part.text }] : [];
    });
    const system = isRecord(body.systemInstruction) ? textOf(body.systemInstruction.parts) : '';
    const tools = records(body.tools)
      .flatMap((tool) => records(tool.functionDeclarations))
      .map((tool) => {
        const schemaField =
          'parametersJsonSchema' in tool ? ('parametersJsonSchema' as const) : ('parameters' as const);
        return { ...offered(tool, tool[schemaField]), schemaField };
      });
    return { supplied: [{ role: 'system', text: system }, ...supplied], tools };
  },

  write(reply, { path }, { input, output }) {
    const parts =
      'text' in reply
        ? [{ text: reply.text }]
        : reply.calls.map(({ id, name, args }) => ({ functionCall: { id, name, args } }));
    const response = {
      candidates: [{ index: 0, content: { role: 'model', parts }, finishReason: 'STOP' }],
      usageMetadata: { promptTokenCount: input, candidatesTokenCount: output, totalTokenCount: input + output },
    };
    return path.includes(':streamGenerateContent') ? eventStream([response]) : json(response);
  },
};
