import { isRecord } from '../util/json.ts';

export type Key = string | number;
export type KeyPath = Key[];

/** Offsets into a text, as [start, end). */
export interface Span {
  start: number;
  end: number;
}

export function splice(text: string, start: number, end: number, insert = ''): string {
  return text.slice(0, start) + insert + text.slice(end);
}

export function newlineOf(text: string): string {
  return /\r?\n/.exec(text)?.[0] ?? '\n';
}

export function lineStart(text: string, at: number): number {
  return at === 0 ? 0 : text.lastIndexOf('\n', at - 1) + 1;
}

/** Where the line's break begins, or the text ends. */
export function lineEnd(text: string, at: number): number {
  const end = text.indexOf('\n', at);
  if (end < 0) return text.length;
  return text[end - 1] === '\r' && end > at ? end - 1 : end;
}

export function startsLine(text: string, at: number): boolean {
  return text.slice(lineStart(text, at), at).trim() === '';
}

export function indentAt(text: string, at: number): string {
  return /^[ \t]*/.exec(text.slice(lineStart(text, at), at))?.[0] ?? '';
}

/** Cuts the lines that a span touches. A text that had no final line break gets none. */
export function cutLines(text: string, { start, end }: Span): string {
  const [from, to] = [lineStart(text, start), text.indexOf('\n', end)];
  return to < 0 ? text.slice(0, from).replace(/\r?\n$/, '') : splice(text, from, to + 1);
}

/** `nest(['a', 0], 1)` is `{ a: [1] }`. */
export function nest(path: KeyPath, value: unknown): unknown {
  return path.reduceRight((inner, key) => (typeof key === 'number' ? [inner] : { [key]: inner }), value);
}

/** A copy of `data` with the value at `path` set, or with `undefined` deleted. */
export function withValue(data: unknown, [key, ...rest]: KeyPath, value: unknown): unknown {
  if (key === undefined) return value;
  if (typeof key === 'number') {
    const list = Array.isArray(data) ? data : [];
    const item = withValue(list[key], rest, value);
    return list.toSpliced(key, 1, ...(item === undefined ? [] : [item]));
  }
  const record = isRecord(data) ? data : {};
  const item = withValue(Object.hasOwn(record, key) ? record[key] : undefined, rest, value);
  return Object.fromEntries(Object.entries({ ...record, [key]: item }).filter(([, it]) => it !== undefined));
}
