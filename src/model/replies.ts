/** Reads what a provider answered: the mirror image of a dialect's `write`. */

import { createParser } from 'eventsource-parser';
import { asRecord, isRecord, parseJson } from '../util/json.ts';
import { type Call, type Dialect, records, textOf, type Usage } from './dialect.ts';

type Json = Record<string, unknown>;

export interface ModelAnswer {
  text: string;
  calls: Call[];
  /** Cached and reasoning tokens included. Undefined if the provider reported none. */
  usage: Usage | undefined;
}

const string = (value: unknown) => (typeof value === 'string' ? value : '');
const count = (value: unknown) => (typeof value === 'number' && value > 0 ? Math.round(value) : 0);

function callOf(name: unknown, args: unknown, namespace?: unknown): Call {
  const value = typeof args === 'string' ? (parseJson(args || '{}') ?? args) : args;
  return {
    name: String(name),
    ...(typeof namespace === 'string' && { namespace }),
    args: isRecord(value) ? value : string(args),
  };
}

/** Later reports of a figure replace earlier ones: providers send running totals. */
function usageOf(reports: unknown[], inputs: string[], outputs: string[]): Usage | undefined {
  const sum = (keys: string[]) =>
    keys.reduce((total, key) => total + (reports.map((it) => count(asRecord(it)[key])).findLast(Boolean) ?? 0), 0);
  const usage = { input: sum(inputs), output: sum(outputs) };
  return usage.input + usage.output > 0 ? usage : undefined;
}

function anthropic(events: Json[]): ModelAnswer {
  const blocks = new Map<unknown, Json>(records(events[0]?.content).entries());
  for (const { index, content_block, delta } of events) {
    if (isRecord(content_block)) blocks.set(index, content_block);
    const block = blocks.get(index);
    if (!block || !isRecord(delta)) continue;
    block.text = string(block.text) + string(delta.text);
    block.json = string(block.json) + string(delta.partial_json);
  }
  const ofType = (wanted: string) => [...blocks.values()].filter(({ type }) => type === wanted);
  return {
    text: textOf(ofType('text')),
    calls: ofType('tool_use').map(({ name, json, input }) => callOf(name, json || input)),
    usage: usageOf(
      events.map(({ message, usage }) => usage ?? asRecord(message).usage),
      ['input_tokens', 'cache_creation_input_tokens', 'cache_read_input_tokens'],
      ['output_tokens'],
    ),
  };
}

function chat(events: Json[]): ModelAnswer {
  const pieces = events.map(({ choices }) => records(choices)[0]).map((it) => asRecord(it?.delta ?? it?.message));
  const calls = new Map<unknown, { name: string; args: string }>();
  for (const piece of pieces.flatMap(({ tool_calls }) => records(tool_calls))) {
    const key = piece.index ?? piece.id;
    const call = calls.get(key) ?? { name: '', args: '' };
    const added = asRecord(piece.function ?? piece.custom);
    calls.set(key, { name: call.name || string(added.name), args: call.args + string(added.arguments ?? added.input) });
  }
  return {
    text: pieces.map(({ content }) => textOf(content)).join(''),
    calls: [...calls.values()].map(({ name, args }) => callOf(name, args)),
    usage: usageOf(
      events.map(({ usage }) => usage),
      ['prompt_tokens'],
      ['completion_tokens'],
    ),
  };
}

function responses(events: Json[]): ModelAnswer {
  const whole = events.map((event) => asRecord(event.response ?? event));
  const streamed = records(events.map(({ type, item }) => type === 'response.output_item.done' && item));
  const items = streamed.length > 0 ? streamed : records(whole.at(-1)?.output);
  return {
    text: textOf(items.flatMap(({ type, content }) => (type === 'message' ? content : []))),
    calls: items
      .filter(({ type }) => string(type).endsWith('_call'))
      .map(({ type, name = string(type).replace(/_call$/, ''), namespace, ...item }) =>
        callOf(name, item.arguments ?? item.input ?? item.action, namespace),
      ),
    usage: usageOf(
      whole.map(({ usage }) => usage),
      ['input_tokens'],
      ['output_tokens'],
    ),
  };
}

function gemini(events: Json[]): ModelAnswer {
  const parts = events.flatMap(({ candidates }) => records(asRecord(records(candidates)[0]?.content).parts));
  return {
    text: parts.map(({ text, thought }) => (thought ? '' : string(text))).join(''),
    calls: records(parts.map(({ functionCall }) => functionCall)).map(({ name, args }) => callOf(name, args ?? {})),
    usage: usageOf(
      events.map(({ usageMetadata }) => usageMetadata),
      ['promptTokenCount', 'toolUsePromptTokenCount'],
      ['candidatesTokenCount', 'thoughtsTokenCount'],
    ),
  };
}

/** The objects in a reply's body: one for plain JSON, one an event for a stream. None if it is neither. */
export function eventsIn(type: string, body: string): Json[] {
  if (!/event-stream/i.test(type)) return records([parseJson(body)].flat());
  const events: unknown[] = [];
  createParser({ onEvent: ({ data }) => events.push(parseJson(data)) }).feed(`${body}\n\n`);
  return records(events);
}

export function readAnswer({ provider, api = 'chat' }: Dialect, events: Json[]): ModelAnswer {
  return { anthropic, gemini, openai: { chat, responses }[api] }[provider](events);
}

/** The provider's account of a failure. In a stream it can follow a status of 200. */
export function errorIn(events: Json[]): string | undefined {
  for (const event of events) {
    const error = event.error ?? asRecord(event.response).error ?? (event.type === 'error' ? event : undefined);
    if (error) return string(error) || string(asRecord(error).message) || JSON.stringify(error);
  }
  return undefined;
}
