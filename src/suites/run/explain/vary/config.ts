/** The entry of a hook or a server, and the manifests around it: where each stands, its placeholders, and each key. */

import { posix } from 'node:path';
import { parse, stripComments } from 'jsonc-parser';
import { type Document, readDocument, valueAt } from '../../../../capability/document.ts';
import type { KeyPath } from '../../../../install/edit.ts';
import { bytesOf } from '../../../../util/content.ts';
import { asRecord } from '../../../../util/json.ts';
import { put, rewriting, type Suspect, setting, type Variation } from '../variation.ts';

const ROOTS = ['CLAUDE_PLUGIN_ROOT', 'PLUGIN_ROOT', 'extensionPath'];
const ROOT = /\$\{?(CLAUDE_PLUGIN_ROOT|PLUGIN_ROOT|extensionPath)\b\}?/g;
/** A path from a variable, up to any wildcard. What is already in quotes is matched whole, so that it is passed over. */
const PATH_OR_QUOTED =
  /"(?:\\.|[^"\\])*"|'[^']*'|\$(?:\{\w*(?:ROOT|DIR|HOME|Path)\}|\w*(?:ROOT|DIR|HOME|Path)\b)[\w./@+-]*/g;
/** Where each kind has a file of its own in a plugin. */
const OWN_FILES = { hook: ['hooks', 'hooks/hooks.json'], server: ['mcpServers', '.mcp.json'] } as const;
/** Without these, there is no part or no plugin left to judge. */
const ESSENTIAL = ['name', 'command', 'bash', 'args', 'url', 'type', 'hooks', 'mcpServers'];

/** A part's entry in a config file. */
export interface ConfigEntry {
  document: Document;
  at: KeyPath;
  fields: Record<string, unknown>;
}

export function entryOf({ part, tree, pathOf }: Suspect): ConfigEntry | undefined {
  const at = part.kind === 'server' || (part.kind === 'hook' && !part.owner) ? part.path : undefined;
  const document = at?.length ? readDocument(tree, tree.get(pathOf(part.file))?.path ?? '') : undefined;
  return at && document && { document, at, fields: asRecord(valueAt(document, at)) };
}

export function* varyEntry(suspect: Suspect): Generator<Variation> {
  const entry = entryOf(suspect);
  if (!entry) return;
  const { document, at, fields } = entry;
  const { file, lineOf, fault } = document;
  if (fault) {
    const mended = rewriting(file, (text) => stripComments(text).replace(/,(\s*[}\]])/g, '$1'));
    const cause = `what strict JSON forbids: ${fault.message}`;
    yield {
      cause,
      change: 'removing comments and trailing commas',
      file,
      line: fault.line,
      keepsMeaning: false,
      apply: mended,
    };
  }
  yield* varyPlaceholders(suspect, entry);
  yield* moveToOwnFile(suspect, entry);
  if (fields.url !== undefined && fields.type === undefined) {
    const apply = setting(file, [[...at, 'type'], 'http']);
    yield {
      cause: 'that it has no `type`',
      change: 'adding one',
      file,
      line: lineOf(...at),
      keepsMeaning: true,
      apply,
    };
  }
  // The entry, then a hook's group, then the top of the file.
  const levels = [at, ...(at.at(-2) === 'hooks' ? [at.slice(0, -2)] : []), ...(at.length > 1 ? [[]] : [])];
  for (const level of levels) yield* leaveOutKeys(document, level, at[0]);
}

export function* varyManifests({ subject, part, tree, pathOf }: Suspect): Generator<Variation> {
  for (const { file } of subject.manifests.filter((it) => it.file?.endsWith('.json') && it.file !== part.file)) {
    const document = readDocument(tree, pathOf(file ?? ''));
    if (document) yield* leaveOutKeys(document, []);
  }
}

function* leaveOutKeys(document: Document, at: KeyPath, kept?: string | number): Generator<Variation> {
  const { file, lineOf } = document;
  for (const key of Object.keys(asRecord(valueAt(document, at)))) {
    if (ESSENTIAL.includes(key) || key === kept) continue;
    const apply = setting(file, [[...at, key], undefined]);
    yield {
      cause: `the key \`${key}\``,
      change: 'leaving it out',
      file,
      line: lineOf(...at, key),
      keepsMeaning: false,
      apply,
    };
  }
}

function* varyPlaceholders(
  { part }: Suspect,
  { document: { file, lineOf }, at, fields }: ConfigEntry,
): Generator<Variation> {
  const words: [KeyPath, unknown][] = [
    [[...at, 'command'], fields.command],
    ...[fields.args].flat().map((arg, index): [KeyPath, unknown] => [[...at, 'args', index], arg]),
  ];
  const replacing = (pattern: RegExp, by: (found: string) => string) =>
    words.flatMap(([path, word]): [KeyPath, unknown][] =>
      typeof word === 'string' && word.replace(pattern, by) !== word ? [[path, word.replace(pattern, by)]] : [],
    );
  const vary = (cause: string, change: string, values: [KeyPath, unknown][], keepsMeaning = true): Variation[] =>
    values[0]
      ? [{ cause, change, file, line: lineOf(...values[0][0]), keepsMeaning, apply: setting(file, ...values) }]
      : [];

  const quoted = replacing(PATH_OR_QUOTED, (it) => (it.startsWith('$') ? `"${it}"` : it));
  if (part.kind === 'hook' && !fields.args) yield* vary('the unquoted path', 'putting it in double quotes', quoted);
  const [used] = JSON.stringify(words).match(ROOT) ?? [];
  if (!used) return;
  const cause = `the placeholder \`${used}\`, which this agent does not fill in`;
  for (const root of ROOTS)
    yield* vary(
      cause,
      `writing \`\${${root}}\``,
      replacing(ROOT, () => `\${${root}}`),
    );
  // The server then starts in the plugin's folder, where it may have wanted the project's.
  const relative: [KeyPath, unknown][] = [...replacing(ROOT, () => '.'), [[...at, 'cwd'], '.']];
  if (part.kind === 'server') yield* vary(cause, 'writing a relative path with `"cwd": "."`', relative, false);
}

function* moveToOwnFile({ part, subject, tree, pathOf }: Suspect, { document }: ConfigEntry): Generator<Variation> {
  if ((part.kind !== 'hook' && part.kind !== 'server') || !subject.manifests.some(({ file }) => file === part.file))
    return;
  const [key, name] = OWN_FILES[part.kind];
  const { file, fields, lineOf } = document;
  const own = pathOf(name);
  if (tree.get(own) || Array.isArray(fields[key])) return;
  yield {
    cause: `that \`${key}\` is written inside ${posix.basename(file)}`,
    change: `moving it to ${name}`,
    ...{ file, line: lineOf(key), keepsMeaning: true },
    apply(files) {
      // Another variation may have changed it by now.
      const entry = files.get(file);
      const held = asRecord(entry?.type === 'file' && asRecord(parse(bytesOf(entry.data).toString()))[key]);
      if (Object.keys(held).length === 0) return;
      put(files, own, `${JSON.stringify(key in held ? held : { [key]: held }, null, 2)}\n`);
      setting(file, [[key], undefined])(files);
    },
  };
}
