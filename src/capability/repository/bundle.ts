/** An MCP bundle: a folder with its manifest.json, or the .mcpb archive of one. */
import { readFileSync, statSync } from 'node:fs';
import { unzipSync } from 'fflate';
import { LabError, messageOf } from '../../contract/errors.ts';
import type { SourceEntry } from '../../util/content.ts';
import { asRecord } from '../../util/json.ts';
import { asText, asTexts, type Fields, readDocument } from '../document.ts';
import { LIMITS, tooManyEntries } from '../read-tree.ts';
import type { Server } from '../subject.ts';
import { inside, parentOf, type Tree } from '../tree.ts';
import { derivedServer } from './derived-server.ts';

export const BUNDLE_MANIFEST = 'manifest.json';
export const ARCHIVE = /\.(mcpb|dxt)$/i;

const SETTING = /\$\{user_config\.([^}]+)\}/g;
const PACK_AGAIN = 'Make it again with `mcpb pack`.';

/** What a user who accepts every default enters. One that is required and has none becomes a variable. */
function settingValue(key: string, setting: unknown): string | undefined {
  const { type, required, default: usual } = asRecord(setting);
  const variable = `USER_CONFIG_${key.replace(/\W/g, '_').toUpperCase()}`;
  // The folders of a desktop do not exist in a sandbox, so the user picks their project.
  const [value] = type === 'directory' && (required || usual) ? ['.'] : asTexts(usual);
  if (value === undefined) return required ? `\${${variable}}` : undefined;
  return value.includes('}') ? value : `\${${variable}:-${value}}`;
}

/** Undefined if it uses an optional setting that has no value. */
function filledIn(text: string, settings: Fields): string | undefined {
  const value = (key = '') => settingValue(key, settings[key]);
  if ([...text.matchAll(SETTING)].some(([, key]) => value(key) === undefined)) return undefined;
  return text
    .replace(SETTING, (_, key) => value(key) ?? '')
    .replace(/\$\{(DESKTOP|DOCUMENTS|DOWNLOADS)\}/g, '${HOME}')
    .replace(/\$\{(pathSeparator|\/)\}/g, '/')
    .replaceAll('${__dirname}', '${PLUGIN_ROOT}');
}

/** `python` stands in for any Python, and for `uv`, which would need the network. */
export function bundleServer(tree: Tree, python: string): Server | undefined {
  const document = readDocument(tree, BUNDLE_MANIFEST);
  const { type, entry_point: entry, mcp_config: written } = asRecord(document?.fields.server);
  const general = type === 'uv' ? { ...asRecord(written), command: 'python', args: [entry] } : asRecord(written);
  const config = { ...general, ...asRecord(asRecord(asRecord(written).platform_overrides).linux) };
  if (!document || typeof config.command !== 'string') return undefined;

  const settings = asRecord(document.fields.user_config);
  const anchored = (word: string) =>
    word === entry || tree.isFile(inside('', word) ?? '') ? `\${PLUGIN_ROOT}/${word}` : word;
  const words = asTexts(config.args).map((word) => filledIn(anchored(word), settings));
  // A flag goes with the value that it lacks.
  const lacksValue = (index: number) => index + 1 < words.length && words[index + 1] === undefined;
  const args = words.flatMap((word, index) => (word?.startsWith('-') && lacksValue(index) ? [] : (word ?? [])));
  const env = Object.entries(asRecord(config.env)).map(([name, value]) => [name, filledIn(String(value), settings)]);
  return derivedServer(asText(document.fields.name) ?? '', BUNDLE_MANIFEST, {
    line: document.lineOf('server'),
    command: filledIn(anchored(config.command), settings),
    ...(/^python3?$/.test(config.command) && { command: python, interpreter: python }),
    args,
    env: Object.fromEntries(env.filter(([, value]) => value !== undefined)),
  });
}

/** An archive has to hold its Python packages, unless `uv` fetches them, so `-S` keeps the user's own out of reach. */
export function fromArchive(server: Server, tree: Tree): Server {
  const { type } = asRecord(readDocument(tree, BUNDLE_MANIFEST)?.fields.server);
  if (type === 'uv') return { ...server, release: { kind: 'bundle', folder: server.name, fetches: true } };
  const args = server.interpreter ? ['-S', ...server.args] : server.args;
  return { ...server, args, release: { kind: 'bundle', folder: server.name } };
}

/** The systems that a bundle is for, if Linux is not among them. */
export function otherPlatforms(tree: Tree): string[] {
  const platforms = asTexts(asRecord(readDocument(tree, BUNDLE_MANIFEST)?.fields.compatibility).platforms);
  return platforms.includes('linux') ? [] : platforms;
}

/** An archive's files, in memory. Each limit is checked before a file is unpacked. `label` names it in errors. */
export function readArchive(path: string, label: string): SourceEntry[] {
  const tooLarge = (what: string) =>
    new LabError(`${label}: ${what} is over the limit on size`, 'List what the server does not need in .mcpbignore.');
  if (statSync(path).size > LIMITS.totalBytes) throw tooLarge('the archive');
  let [count, total] = [0, 0];
  const filter = ({ name, size, originalSize }: { name: string; size: number; originalSize: number }) => {
    if (!inside('', name) && !/^\.\/?$/.test(name))
      throw new LabError(`${label}: ${JSON.stringify(name)} lies outside the archive's folder`, PACK_AGAIN);
    if (++count > LIMITS.entries || name.split(/[/\\]/).length > LIMITS.depth) throw tooManyEntries(label);
    total += Math.max(size, originalSize);
    if (originalSize > LIMITS.fileBytes) throw tooLarge(name);
    if (total > LIMITS.totalBytes) throw tooLarge('its content');
    return !/[/\\]$/.test(name);
  };
  try {
    return withFolders(unzipSync(readFileSync(path), { filter }));
  } catch (error) {
    if (error instanceof LabError) throw error;
    throw new LabError(`${label}: not a readable zip archive: ${messageOf(error)}`, PACK_AGAIN);
  }
}

/** The reader gives no modes, so every file may be run. */
function withFolders(unpacked: Record<string, Uint8Array>): SourceEntry[] {
  const entries = new Map<string, SourceEntry>();
  const add = (entry: SourceEntry) => {
    const known = entries.get(entry.path);
    if (known && known.type !== entry.type) throw new Error(`${entry.path} is both a file and a folder`);
    if (!known && parentOf(entry.path)) add({ path: parentOf(entry.path), type: 'dir' });
    entries.set(entry.path, entry);
  };
  for (const [name, { buffer, byteOffset, length }] of Object.entries(unpacked)) {
    const path = inside('', name);
    if (path) add({ path, type: 'file', mode: 0o755, data: Buffer.from(buffer, byteOffset, length) });
  }
  return [...entries.values()];
}
