// How a client would read a config. Nothing here comes from src/install, whose edits it judges too.
import JSON5 from 'json5';
import { type ParseError, parse as parseJsonc } from 'jsonc-parser';
import * as toml from 'smol-toml';
import * as yaml from 'yaml';
import type { ConfigFormat } from '../../install/client-schema.ts';
import { isRecord } from '../../util/json.ts';
import type { ItemKind } from './packages.ts';
import type { Place } from './places.ts';

export interface HookItem {
  event: string;
  matcher: unknown;
  /** How it stands in its file: in a group under its event, right under its event, or in one list for all events. */
  form: 'grouped' | 'flat' | 'listed' | 'script';
  handler: Record<string, unknown>;
}

/** One server, skill, hook, command, subagent or plugin. */
export interface Item {
  kind: ItemKind;
  /** A hook's is its command. */
  name: string;
  /** Tells it from the others of its kind in its place. */
  id: string;
  /** Its entry in a config, or its file's text. */
  value: unknown;
  hook?: HookItem;
}

export interface Config {
  /** In the file's order. A list may hold one twice. */
  items: Item[];
  /** Every other value, by its dotted path. Empty maps and lists do not count. */
  settings: Map<string, unknown>;
}

/** Undefined if it does not parse, or is no map. */
export function parseMap(text: string, format: ConfigFormat): Record<string, unknown> | undefined {
  try {
    const data = structuredClone(parse(text.replace(/^\uFEFF/, ''), format));
    return isRecord(data) ? data : undefined;
  } catch {
    return undefined;
  }
}

function parse(text: string, format: ConfigFormat): unknown {
  if (text.trim() === '') return {};
  if (format === 'json') return JSON.parse(text);
  if (format === 'json5') return JSON5.parse(text);
  if (format === 'toml') return toml.parse(text);
  if (format === 'yaml') return yaml.parse(text, { logLevel: 'error' }) ?? {};
  const errors: ParseError[] = [];
  const value = parseJsonc(text, errors, { allowTrailingComma: true });
  return errors.length === 0 ? value : undefined;
}

const areMaps = (value: unknown): value is Record<string, unknown>[] => Array.isArray(value) && value.every(isRecord);

function hookItem(hook: HookItem): Item {
  const { command, bash, ...rest } = hook.handler;
  const name = String(command ?? bash ?? JSON.stringify(rest));
  return { kind: 'hook', name, id: JSON.stringify([hook.event, hook.matcher, name]), value: hook.handler, hook };
}

function hooksOn(event: string, list: Record<string, unknown>[]): Item[] {
  return list.flatMap(({ matcher, ...rest }) =>
    areMaps(rest.hooks)
      ? rest.hooks.map((handler) => hookItem({ event, matcher, form: 'grouped', handler }))
      : hookItem({ event, matcher, form: 'flat', handler: rest }),
  );
}

/** The items that a value is, if a place has its items at this path. */
function itemsAt(path: string[], value: unknown, { kind, key, client }: Place): Item[] | undefined {
  if (!key?.every((name, depth) => path[depth] === name)) return undefined;
  const [inner, deeper] = path.slice(key.length);
  if (kind === 'hook' && areMaps(value) && deeper === undefined) {
    if (inner !== undefined) return hooksOn(inner, value);
    return value.map(({ event, matcher, ...handler }) =>
      hookItem({ event: `${event}`, matcher, form: 'listed', handler }),
    );
  }
  if (inner !== undefined || (kind !== 'mcp' && kind !== 'plugin')) return undefined;
  if (kind === 'mcp' && Array.isArray(value) !== client.framework.mcp?.list) return undefined;
  const item = (name: string, entry: unknown): Item => ({ kind, name, id: name, value: entry });
  if (Array.isArray(value)) return value.map((it) => item(`${it?.name ?? it?.source ?? it}`, it));
  return isRecord(value) ? Object.entries(value).map(([name, entry]) => item(name, entry)) : undefined;
}

/** `sharing` are the places in this one file. Undefined if it does not parse. */
export function readConfig(text: string, sharing: [Place, ...Place[]]): Config | undefined {
  const config: Config = { items: [], settings: new Map() };
  const walk = (value: unknown, path: string[]) => {
    const items = sharing.map((place) => itemsAt(path, value, place)).find(Boolean);
    if (items) config.items.push(...items);
    else if (isRecord(value)) for (const [name, inner] of Object.entries(value)) walk(inner, [...path, name]);
    else if (value !== null && !(Array.isArray(value) && value.length === 0))
      config.settings.set(path.join('.'), value);
  };
  const data = parseMap(text, sharing[0].format ?? 'json');
  walk(data ?? {}, []);
  return data && config;
}
