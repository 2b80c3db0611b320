/** What the mocks play. They are recordings of no real tool: their shapes suit the parsers of Animus. */

export const MOCK_COMMANDS = ['claude', 'codex', 'gemini', 'opencode'] as const;
export type MockCommand = (typeof MOCK_COMMANDS)[number];
export type MockName = MockCommand | 'oai';

export interface ToolUse {
  id: string;
  input: { cmd: string };
  output: string;
}

export const TOOL_NAME = 'shell';
export const BROKEN_LINE = '{"type":"cut-off","text":';
export const SLOW_STREAM = 'cancellation';
export const SLOW_CHUNK_MS = 50;
export const DEFAULT_STREAM = 'streaming-short';

/** A chunk of text, tool calls followed by their results, or a line of broken JSON. */
export type MockStep = string | { tools: ToolUse[] } | { broken: true };

/** One time that a mock was used. */
export interface Play {
  mock: MockName;
  stream: string;
  steps: MockStep[];
  /** A command's arguments, joined by spaces. */
  args: string;
  /** Whether it got to the end of its stream. */
  finished: boolean;
}

const numbered = (word: string, count: number) => Array.from({ length: count }, (_, index) => `${word}${index} `);
const shell = (cmd: string, output: string): ToolUse => ({ id: `call_${cmd}`, input: { cmd }, output });
const GREETING = ['Hello ', 'world', '!'];

const STREAMS = new Map<string, MockStep[]>([
  [DEFAULT_STREAM, GREETING],
  ['streaming-medium', numbered('word', 40)],
  ['streaming-long', numbered('token', 300)],
  ['tool-call-single', ['Looking up... ', { tools: [shell('ls', 'notes.txt')] }, 'done.']],
  [
    'tool-call-parallel',
    ['Parallel ops: ', { tools: [shell('pwd', '/project'), shell('whoami', 'tester')] }, 'complete.'],
  ],
  ['error-recovery', ['Working... ', { broken: true }, 'recovered.']],
  ['resume-session', GREETING],
  [SLOW_STREAM, numbered('cancel-token-', 120)],
]);

export const STREAM_NAMES: string[] = [...STREAMS.keys()];

export function stepsOf(mock: MockName, stream: string): MockStep[] {
  return mock === 'claude' && stream === SLOW_STREAM ? numbered('tick', 50) : (STREAMS.get(stream) ?? GREETING);
}

export function chunksOf(steps: MockStep[]): string[] {
  return steps.filter((step) => typeof step === 'string');
}

export function toolsOf(steps: MockStep[]): ToolUse[] {
  return steps.flatMap((step) => (typeof step === 'object' && 'tools' in step ? step.tools : []));
}
