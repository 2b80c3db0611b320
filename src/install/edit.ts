import { LabError } from '../contract/errors.ts';
import { isRecord } from '../util/json.ts';
import type { ConfigFormat } from './client-schema.ts';
import { editJson } from './json.ts';
import { invalidConfig, parseConfig, readsAs, sameData, valueAt } from './parse.ts';
import { type KeyPath, withValue } from './splice.ts';
import { editToml } from './toml.ts';
import { editYaml } from './yaml.ts';

export { type ConfigFormat, type KeyPath, parseConfig, valueAt };

const EDITORS = { json: editJson, jsonc: editJson, json5: editJson, toml: editToml, yaml: editYaml };

/**
 * Sets the value at `path`, or with `undefined` deletes it, and leaves the rest of the text as it is.
 * `text` is undefined where there is no file yet. An index past the end of a list appends. TOML has no `null`.
 */
export function setValue(text: string | undefined, format: ConfigFormat, path: KeyPath, value: unknown): string {
  const data = parseConfig(text, format);
  const wanted: unknown = value === undefined ? undefined : JSON.parse(JSON.stringify(value));
  if (sameData(valueAt(data, path), wanted)) return text ?? '';
  checkPath(data, path);

  const bom = text?.startsWith('\uFEFF') ? '\uFEFF' : '';
  const result = bom + EDITORS[format]((text ?? '').slice(bom.length), path, wanted);
  if (readsAs(result, format, withValue(data, path, wanted))) return result;
  throw new LabError(
    `The config was left alone, because ${path.join('.')} cannot be changed without changing something else.`,
    'Write that part of the file out plainly: no repeated keys, anchors or aliases.',
  );
}

function checkPath(data: unknown, path: KeyPath): void {
  for (const [depth, key] of path.entries()) {
    const parent = valueAt(data, path.slice(0, depth));
    if (parent === undefined || parent === null) return;
    if (typeof key === 'number' ? Array.isArray(parent) : isRecord(parent)) continue;
    throw invalidConfig(`${path.slice(0, depth).join('.')} is not a ${typeof key === 'number' ? 'list' : 'map'}.`);
  }
}

export function formatOf(file: string): ConfigFormat {
  return file.endsWith('.toml') ? 'toml' : /\.ya?ml$/.test(file) ? 'yaml' : 'jsonc';
}
