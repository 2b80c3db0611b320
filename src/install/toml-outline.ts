import { parseDocument, type TomlDocument } from '@decimalturn/toml-patch';
import type { Brackets, Item } from './brackets.ts';
import type { KeyPath, Span } from './splice.ts';

type Pair = Extract<TomlDocument['cst'][number], { type: 'KeyValue' }>;

export interface Value extends Brackets {
  items: TomlSetting[];
}

/** `key = value`, or an element of an array. */
export interface TomlSetting extends Item {
  /** From the top of the file. */
  path: KeyPath;
  value: Value;
}

/** The span is that of the `[header]`. The settings above the first header are a section with an empty one. */
export interface Section extends Span {
  path: KeyPath;
  settings: TomlSetting[];
}

/** Where everything is in a TOML text. */
export function outline(text: string): Section[] {
  const lineStarts = [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)];
  const offset = ({ line, column }: Pair['loc']['start']) => (lineStarts[line - 1] ?? 0) + column;
  const spanOf = ({ loc }: Pick<Pair, 'loc'>) => ({ start: offset(loc.start), end: offset(loc.end) });

  const setting = (node: Pair | Pair['value'], parent: KeyPath, index = 0): TomlSetting => {
    const path = [...parent, ...(node.type === 'KeyValue' ? node.key.value : [index])];
    const value = node.type === 'KeyValue' ? node.value : node;
    const inner = value.type === 'InlineTable' || value.type === 'InlineArray' ? value.items : [];
    const items = inner.map(({ item, comma }, position) => {
      const found = setting(item as Pair, path, position);
      return { ...found, comma: comma ? text.indexOf(',', found.end) : undefined };
    });
    return { start: spanOf(node).start, end: spanOf(value).end, path, value: { ...spanOf(value), items } };
  };

  const top: Section = { start: 0, end: 0, path: [], settings: [] };
  const sections = [top];
  const lengths = new Map<string, number>();
  for (const block of parseDocument(text).cst) {
    if (block.type === 'KeyValue') top.settings.push(setting(block, []));
    if (block.type !== 'Table' && block.type !== 'TableArray') continue;
    const names = block.key.item.value;
    const path: KeyPath = [];
    for (const [depth, name] of names.entries()) {
      const id = JSON.stringify([...path, name]);
      if (block.type === 'TableArray' && depth === names.length - 1) lengths.set(id, (lengths.get(id) ?? 0) + 1);
      const length = lengths.get(id);
      path.push(name, ...(length ? [length - 1] : []));
    }
    const settings = block.items.flatMap((item) => (item.type === 'KeyValue' ? [setting(item, path)] : []));
    sections.push({ ...spanOf(block.key), path, settings });
  }
  return sections;
}
