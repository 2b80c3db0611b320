// How a client would read the files. Nothing here comes from src/install, whose edits it judges too.
import { posix } from 'node:path';
import JSON5 from 'json5';
import { type ParseError, parse as parseJsonc } from 'jsonc-parser';
import * as toml from 'smol-toml';
import * as yaml from 'yaml';
import type { McpConfig } from '../../install/client-schema.ts';
import { isRecord } from '../../util/json.ts';
import type { HomeSetup } from './homes.ts';
import { type PackageMember, SKILL_SUMMARY } from './packages.ts';
import type { HomeTree } from './tree.ts';

export interface Config {
  /** By name, in the file's order. A list may hold one name twice. */
  servers: [string, unknown][];
  /** Every other value, by its dotted path. Empty maps and lists do not count. */
  settings: Map<string, unknown>;
}

/** Where a client would find a member: a config file and the entry's name, or a skills folder and the skill's. */
export interface Copy {
  place: string;
  name: string;
  entry?: unknown;
}

function parse(text: string, format: McpConfig['format']): unknown {
  if (text.trim() === '') return {};
  if (format === 'json') return JSON.parse(text);
  if (format === 'json5') return JSON5.parse(text);
  if (format === 'toml') return toml.parse(text);
  if (format === 'yaml') return yaml.parse(text, { logLevel: 'error' }) ?? {};
  const errors: ParseError[] = [];
  const value = parseJsonc(text, errors, { allowTrailingComma: true });
  return errors.length === 0 ? value : undefined;
}

/** Most steps and homes leave a text that has been seen before. */
const parsed = new WeakMap<McpConfig, Map<string, Config | undefined>>();

/** Undefined if the file is missing or does not parse. */
export function readConfig(tree: HomeTree, path: string, mcp: McpConfig | undefined): Config | undefined {
  const text = tree.text(path);
  if (!mcp || text === undefined) return undefined;
  const known = parsed.get(mcp) ?? new Map<string, Config | undefined>();
  if (!known.has(text)) parsed.set(mcp, known.set(text, configOf(text, mcp)));
  return known.get(text);
}

function configOf(text: string, { format, key, list }: McpConfig): Config | undefined {
  const config: Config = { servers: [], settings: new Map() };
  const walk = (value: unknown, path: string[]) => {
    const atServers = path.length === key.length && key.every((name, depth) => path[depth] === name);
    if (atServers && list && Array.isArray(value)) config.servers = value.map((entry) => [`${entry?.name}`, entry]);
    else if (atServers && !list && isRecord(value)) config.servers = Object.entries(value);
    else if (isRecord(value)) for (const [name, inner] of Object.entries(value)) walk(inner, [...path, name]);
    else if (value !== null && !(Array.isArray(value) && value.length === 0))
      config.settings.set(path.join('.'), value);
  };
  try {
    const data = structuredClone(parse(text.replace(/^\uFEFF/, ''), format));
    if (!isRecord(data)) return undefined;
    walk(data, []);
    return config;
  } catch {
    return undefined;
  }
}

/** An installer may add to a name, as in `owner-name`. What the user had under such a name is not a copy. */
export function copiesOf(member: PackageMember, tree: HomeTree, seeded: HomeTree, setting: HomeSetup): Copy[] {
  if (member.kind === 'skill') {
    return setting.skillDirs.flatMap((place) =>
      tree
        .list(place)
        .filter((name) => name.includes(member.name))
        .filter((name) => tree.text(posix.join(place, name, 'SKILL.md'))?.includes(SKILL_SUMMARY))
        .map((name) => ({ place, name })),
    );
  }
  return setting.configs.flatMap((place) => {
    const [now, before] = [tree, seeded].map((it) => readConfig(it, place, setting.framework.mcp)?.servers ?? []);
    const theirs = new Set(before?.map(([name]) => name));
    const ours = now?.filter(([name]) => name.includes(member.name) && !theirs.has(name)) ?? [];
    return ours.map(([name, entry]) => ({ place, name, entry }));
  });
}
