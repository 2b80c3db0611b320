import type { Server } from '../capability/subject.ts';
import { isRecord } from '../util/json.ts';
import type { McpConfig } from './client-schema.ts';
import { type KeyPath, parseConfig, setValue, valueAt } from './edit.ts';
import { sameData } from './parse.ts';

export type ServerSpec = Pick<Server, 'name' | 'transport' | 'command' | 'args' | 'env' | 'cwd' | 'url' | 'headers'>;

const isEmpty = (value: unknown) => typeof value === 'object' && Object.keys(value ?? {}).length === 0;

/** The framework's entry for a server, or undefined if it has no such transport. Empty maps are left out. */
export function serverEntry(mcp: McpConfig, server: ServerSpec): Record<string, unknown> | undefined {
  const values: Record<string, unknown> = { ...server, argv: [server.command, ...server.args] };
  const fill = (template: unknown): unknown => {
    if (typeof template === 'string') return /^\{\w+\}$/.test(template) ? values[template.slice(1, -1)] : template;
    if (!isRecord(template)) return template;
    const filled = Object.entries(template).map(([key, value]) => [key, fill(value)] as const);
    return Object.fromEntries(
      filled.filter(([, value]) => value !== undefined && !(isRecord(value) && isEmpty(value))),
    );
  };
  return fill(mcp[server.transport]) as Record<string, unknown> | undefined;
}

/** The entries of a config file, by server name. */
export function readServers(text: string | undefined, mcp: McpConfig): Record<string, unknown> {
  const servers = valueAt(parseConfig(text, mcp.format), mcp.key);
  if (!mcp.list) return isRecord(servers) ? servers : {};
  const named = Array.isArray(servers) ? servers.filter((entry) => typeof entry?.name === 'string') : [];
  return Object.fromEntries(named.map((entry) => [entry.name, entry]));
}

/** Where the entry is, or would go. */
function entryPath(data: unknown, mcp: McpConfig, name: string): KeyPath {
  if (!mcp.list) return [...mcp.key, name];
  const servers = valueAt(data, mcp.key);
  const list = Array.isArray(servers) ? servers : [];
  const index = list.findIndex((entry) => entry?.name === name);
  return [...mcp.key, index < 0 ? list.length : index];
}

/** Adds an entry, or replaces the one of that name. */
export function addServer(text: string | undefined, mcp: McpConfig, name: string, entry: unknown): string {
  return setValue(text, mcp.format, entryPath(parseConfig(text, mcp.format), mcp, name), entry);
}

/**
 * Undoes `addServer`, and keeps whatever else has changed since. `original` is the file before `addServer`: an entry
 * of the same name in it comes back, and sections that it lacked go once they are empty. Undefined is no file.
 */
export function removeServer(
  text: string,
  mcp: McpConfig,
  name: string,
  original: string | undefined,
): string | undefined {
  const { format, key } = mcp;
  const [data, before] = [parseConfig(text, format), parseConfig(original, format)];
  const path = entryPath(data, mcp, name);
  const entry = valueAt(data, path);
  if (entry === undefined) return text;
  if (addServer(original, mcp, name, entry) === text) return original;

  let result = setValue(text, format, path, valueAt(before, entryPath(before, mcp, name)));
  for (let depth = key.length; depth > 0; depth--) {
    const section = key.slice(0, depth);
    const was = valueAt(before, section);
    if (!was && isEmpty(valueAt(parseConfig(result, format), section))) result = setValue(result, format, section, was);
  }
  // Several servers may have come and gone, and the layout of a section that they emptied cannot be told from it.
  const squeeze = (it = '') => it.replace(/\s+|\{\s*\}/g, '');
  return squeeze(result) === squeeze(original) && sameData(parseConfig(result, format), before) ? original : result;
}
