import { isRecord } from '../util/json.ts';

/** A tool as the agent offered it to the model. */
export interface OfferedTool {
  name: string;
  namespace?: string;
  description?: string;
  /** Undefined where the agent gave only a name, or a tool that takes free text. */
  schema?: unknown;
  strict?: boolean;
  /** Which of Gemini's two fields held the schema. */
  schemaField?: 'parameters' | 'parametersJsonSchema';
  /** Named by an Anthropic `tool_reference`. */
  referenced?: boolean;
}

/** A piece of text that the agent supplied. The model's own words are never among them. */
export interface Supplied {
  role: 'system' | 'user' | 'tool';
  text: string;
  /** For a tool's result: the call that it answers. */
  callId?: string;
  isError?: boolean;
  /** The media types of the images, sounds and documents that came with it. */
  media?: string[];
}

/** What every dialect reads from a request's body. */
export interface Content {
  tools: OfferedTool[];
  supplied: Supplied[];
}

export interface ModelRequest extends Content {
  path: string;
  headers: Record<string, string | string[] | undefined>;
  /** The JSON as the agent sent it. */
  body: Record<string, unknown>;
}

export interface Call {
  name: string;
  namespace?: string | undefined;
  /** A string is the input of a tool that takes free text. */
  args: Record<string, unknown> | string;
}

export type ModelReply = { text: string } | { calls: (Call & { id: string })[] };

export interface Usage {
  input: number;
  output: number;
}

export interface Dialect {
  provider: 'anthropic' | 'openai' | 'gemini';
  api?: 'chat' | 'responses';
  /** Matches the path of a request for a completion. */
  route: RegExp;
  read(body: Record<string, unknown>): Content;
  write(reply: ModelReply, request: ModelRequest, usage: Usage): { type: string; body: string };
}

/** The objects in a list. Anything else counts as empty: a body is whatever the agent chose to send. */
export function records(value: unknown): Record<string, unknown>[] {
  return Array.isArray(value) ? value.filter(isRecord) : [];
}

/** Content that is a string, or a list of blocks with `text`. */
export function textOf(content: unknown): string {
  if (typeof content === 'string') return content;
  return records(content)
    .flatMap(({ text }) => (typeof text === 'string' ? [text] : []))
    .join('\n');
}

/** To spread into a `Supplied`. Every dialect gives a type beside the bytes, or at the start of a `data:` address. */
export function mediaOf(content: unknown): Pick<Supplied, 'media'> {
  const typesIn = (value: unknown): string[] => {
    if (Array.isArray(value)) return value.flatMap(typesIn);
    if (!isRecord(value) || typeof value.text === 'string') return [];
    const { data, media_type, mimeType, format } = value;
    if (typeof data === 'string' && (media_type ?? mimeType ?? format))
      return [String(media_type ?? mimeType ?? `audio/${format}`)];
    return Object.values(value).flatMap((it) =>
      typeof it === 'string' ? (/^data:([\w.+/-]+);base64,/.exec(it)?.[1] ?? []) : typesIn(it),
    );
  };
  const media = typesIn(content);
  return media.length > 0 ? { media } : {};
}

export function offered(tool: Record<string, unknown>, schema: unknown): OfferedTool {
  return {
    name: String(tool.name),
    ...(typeof tool.description === 'string' && { description: tool.description }),
    ...(schema !== undefined && { schema }),
    ...(tool.strict === true && { strict: true }),
  };
}

export function json(value: unknown): { type: string; body: string } {
  return { type: 'application/json', body: JSON.stringify(value) };
}

/** Server-sent events. One that has a `type` is named after it. */
export function eventStream(events: (Record<string, unknown> | string)[]): { type: string; body: string } {
  const frame = (event: (typeof events)[number]) =>
    typeof event === 'string'
      ? `data: ${event}\n\n`
      : `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`;
  return { type: 'text/event-stream', body: events.map(frame).join('') };
}
