import { stringify } from 'smol-toml';
import { LabError } from '../contract/errors.ts';
import { isRecord } from '../util/json.ts';
import { appendItem, removeItem } from './brackets.ts';
import { parseConfig, readsAs, valueAt } from './parse.ts';
import { cutLines, type KeyPath, lineEnd, lineStart, nest, newlineOf, splice, withValue } from './splice.ts';
import { outline, type TomlSetting } from './toml-outline.ts';

const isWithin = (path: KeyPath, parent: KeyPath) => parent.every((key, depth) => path[depth] === key);

/** TOML can spell a table in several ways, and forbids mixing some of them. The first that reads rightly is taken. */
export function editToml(text: string, path: KeyPath, value: unknown): string {
  if (value !== undefined) inline(value); // Refuses null, which `stringify` would drop.
  const holder = outline(text)
    .flatMap(({ settings }) => settings)
    .find((setting) => isWithin(path, setting.path));
  if (holder && (value !== undefined || holder.path.length < path.length)) return editInline(text, holder, path, value);

  const expected = withValue(parseConfig(text, 'toml'), path, value);
  const rest = cut(text, path);
  const parent = path.slice(0, -1);
  const candidates = value === undefined ? [rest] : additions(rest, path, value);
  const result = candidates.find((candidate) => readsAs(candidate, 'toml', expected));
  // The parent may have gone with its last section, or be a list of sections that cannot hold this value here.
  return result ?? (parent.length > 0 ? editToml(rest, parent, valueAt(expected, parent)) : rest);
}

function editInline(text: string, holder: TomlSetting, path: KeyPath, value: unknown): string {
  const [key, ...rest] = path.slice(holder.path.length);
  const { start, end, items } = holder.value;
  if (key === undefined) return splice(text, start, end, inline(value));
  const index = items.findIndex((item) => isWithin(path, item.path));
  const item = items[index];
  if (!item) {
    const added = typeof key === 'number' ? inline(nest(rest, value)) : pair([key, ...rest], value);
    return appendItem(text, holder.value, () => added, '');
  }
  const removes = value === undefined && item.path.length === path.length;
  return removes ? removeItem(text, holder.value, index) : editInline(text, item, path, value);
}

/** Cuts every line that sets something at or below `path`, and one empty line before each header. */
function cut(text: string, path: KeyPath): string {
  const spans = outline(text).flatMap((section) => {
    if (!isWithin(section.path, path)) return section.settings.filter((setting) => isWithin(setting.path, path));
    const above = lineStart(text, Math.max(0, lineStart(text, section.start) - 1));
    const start = text.slice(above, section.start).trim() === '' ? above : section.start;
    return [{ start, end: (section.settings.at(-1) ?? section).end }];
  });
  return spans.reduceRight(cutLines, text);
}

/** The text with new sections at its end, and with a line more in the nearest section; the more natural first. */
function additions(text: string, path: KeyPath, value: unknown): string[] {
  const newline = newlineOf(text);
  const added = stringify(nest(path, value)).trim().replaceAll('\n', newline);
  const gap = text === '' ? '' : newline;
  const appended = /(^|\n)$/.test(text) ? text + gap + added + newline : text + newline + gap + added;

  const [section] = outline(text)
    .filter((it) => it.path.length < path.length && isWithin(path, it.path))
    .toSorted((a, b) => b.path.length - a.path.length);
  const keys = path.slice(section?.path.length);
  if (!section || keys.some((key) => typeof key === 'number')) return [appended];
  const after = (section.settings.at(-1) ?? section).end;
  const at = lineEnd(text, after);
  const inserted = after === 0 ? pair(keys, value) + newline + text : splice(text, at, at, newline + pair(keys, value));
  return keys.length === 1 && !isRecord(value) ? [inserted] : [appended, inserted];
}

function pair(path: KeyPath, value: unknown): string {
  const index = path.findIndex((key) => typeof key === 'number');
  if (index >= 0) return pair(path.slice(0, index), nest(path.slice(index), value));
  return `${path.map((key) => (/^[\w-]+$/.test(`${key}`) ? key : inline(key))).join('.')} = ${inline(value)}`;
}

function inline(value: unknown): string {
  if (value === null) throw new LabError('TOML has no null.', 'Leave that setting out.');
  if (Array.isArray(value)) return `[${value.map(inline).join(', ')}]`;
  if (!isRecord(value) || value instanceof Date) return stringify({ v: value }).trim().slice('v = '.length);
  const pairs = Object.entries(value).map(([key, inner]) => pair([key], inner));
  return pairs.length > 0 ? `{ ${pairs.join(', ')} }` : '{}';
}
