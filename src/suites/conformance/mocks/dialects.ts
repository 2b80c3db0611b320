import { BROKEN_LINE, type MockCommand, TOOL_NAME as name, stepsOf, type ToolUse } from './streams.ts';

interface MockDialect {
  /** Fields of every line. */
  common?: object;
  opening: object[];
  chunk(text: string, soFar: string): object;
  tools(uses: ToolUse[]): object[];
  closing(full: string): object[];
}

const item = (content: object) => ({ type: 'item.completed', item: content });

const DIALECTS: Record<MockCommand, (stream: string) => MockDialect> = {
  claude: (stream) => ({
    common: { session_id: `mock-session-${stream}` },
    opening: [{ type: 'system', subtype: 'init' }],
    chunk: (text) => ({ type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text } }),
    tools: (uses) => [
      { type: 'assistant', message: { content: uses.map(({ id, input }) => ({ type: 'tool_use', id, name, input })) } },
      {
        type: 'user',
        message: { content: uses.map(({ id, output }) => ({ type: 'tool_result', tool_use_id: id, content: output })) },
      },
    ],
    closing: (result) => [
      { type: 'result', subtype: 'success', result, is_error: false, duration_ms: 1, num_turns: 1 },
    ],
  }),
  codex: (stream) => ({
    opening: [{ type: 'thread.started', thread_id: `mock-codex-${stream}` }, { type: 'turn.started' }],
    chunk: (_, soFar) => item({ type: 'agent_message', text: soFar }),
    tools: (uses) => [
      ...uses.map(({ id, input }) =>
        item({ type: 'function_call', call_id: id, name, arguments: JSON.stringify(input) }),
      ),
      ...uses.map(({ id, output }) => item({ type: 'function_call_output', call_id: id, output })),
    ],
    closing: () => [{ type: 'turn.completed', usage: { input_tokens: 4, output_tokens: 8 } }],
  }),
  gemini: (stream) => ({
    opening: [{ session_id: `mock-gemini-${stream}` }],
    chunk: (text) => ({ type: 'partialResult', partialResult: { text } }),
    tools: (uses) => [
      ...uses.map(({ input }) => ({ type: 'functionCall', functionCall: { name, args: input } })),
      ...uses.map(({ output }) => ({
        type: 'functionResponse',
        functionResponse: { name, response: { stdout: output } },
      })),
    ],
    closing: (response) => [{ response }, { stats: { promptTokenCount: 4, candidatesTokenCount: 8 } }],
  }),
  opencode: () => ({
    opening: [],
    chunk: (text) => ({ type: 'text', text }),
    tools: (uses) => [
      ...uses.map(({ id, input }) => ({ type: 'tool_use', tool_use: { id, name, input } })),
      ...uses.map(({ id, output }) => ({ type: 'tool_result', tool_result: { tool_use_id: id, content: output } })),
    ],
    closing: (content) => [{ content }],
  }),
};

/** All that a mock command prints for a stream. */
export function renderStream(mock: MockCommand, stream: string): string {
  const dialect = DIALECTS[mock](stream);
  const line = (value: object) => JSON.stringify({ ...value, ...dialect.common });
  let soFar = '';
  const body = stepsOf(mock, stream).flatMap((step) => {
    if (typeof step !== 'string') return 'tools' in step ? dialect.tools(step.tools).map(line) : BROKEN_LINE;
    soFar += step;
    return line(dialect.chunk(step, soFar));
  });
  return `${[...dialect.opening.map(line), ...body, ...dialect.closing(soFar).map(line)].join('\n')}\n`;
}
