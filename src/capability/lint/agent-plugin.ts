import { asRecord, isRecord } from '../../util/json.ts';
import { didYouMean } from '../../util/spelling.ts';
import { asText, type Document, type Fields } from '../document.ts';
import { isServer } from '../parts/servers.ts';
import { inside } from '../tree.ts';
import { flagger, type LintFindings } from './finding.ts';

const schemaOf = (name: string) => `https://agent-plugins.org/schemas/1.0.0/${name}.schema.json`;
const isText = (value: unknown) => typeof value === 'string';
const isAuthor = (value: unknown) =>
  isRecord(value) &&
  Object.entries(value).every(([key, item]) => ['name', 'email', 'url'].includes(key) && isText(item));

const TYPES: [keys: string[], holds: (value: unknown) => boolean, wanted: string][] = [
  [['version', 'description', 'homepage', 'repository', 'license'], isText, 'a string'],
  [['keywords'], (value) => Array.isArray(value) && value.every(isText), 'a list of strings'],
  [['author'], isAuthor, 'an object with only name, email and url'],
];
const FIELDS = ['$schema', 'name', 'extensions', ...TYPES.flatMap(([keys]) => keys)];
const SERVER_FIELDS = new Map([
  ['stdio', ['type', 'command', 'args', 'env', 'cwd']],
  ['streamable-http', ['type', 'url', 'headers']],
  ['sse', ['type', 'url', 'headers']],
]);

/** Section 5 of Agent Plugins 1.0.0. */
export function* lintAgentPlugin(manifest: Document): LintFindings {
  const flag = flagger(manifest);
  const { fields } = manifest;
  yield* lintSchema(manifest, 'plugin');
  for (const [keys, holds, wanted] of TYPES) {
    for (const key of keys.filter((each) => each in fields && !holds(fields[each]))) {
      yield flag('manifest-field', [key], `In plugin.json, ${key} is not ${wanted}.`, `Make it ${wanted}.`);
    }
  }
  for (const key of Object.keys(fields).filter((each) => !FIELDS.includes(each))) {
    const fix = `${didYouMean(key, FIELDS)}A client's own data goes under "extensions".`;
    yield flag('manifest-unknown', [key], `Agent Plugins has no field "${key}", so clients ignore it.`, fix);
  }
}

/** Section 7.2. */
export function* lintAgentPluginServers(mcp: Document): LintFindings {
  yield* lintSchema(mcp, 'mcp');
  const extra = Object.keys(mcp.fields).find((key) => !['$schema', 'mcpServers'].includes(key));
  if (extra !== undefined || !isRecord(mcp.fields.mcpServers)) {
    const message = 'mcp.json must hold $schema and mcpServers, and nothing else.';
    yield flagger(mcp)('manifest-field', [extra ?? ''], message, 'Put every server under "mcpServers".');
  }
  for (const [name, server] of Object.entries(asRecord(mcp.fields.mcpServers))) {
    if (!isServer(server)) continue;
    for (const [key, message, fix] of serverFaults(server)) {
      yield flagger(mcp, `server:${name}`)('server-shape', ['mcpServers', name, key], message, fix);
    }
  }
}

function* lintSchema(document: Document, name: string): LintFindings {
  if (document.fields.$schema === schemaOf(name)) return;
  const message = `${document.file} does not name the schema of Agent Plugins 1.0.0.`;
  yield flagger(document)('manifest-field', ['$schema'], message, `Set "$schema" to "${schemaOf(name)}".`);
}

function* serverFaults(server: Fields): Generator<[key: string, message: string, fix: string]> {
  const allowed = SERVER_FIELDS.get(asText(server.type) ?? '');
  if (!allowed)
    return yield ['type', 'It has no type that Agent Plugins knows.', 'Set "type" to stdio, streamable-http or sse.'];
  for (const key of Object.keys(server).filter((each) => !allowed.includes(each))) {
    yield [key, `It has "${key}", which Agent Plugins does not allow on a ${server.type} server.`, 'Remove it.'];
  }
  const [command, cwd, url] = [server.command, server.cwd, server.url].map(asText);
  const isRelative = (path: string) => path.startsWith('./') && inside('', path) !== undefined;
  if (command && (command.includes('${') || (/[/\\]/.test(command) && !isRelative(command)))) {
    yield [
      'command',
      'Its command is neither a bare name nor a path inside the plugin.',
      'Write it like node or ./bin/server.',
    ];
  }
  if (cwd !== undefined && !isRelative(cwd.replace(/^\$\{PLUGIN_(ROOT|DATA)\}(\/|$)/, './'))) {
    yield [
      'cwd',
      'Its cwd is not inside the plugin or its data folder.',
      'Start it with ./, ${PLUGIN_ROOT} or ${PLUGIN_DATA}.',
    ];
  }
  if (url && URL.canParse(url) && !isAllowedAddress(new URL(url))) {
    yield ['url', 'Its url is plain HTTP to another host, or has a user or a fragment.', 'Use https://, with neither.'];
  }
}

function isAllowedAddress({ protocol, hostname, username, password, hash }: URL): boolean {
  const loopback = /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
  return (protocol === 'https:' || loopback) && !username && !password && !hash;
}
