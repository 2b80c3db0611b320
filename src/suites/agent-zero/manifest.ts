import { basename } from 'node:path';
import { messageOf } from '../../contract/errors.ts';
import { isRecord } from '../../util/json.ts';
import { decode, withLineFeeds } from '../../util/text.ts';
import { parseYamlSource } from '../../util/yaml-source.ts';
import type { PluginFiles } from './files.ts';
import { MANIFEST } from './plugin.ts';

const SIZE_LIMIT = 2 ** 20;

export interface Manifest {
  /** Empty if there is a `fault`. */
  fields: Record<string, unknown>;
  fault?: { cause: string; message: string; line: number };
  /** The folder that the host installs the plugin in. */
  name: string;
  lineOf(...path: PropertyKey[]): number;
}

/** Reads the manifest as the host's PyYAML does: YAML 1.1, in which a repeated key is no error. */
export function readManifest(files: PluginFiles, dir: string): Manifest {
  const bytes = files.get(MANIFEST);
  const broken = (cause: string, message: string, line = 1): Manifest => ({
    fields: {},
    fault: { cause, message, line },
    name: basename(dir),
    lineOf: () => 1,
  });
  if (!bytes) return broken('missing', `${MANIFEST} is not a file.`);
  if (bytes.length > SIZE_LIMIT) return broken('parse_error', `${MANIFEST} is larger than 1 MB.`);
  if (bytes.includes(0)) return broken('parse_error', `${MANIFEST} is not UTF-8 text (it may be UTF-16).`);

  const options = { version: '1.1', uniqueKeys: false } as const;
  const { document, error, lineOf } = parseYamlSource(withLineFeeds(decode(bytes)), options);
  if (error) return broken('parse_error', `${MANIFEST} is not YAML: ${error.message}.`, error.line);
  let fields: unknown;
  try {
    fields = document.toJS();
  } catch (error) {
    return broken('parse_error', `${MANIFEST} is not YAML: ${messageOf(error)}.`);
  }
  if (!isRecord(fields)) return broken('not_mapping', `${MANIFEST} is not a map of keys and values.`);
  return {
    fields,
    name: (typeof fields.name === 'string' && fields.name.trim()) || basename(dir),
    lineOf: (...path) => lineOf(path),
  };
}
