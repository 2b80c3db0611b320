import { type ParseError, parse, printParseErrorCode, visit } from 'jsonc-parser';
import { parse as parseToml, TomlError } from 'smol-toml';
import { LabError, messageOf } from '../contract/errors.ts';
import { asRecord, isRecord } from '../util/json.ts';
import { parseYamlSource } from '../util/yaml-source.ts';
import type { Tree } from './tree.ts';

const MAX_BYTES = 4 * 2 ** 20;
const MAX_YAML_CHARS = 64 * 1024;
const MAX_NESTING = 64;

export type Path = (string | number)[];
export type Fields = Record<string, unknown>;

/** An author's JSON, YAML or TOML, with whatever could be read of it. */
export interface Document {
  file: string;
  fields: Fields;
  /** The first thing that a strict parser would refuse. */
  fault?: { message: string; line: number };
  /** The line of the deepest part of `path` that exists. */
  lineOf(...path: Path): number;
}

export const asText = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);
export const asList = (value: unknown): unknown[] => (value === undefined || value === null ? [] : [value].flat());
export const asTexts = (value: unknown): string[] =>
  asList(value).flatMap((item) => (typeof item === 'object' ? [] : String(item)));

export function valueAt(document: Document, path: Path): unknown {
  return path.reduce<unknown>((value, key) => (value as Fields | undefined)?.[key], document.fields);
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length;
}

/** The text of a file that is to be parsed. */
export function sourceOf(tree: Tree, file: string): string {
  if (tree.size(file) <= MAX_BYTES) return tree.text(file);
  throw new LabError(`${file}: larger than ${MAX_BYTES / 2 ** 20} MB`, 'Move its bulk into a file of its own.');
}

/** By the file's extension. Undefined if there is no such file. */
export function readDocument(tree: Tree, file: string): Document | undefined {
  if (!tree.isFile(file)) return undefined;
  const text = sourceOf(tree, file);
  if (text.includes('\0')) return unreadable(file, 'it is not UTF-8 text (it may be UTF-16)');
  if (/\.ya?ml$/.test(file)) return yamlDocument(file, text);
  return file.endsWith('.toml') ? tomlDocument(file, text) : jsonDocument(file, text);
}

function unreadable(file: string, message: string, line = 1): Document {
  return { file, fields: {}, fault: { message, line }, lineOf: () => line };
}

function jsonDocument(file: string, text: string): Document {
  const lines = new Map<string, number>();
  const mark = (line: number, path: Path) => {
    if (path.length > MAX_NESTING) throw new RangeError(`it nests over ${MAX_NESTING} deep`);
    if (!lines.has(path.join('\0'))) lines.set(path.join('\0'), line + 1);
  };
  try {
    visit(text, {
      onObjectBegin: (_offset, _length, line, _column, path) => mark(line, path()),
      onArrayBegin: (_offset, _length, line, _column, path) => mark(line, path()),
      onLiteralValue: (_value, _offset, _length, line, _column, path) => mark(line, path()),
    });
  } catch (error) {
    return unreadable(file, messageOf(error));
  }
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { disallowComments: true });
  const lineOf = (...path: Path): number =>
    lines.get(path.join('\0')) ?? (path.length ? lineOf(...path.slice(0, -1)) : 1);
  const [error] = errors;
  if (!error) return isRecord(value) ? { file, fields: value, lineOf } : unreadable(file, 'it is not an object');
  const message = printParseErrorCode(error.error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase();
  return { file, fields: asRecord(parse(text)), lineOf, fault: { message, line: lineAt(text, error.offset) } };
}

/** `firstLine` is where the text starts in its file. */
export function yamlDocument(file: string, text: string, firstLine = 1): Document {
  if (text.length > MAX_YAML_CHARS) return unreadable(file, `it is over ${MAX_YAML_CHARS / 1024} KB`, firstLine);
  const above = firstLine - 1;
  try {
    const { document, error, lineOf } = parseYamlSource(text, { logLevel: 'error' });
    if (error) return unreadable(file, error.message, above + error.line);
    const value: unknown = document.toJS() ?? {};
    if (!isRecord(value)) return unreadable(file, 'it is not a map of keys and values', firstLine);
    return { file, fields: value, lineOf: (...path) => above + lineOf(path) };
  } catch (error) {
    return unreadable(file, messageOf(error), firstLine);
  }
}

function tomlDocument(file: string, text: string): Document {
  try {
    const lineOf = (...[key]: Path) => text.split('\n').findIndex((line) => line.startsWith(`${key}`)) + 1 || 1;
    return { file, fields: parseToml(text), lineOf };
  } catch (error) {
    return unreadable(file, messageOf(error).split('\n')[0] ?? '', error instanceof TomlError ? error.line : 1);
  }
}
