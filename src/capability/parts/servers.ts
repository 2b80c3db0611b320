import { asRecord, isRecord } from '../../util/json.ts';
import { asText, asTexts, type Document, type Fields, type Path, readDocument, valueAt } from '../document.ts';
import type { Server } from '../subject.ts';
import type { Tree } from '../tree.ts';

const WRAPPERS = ['mcpServers', 'servers', 'mcp_servers'];

/** Where an MCP file keeps its map of servers: under a wrapper, or at the top. */
export function serverMapPath(document: Document): Path {
  return WRAPPERS.filter((key) => isRecord(document.fields[key]) && !isServer(document.fields[key])).slice(0, 1);
}

export function isServer(value: unknown): value is Fields {
  return isRecord(value) && [value.command, value.url, value.httpUrl].some(asText);
}

export function serversInFile(tree: Tree, file: string): Server[] {
  const document = readDocument(tree, file);
  return document ? serversAt(document, serverMapPath(document)) : [];
}

export function serversAt(document: Document, path: Path): Server[] {
  return Object.entries(asRecord(valueAt(document, path))).flatMap(([name, fields]) =>
    isServer(fields)
      ? [
          {
            ...toServer(name, fields, document.file, document.lineOf(...path, name)),
            ...(document.file.endsWith('.json') && !document.file.startsWith('../') && { path: [...path, name] }),
          },
        ]
      : [],
  );
}

/** The servers of an agent's own config, which may be a list, and may give a command as a list of words. */
export function serversInConfig(document: Document, key: Path): Server[] {
  const entries = valueAt(document, key);
  const keyed = Array.isArray(entries) ? [...entries.entries()] : Object.entries(asRecord(entries));
  return keyed.flatMap(([at, entry]) => {
    const fields = asRecord(entry);
    const [command, ...args] = [...asTexts(fields.command), ...asTexts(fields.args)];
    const usual = { ...fields, env: fields.env ?? fields.environment, ...(fields.command ? { command, args } : {}) };
    const isOff = fields.enabled === false || fields.disabled === true;
    const [name, path] = [String(typeof at === 'number' ? fields.name : at), [...key, at]];
    return isServer(usual) && !isOff ? { ...toServer(name, usual, document.file, document.lineOf(...path)), path } : [];
  });
}

export function toServer(name: string, fields: Fields, file: string, line: number): Server {
  const command = asText(fields.command) || undefined;
  const url = asText(fields.httpUrl) ?? asText(fields.url);
  const cwd = asText(fields.cwd);
  const remote = (fields.type ?? fields.transport) === 'sse' ? 'sse' : 'http';
  return {
    kind: 'server',
    id: `server:${name}`,
    file,
    line,
    formats: [],
    name,
    ...(command === undefined ? { transport: remote, url } : { transport: 'stdio', command }),
    args: asTexts(fields.args),
    env: textMap(fields.env),
    ...(cwd !== undefined && { cwd }),
    headers: textMap(fields.headers ?? fields.http_headers),
  };
}

function textMap(value: unknown): Record<string, string> {
  return Object.fromEntries(Object.entries(asRecord(value)).map(([key, item]) => [key, asTexts(item).join(',')]));
}
