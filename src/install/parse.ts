import { isDeepStrictEqual } from 'node:util';
import JSON5 from 'json5';
import { type ParseError, parse as parseJsonc, printParseErrorCode } from 'jsonc-parser';
import * as toml from 'smol-toml';
import * as yaml from 'yaml';
import { LabError, messageOf } from '../contract/errors.ts';
import { isRecord } from '../util/json.ts';
import type { ConfigFormat } from './client-schema.ts';
import type { KeyPath } from './splice.ts';

const PARSERS: Record<ConfigFormat, (text: string) => unknown> = {
  json: JSON.parse,
  json5: JSON5.parse,
  jsonc(text) {
    const errors: ParseError[] = [];
    const value = parseJsonc(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    const [first] = errors;
    if (!first) return value;
    throw new Error(`${printParseErrorCode(first.error)} at line ${text.slice(0, first.offset).split('\n').length}`);
  },
  toml: (text) => toml.parse(text, { integersAsBigInt: 'asNeeded' }),
  yaml: (text) => yaml.parse(text, { logLevel: 'error', merge: true }),
};

/** A config's data. No file and an empty file are an empty config; anything else that is not a map is refused. */
export function parseConfig(text: string | undefined, format: ConfigFormat): Record<string, unknown> {
  if (!text?.trim()) return {};
  let value: unknown;
  try {
    value = PARSERS[format](text.replace(/^\uFEFF/, '')) ?? {};
  } catch (error) {
    throw invalidConfig(`it is not valid ${format.toUpperCase()}: ${messageOf(error).split('\n')[0]}`);
  }
  if (!isRecord(value)) throw invalidConfig('its top level is not a map of settings');
  return value;
}

export function invalidConfig(cause: string): LabError {
  return new LabError(`The config was left alone, because ${cause}`, 'Mend the file, then try again.');
}

export function valueAt(value: unknown, path: KeyPath): unknown {
  return path.reduce<unknown>(
    (parent, key) =>
      typeof parent === 'object' && parent && Object.hasOwn(parent, key) ? Reflect.get(parent, key) : undefined,
    value,
  );
}

/** Equal as data, whichever prototypes a parser gave them. */
export function sameData(a: unknown, b: unknown): boolean {
  return isDeepStrictEqual(structuredClone(a), structuredClone(b));
}

export function readsAs(text: string, format: ConfigFormat, expected: unknown): boolean {
  try {
    return sameData(parseConfig(text, format), expected);
  } catch {
    return false;
  }
}
