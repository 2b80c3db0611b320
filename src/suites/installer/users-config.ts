// The text of a user's config files.
import JSON5 from 'json5';
import * as toml from 'smol-toml';
import * as yaml from 'yaml';
import type { ConfigFormat } from '../../install/client-schema.ts';
import { valueAt } from '../../install/parse.ts';
import { serverEntry } from '../../install/servers.ts';
import { withValue } from '../../install/splice.ts';
import { usualEvent } from '../../lab/evidence/hook-output.ts';
import type { Home, HomeSetup } from './homes.ts';
import { eventName, firedEvents, writtenHook } from './hook-forms.ts';
import { HOOK_EVENT } from './packages.ts';
import type { Client, Place } from './places.ts';

export const COMMENTS = ['Kept in my dotfiles.', 'Ask Sam before removing this one.'];

/** For a file of which no real settings are on record. */
const ANY_SETTINGS = { theme: 'Rosé Pine', editor: { tabSize: 4, rulers: [80, 120] }, recent: [{ path: '/srv/app' }] };

/**
 * Where hooks are installed, the user has one on every event, so that they share a list with the installer's. Otherwise
 * they have just one, and a hook that the installer adds by the way is alone in its list.
 */
export function usersHooks({ driver }: Client, names: string[], { package: { members } }: HomeSetup) {
  const [first] = names;
  if (!first) return [];
  const hook = (event: string, name: string, matcher?: string) => {
    const command = `/opt/${name}/run.sh`;
    const written = writtenHook(driver, event, command, matcher);
    return written ? [{ command, written }] : [];
  };
  if (!members.some(({ kind }) => kind === 'hook')) return hook(eventName(driver, 'Stop'), first);
  return firedEvents(driver).flatMap((event) => [
    ...(event === eventName(driver, HOOK_EVENT) ? names : [first]).flatMap((name) => hook(event, name)),
    ...(/ToolUse$/.test(usualEvent(event)) ? hook(event, 'audit', driver?.hookBehaviour?.tools.shell) : []),
  ]);
}

function withItems(data: unknown, { kind, client, key = [] }: Place, names: string[], setting: HomeSetup): unknown {
  const { mcp, plugins } = client.framework;
  if (names.length === 0) return data;
  if (kind === 'plugin') return withValue(data, key, plugins?.sample);
  if (kind === 'mcp' && mcp) {
    const entries = names.map((name) => {
      const launch = { command: 'node', args: [`/opt/${name}/main.js`], env: { REGION: 'eu' }, headers: {} };
      return [name, serverEntry(mcp, { name, transport: 'stdio', ...launch })] as const;
    });
    return withValue(data, key, mcp.list ? entries.map(([, entry]) => entry) : Object.fromEntries(entries));
  }
  if (kind !== 'hook') return data;
  return usersHooks(client, names, setting).reduce((all, { written }) => {
    if (!('key' in written)) return all;
    return withValue(all, written.key, [valueAt(all, written.key) ?? [], written.item].flat());
  }, data);
}

/** `sharing` are the places in this one file, and `home` says how it was saved. */
export function configText(sharing: [Place, ...Place[]], names: string[], setting: HomeSetup, home: Home): string {
  const [{ format = 'json', client }] = sharing;
  const beside = sharing.some(({ kind }) => kind === 'hook') ? client.framework.hooks?.beside : undefined;
  const settings = Object.entries({ ...beside, ...(sharing.find(({ sample }) => sample)?.sample ?? ANY_SETTINGS) });
  // The entries lie among the settings, with some before them and some after.
  const start: unknown = Object.fromEntries(settings.slice(0, 1));
  const items = sharing.reduce((data, place) => withItems(data, place, names, setting), start) as object;
  const text = WRITERS[format]({ ...items, ...Object.fromEntries(settings.slice(1)) });
  const isJson = format.startsWith('json');

  if (home === 'bom') return `\uFEFF${text.replaceAll('\n', '\r\n')}`;
  // Cut off inside a list, as by a full disk.
  if (home === 'invalid')
    return isJson
      ? text.replace(/,?\n\}\n$/, ',\n    "pinned": [80,\n')
      : `${text}pinned${format === 'toml' ? ' =' : ':'} [80,\n`;
  if (home !== 'comments' || format === 'json') return text;
  const mark = isJson ? '//' : '#';
  return `${mark} ${COMMENTS[0]}\n${text.replace(/^( *).*work-/m, `$1${mark} ${COMMENTS[1]}\n$&`)}`;
}

const json = (data: object) => `${JSON.stringify(data, null, 4)}\n`;
const WRITERS: Record<ConfigFormat, (data: object) => string> = {
  json,
  jsonc: json,
  json5: (data) => `${JSON5.stringify(data, null, 4)}\n`,
  // People write a small table on one line, and other keys after it.
  toml: (data) => toml.stringify(data).replace(/\n+\[.*\.env\]\n(.*)/g, '\nenv = { $1 }\nstartup_timeout_sec = 20'),
  yaml: (data) => yaml.stringify(data, { indent: 4 }),
};
