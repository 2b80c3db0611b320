/** Compares what a provider relayed with what the mock played. */

import { isDeepStrictEqual } from 'node:util';
import { parseJson } from '../../../util/json.ts';
import { plural } from '../../../util/text.ts';
import { BROKEN_LINE, chunksOf, type MockName, type Play, STREAM_NAMES, TOOL_NAME, toolsOf } from '../mocks/streams.ts';
import { fail, show } from '../verdict.ts';
import { type AgentEvent, type AgentResult, eventsOf } from './events.ts';

/** The plays that answer the request. Asking a command for its version or its help is none. */
export function relevantPlays(plays: Play[], stream: string, required: MockName | undefined): [Play, ...Play[]] {
  const [first, ...rest] = plays.filter(({ args }) => !/^(--version|-[vVh]|--help)$/.test(args));
  if (!first) {
    fail(
      'The plugin never ran a mock, so its answer did not come from the tool.',
      'Start the command in CLAUDE_BIN, CODEX_BIN, GEMINI_BIN or OPENCODE_BIN (or on PATH), or call OPENAI_BASE_URL.',
    );
  }
  if (required && first.mock !== required) fail(`The plugin ran the ${first.mock} mock, not the ${required} one.`);
  if (STREAM_NAMES.includes(stream) && first.stream !== stream) {
    fail(
      `The mock played ${first.stream}, not ${stream}.`,
      "Pass the request's env on to the tool: it holds MOCK_SCENARIO.",
    );
  }
  return [first, ...rest];
}

/** The vendor's own parsers pass a line that they cannot read on as text. */
function withoutBrokenLine(text: string): string {
  return text.replace(`${BROKEN_LINE}\n`, '').replace(BROKEN_LINE, '');
}

/**
 * Outputs must spell the mock's text. One with `final` may instead repeat all the text so far; only where the mock's
 * own lines are cumulative may it also add to it. Chunks may be joined, but not all into one.
 */
export function checkText({ mock, steps }: Play, events: AgentEvent[]): void {
  const chunks = chunksOf(steps);
  const full = chunks.join('');
  let streamed = '';
  let pieces = 0;
  for (const output of eventsOf(events, 'output')) {
    const text = withoutBrokenLine(output.text);
    if (text === '' || (output.is_final && text.trim() === streamed.trim())) continue;
    const restates = output.is_final && full.startsWith(text) && text.length > streamed.length;
    if (restates && mock === 'codex') streamed = text;
    else if (full.startsWith(text, streamed.length)) streamed += text;
    else fail(`${nextChunk(chunks, streamed)}, but the plugin sent ${show(text)}.`);
    pieces++;
  }
  if (streamed.trimEnd() !== full.trimEnd()) fail(`${nextChunk(chunks, streamed)}, but no more output came.`);
  if (pieces === 1 && chunks.length > 1) {
    fail(`The mock's ${chunks.length} chunks came as one output.`, 'Send agent/output for each chunk as it is read.');
  }
}

function nextChunk(chunks: string[], streamed: string): string {
  let end = 0;
  for (const [index, chunk] of chunks.entries()) {
    end += chunk.length;
    if (end > streamed.length) return `Chunk ${index + 1} of ${chunks.length}, ${show(chunk)}, was due`;
  }
  return 'The text was complete';
}

export function checkOutput(plays: Play[], { output }: AgentResult): void {
  const texts = plays.map(({ steps }) => chunksOf(steps).join(''));
  if (![...texts, texts.join('')].some((text) => text.trim() === withoutBrokenLine(output).trim())) {
    fail(`The result's output is ${show(output)}, but the mock said ${show(texts.join(''))}.`);
  }
}

/** Results are paired with calls by order and content: the protocol gives them no id. */
export function checkTools({ mock, steps }: Play, events: AgentEvent[], followedUp: boolean): void {
  const uses = toolsOf(steps);
  const calls = eventsOf(events, 'toolCall');
  if (calls.length !== uses.length) {
    fail(`The mock made ${plural(uses.length, 'tool call')}, but the plugin relayed ${calls.length}.`);
  }
  for (const [index, call] of calls.entries()) {
    const input = typeof call.arguments === 'string' ? parseJson(call.arguments) : call.arguments;
    const due = uses[index]?.input;
    if (call.name === TOOL_NAME && isDeepStrictEqual(input, due)) continue;
    fail(
      `Tool call ${index + 1} is ${show(call.name)} with ${show(call.arguments)}, not "${TOOL_NAME}" with ${show(due)}.`,
    );
  }
  // A client of the server that sent a second request has run the tools itself, and the results are its own.
  if (followedUp) return;

  const outputs = mock === 'oai' ? [] : uses.map(({ output }) => output);
  const results = eventsOf(events, 'toolResult');
  if (results.length !== outputs.length) {
    fail(`The mock gave ${plural(outputs.length, 'tool result')}, but the plugin sent ${results.length}.`);
  }
  for (const [index, { output, success }] of results.entries()) {
    if (!JSON.stringify(output).includes(outputs[index] ?? '')) {
      fail(`Tool result ${index + 1} is ${show(output)}, but that call gave ${show(outputs[index])}.`);
    }
    if (!success) fail(`Tool result ${index + 1} is marked as failed, but the call succeeded.`);
  }
}

/** Returns a warning, if there is one to give. */
export function checkSessionIds(events: AgentEvent[], result: AgentResult): string | undefined {
  const ids = new Set([...events, result].map(({ session_id }) => session_id));
  const blank = ids.delete('');
  if (ids.size > 1)
    fail(`One run has several session ids: ${show([...ids])}.`, 'A host routes and cancels by that id.');
  return blank ? 'A notification or the result has no session_id.' : undefined;
}
