import {
  type Document,
  type DocumentOptions,
  isMap,
  isNode,
  isScalar,
  LineCounter,
  type ParseOptions,
  parseDocument,
  type SchemaOptions,
} from 'yaml';

/** Parsed YAML that still knows where each thing was written. Lines count from 1. */
export interface YamlSource {
  document: Document;
  /** The first syntax error. */
  error: { message: string; line: number } | undefined;
  /** The line of the deepest part of `path` that exists. */
  lineOf(path: readonly PropertyKey[]): number;
}

export function parseYamlSource(text: string, options?: ParseOptions & DocumentOptions & SchemaOptions): YamlSource {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true, ...options });
  const lineOf = (path: readonly PropertyKey[]): number => {
    if (path.length === 0) return 1;
    const parent = document.getIn(path.slice(0, -1), true);
    const node = isMap(parent)
      ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === String(path.at(-1)))?.key
      : document.getIn(path, true);
    return isNode(node) && node.range ? lineCounter.linePos(node.range[0]).line : lineOf(path.slice(0, -1));
  };
  const [error] = document.errors;
  return { document, lineOf, error: error && { message: error.message, line: lineCounter.linePos(error.pos[0]).line } };
}
