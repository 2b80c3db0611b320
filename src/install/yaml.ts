import type { YAMLMap, YAMLSeq } from 'yaml';
import { isCollection, isMap, isNode, isPair, isScalar, type Node, parseDocument, stringify, visit } from 'yaml';
import { appendItem, type Brackets, jsonItem, removeItem } from './brackets.ts';
import {
  cutLines,
  type KeyPath,
  lineEnd,
  lineStart,
  nest,
  newlineOf,
  type Span,
  splice,
  startsLine,
} from './splice.ts';

type Collection = YAMLMap | YAMLSeq;

/** The text, and the width of one level of its indentation. */
interface Source {
  text: string;
  indent: number;
}

export function editYaml(text: string, path: KeyPath, value: unknown): string {
  const document = parseDocument(text, { keepSourceTokens: true });
  const source = { text, indent: 2 };
  visit(document, {
    Pair(_, { key, value: inner }) {
      if (!isMap(inner) || inner.flow) return;
      source.indent = Math.max(1, column(text, startOf(inner)) - column(text, startOf(key)));
      return visit.BREAK;
    },
  });
  const root = document.contents;
  if (isCollection(root)) return edit(source, root, path, value);
  const newline = newlineOf(text);
  const head = root ? splice(text, root.range[0], root.range[1]) : text;
  return `${head}${head === '' || head.endsWith('\n') ? '' : newline}${block(source, nest(path, value), 0)}${newline}`;
}

function edit(source: Source, node: Collection, [key = '', ...rest]: KeyPath, value: unknown): string {
  const { text } = source;
  const index = isMap(node) ? node.items.findIndex((it) => isScalar(it.key) && `${it.key.value}` === key) : Number(key);
  const item = node.items[index];
  if (item === undefined) {
    if (node.flow) return appendItem(text, bracketsOf(text, node), jsonItem(text, key, nest(rest, value), ''), '');
    return addLines(source, endOf(text, node), nest([key, ...rest], value), marginOf(node));
  }
  if (rest.length === 0 && value === undefined) {
    return node.flow ? removeItem(text, bracketsOf(text, node), index) : remove(text, node, index);
  }

  const child = isPair(item) ? item.value : item;
  const next = nest(rest, value);
  if (rest.length > 0 && isCollection(child)) {
    // A block cannot be empty, so `[]` and `{}` give way to a block and come back when its last item goes.
    const empties = value === undefined && rest.length === 1 && child.items.length === 1 && !child.flow;
    if (empties) return replace(source, node, index, isMap(child) ? {} : []);
    if (child.items.length > 0 || node.flow) return edit(source, child, rest, value);
  }
  if (!node.flow) return replace(source, node, index, next);
  return splice(text, startOf(child), endOf(text, child), JSON.stringify(next));
}

function replace(source: Source, node: Collection, index: number, value: unknown): string {
  const { text } = source;
  const span = spanOf(text, node, index);
  const margin = marginOf(node);
  const item = node.items[index];
  if (!isPair(item)) return splice(text, span.start, span.end, block(source, [value], margin).trimStart());

  const colon = text.indexOf(':', endOf(text, item.key)) + 1;
  const old = item.value;
  const start = isCollection(old) && !old.flow ? spanOf(text, old, 0).start : startOf(old);
  const bare =
    start > lineEnd(text, colon)
      ? cutLines(text, { start, end: span.end })
      : splice(text, colon, Math.max(colon, span.end));
  if (value === null) return bare;
  if (typeof value === 'object' && Object.keys(value ?? {}).length > 0) {
    return addLines({ ...source, text: bare }, colon, value, margin + source.indent);
  }
  return splice(bare, colon, colon, ` ${block(source, value, 0)}`);
}

function remove(text: string, node: Collection, index: number): string {
  const span = spanOf(text, node, index);
  // The first key of a list's item shares its line with the dash.
  return startsLine(text, span.start) ? cutLines(text, span) : splice(text, span.start, spanOf(text, node, 1).start);
}

function addLines(source: Source, after: number, value: unknown, margin: number): string {
  const at = lineEnd(source.text, after);
  return splice(source.text, at, at, newlineOf(source.text) + block(source, value, margin));
}

function block({ text, indent }: Source, value: unknown, margin: number): string {
  // Some clients read YAML 1.1, where an unquoted `no` is false.
  const options = { indent, lineWidth: 0, blockQuote: false, doubleQuotedAsJSON: true, compat: 'yaml-1.1' };
  // Only double quotes keep a text of several lines on one.
  const lines = stringify(value, {
    ...options,
    singleQuote: /\\n/.test(JSON.stringify(value)) ? false : null,
    aliasDuplicateObjects: false,
  })
    .replace(/\n$/, '')
    .split('\n');
  return lines.map((line) => line && ' '.repeat(margin) + line).join(newlineOf(text));
}

function marginOf({ srcToken }: Collection): number {
  return srcToken && 'indent' in srcToken ? srcToken.indent : 0;
}

function column(text: string, at: number): number {
  return at - lineStart(text, at);
}

function startOf(node: unknown): number {
  return (node as Node).range?.[0] ?? 0;
}

/** Where a node's own text ends, before any comment or line break. */
function endOf(text: string, node: unknown): number {
  if (isPair(node)) return Math.max(endOf(text, node.key), endOf(text, node.value));
  if (isCollection(node) && !node.flow) return endOf(text, node.items.at(-1));
  const [start = 0, end = 0] = (isNode(node) && node.range) || [];
  // An empty value is placed after the spaces that a comment needs before it.
  if (start === end) return text.slice(0, end).trimEnd().length;
  return text[end - 1] === '\n' ? end - (text[end - 2] === '\r' ? 2 : 1) : end;
}

/** An item from its key or dash to the end of its value. */
function spanOf(text: string, node: Collection, index: number): Span {
  const item = node.items[index];
  const tokens = node.srcToken?.type === 'block-seq' ? node.srcToken.items[index]?.start : undefined;
  const dash = tokens?.find(({ type }) => type === 'seq-item-ind');
  return { start: dash?.offset ?? startOf(isPair(item) ? item.key : item), end: endOf(text, item) };
}

function bracketsOf(text: string, node: Collection): Brackets {
  const tokens = node.srcToken?.type === 'flow-collection' ? node.srcToken.items : [];
  const commaAfter = (index: number) => tokens[index + 1]?.start.find(({ type }) => type === 'comma')?.offset;
  const items = node.items.map((_, index) => ({ ...spanOf(text, node, index), comma: commaAfter(index) }));
  return { start: startOf(node), end: endOf(text, node), items };
}
