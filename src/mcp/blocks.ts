import { records } from '../model/dialect.ts';
import { asRecord } from '../util/json.ts';

/** One thing in a tool's result, a prompt or a resource. */
export type Block =
  | { kind: 'text' | 'embedded resource' | 'link'; text: string }
  | { kind: 'image' | 'audio' | 'embedded file'; data: string; mimeType: string }
  | { kind: 'structuredContent'; value: unknown };

function blockOf({ type, text, data, mimeType, uri, resource }: Record<string, unknown>): Block[] {
  if (type === 'resource_link') return [{ kind: 'link', text: String(uri) }];
  if (type === 'image' || type === 'audio') return [{ kind: type, data: String(data), mimeType: String(mimeType) }];
  if (type !== 'resource') return typeof text === 'string' ? [{ kind: 'text', text }] : [];
  const inner = asRecord(resource);
  return typeof inner.text === 'string'
    ? [{ kind: 'embedded resource', text: inner.text }]
    : [{ kind: 'embedded file', data: String(inner.blob), mimeType: String(inner.mimeType) }];
}

/** The blocks of the result of `tools/call`, `prompts/get` or `resources/read`. */
export function blocksOf(result: unknown): Block[] {
  const { content, structuredContent: value, messages, contents } = asRecord(result);
  const all = [
    ...records(content),
    ...records(messages).flatMap((message) => records([message.content].flat())),
    ...records(contents).map((resource) => ('text' in resource ? resource : { type: 'resource', resource })),
  ];
  return [...all.flatMap(blockOf), ...(value === undefined ? [] : [{ kind: 'structuredContent' as const, value }])];
}
