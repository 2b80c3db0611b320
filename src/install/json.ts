import JSON5 from 'json5';
import { appendItem, type Brackets, type Item, jsonItem, removeItem, render } from './brackets.ts';
import { indentAt, type KeyPath, nest, newlineOf, type Span, splice, startsLine } from './splice.ts';

/** A comment, a string, a punctuation mark or a bare word: enough for JSON, JSONC and JSON5 that is known to parse. */
const TOKEN =
  /\/\/[^\r\n]*|\/\*[\s\S]*?\*\/|"[^"\\]*(?:\\[\s\S][^"\\]*)*"|'[^'\\]*(?:\\[\s\S][^'\\]*)*'|[{}[\],:]|[^\s{}[\],:/]+/g;

interface JsonMember extends Item {
  key: string | undefined;
  value: Node;
}

interface Node extends Brackets {
  items: JsonMember[];
}

/** Where each value is. Undefined for a text of nothing but comments. */
function outline(text: string): Node | undefined {
  const tokens: Span[] = [];
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token[0] !== '/') tokens.push({ start: index, end: index + token.length });
  }
  let position = 0;
  const peek = () => tokens[position] ?? { start: text.length, end: text.length };
  const take = () => tokens[position++] ?? peek();

  const readNode = (): Node => {
    const open = take();
    const closer = { '{': '}', '[': ']' }[text.charAt(open.start)];
    const items: JsonMember[] = [];
    while (closer && text[peek().start] !== closer) {
      const { start, end } = peek();
      const key = closer === '}' ? keyOf(text.slice(start, end)) : undefined;
      if (key !== undefined) position += 2;
      const value = readNode();
      items.push({ start, end: value.end, key, value, comma: text[peek().start] === ',' ? take().start : undefined });
    }
    return { start: open.start, end: closer ? take().end : open.end, items };
  };
  return tokens.length > 0 ? readNode() : undefined;
}

function keyOf(token: string): string {
  if (!token.includes('\\')) return /^["']/.test(token) ? token.slice(1, -1) : token;
  return Object.keys(JSON5.parse(`{${token}:0}`))[0] ?? '';
}

export function editJson(text: string, path: KeyPath, value: unknown): string {
  const root = outline(text);
  if (!root) {
    const newline = newlineOf(text);
    return editJson(`${text}${text === '' || text.endsWith('\n') ? '' : newline}{}${newline}`, path, value);
  }
  const [first] = root.items;
  const unit = !first ? '  ' : startsLine(text, first.start) ? indentAt(text, first.start) || '  ' : '';

  let node = root;
  for (const [depth, key] of path.entries()) {
    if (!'{['.includes(text.charAt(node.start))) return replace(text, node, nest(path.slice(depth), value), unit);
    // Of two members with one name, parsers keep the last.
    const index = typeof key === 'number' ? key : node.items.findLastIndex((item) => item.key === key);
    const item = node.items[index];
    if (!item) return appendItem(text, node, jsonItem(text, key, nest(path.slice(depth + 1), value), unit), unit);
    if (value === undefined && depth === path.length - 1) return removeItem(text, node, index);
    node = item.value;
  }
  return replace(text, node, value, unit);
}

function replace(text: string, { start, end }: Span, value: unknown, unit: string): string {
  return splice(text, start, end, render(text, value, indentAt(text, start), unit));
}
