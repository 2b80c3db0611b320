// Every file and folder that a client reads, as one list.
import type { Driver } from '../../agents/driver.ts';
import type { Framework } from '../../agents/registry.ts';
import { type ConfigFormat, type Machine, type Places, placesRead, type Scope } from '../../install/client-schema.ts';
import { formatOf } from '../../install/edit.ts';
import type { ItemKind, Package } from './packages.ts';

/** The driver is there even where the agent does not run, since it knows the forms of hooks and subagents. */
export interface Client {
  framework: Framework;
  driver: Driver | undefined;
}

export interface Place {
  kind: ItemKind | 'settings' | 'instructions';
  /** Absolute. It may end in `*.json`, for each such file of a folder. */
  path: string;
  client: Client;
  /** Set for the first of its kind, where users have theirs. */
  isUsual: boolean;
  /** Set for a config file. */
  format?: ConfigFormat | undefined;
  /** The path to the items inside a config file. */
  key?: string[] | undefined;
  /** Of the files that count in a folder. Without it, all do. */
  endings?: string[] | undefined;
  /** Set for a folder of scripts whose functions are hooks. */
  hasFunctions?: true;
  /** What a user has in a file of settings. */
  sample?: Record<string, unknown>;
}

const CONFIG_FILE = /\.(json[c5]?|toml|ya?ml)$/;

export function placesOf(client: Client, scope: Scope, machine: Machine): Place[] {
  const { mcp, skills, hooks, scripts, commands, subagents, plugins, instructions, settings = [] } = client.framework;
  const serverFiles = placesRead(mcp, scope, machine);
  const formatAt = (path: string) => {
    if (serverFiles.includes(path)) return mcp?.format;
    if (!CONFIG_FILE.test(path)) return undefined;
    return path.endsWith('.json') ? 'json' : formatOf(path);
  };
  const at = (kind: Place['kind'], places: Places | undefined, rest: Partial<Place> = {}): Place[] =>
    placesRead(places, scope, machine).map((path, index) => {
      return { kind, path, client, isUsual: index === 0, format: formatAt(path), ...rest };
    });
  return [
    ...at('mcp', mcp, { key: mcp?.key }),
    ...at('skill', skills),
    ...at('hook', hooks, { key: ['hooks'] }),
    ...at('hook', scripts, { endings: ['.js', '.ts'], hasFunctions: true }),
    ...at('command', commands, { endings: commands?.endings ?? ['.md'] }),
    ...at('subagent', subagents, { endings: subagents?.endings ?? ['.md'] }),
    ...at('plugin', plugins, { key: plugins?.key }),
    ...at('instructions', instructions),
    ...settings.flatMap((it) => at('settings', it, { sample: it.sample })),
  ];
}

/** Those that can take a package's member. crosslab's hook is a command, which is no function. */
export function placesFor(kind: ItemKind, places: Place[], { isOwn }: Package): Place[] {
  return places.filter((place) => place.kind === kind && (isOwn || !place.hasFunctions));
}

/** Whether the client's users keep settings in this file, and not just entries of one kind. */
export function holdsSettings(path: string, places: Place[]): boolean {
  return places
    .filter((place) => place.path === path)
    .some(({ kind, client }) => kind === 'settings' || (kind === 'mcp' && client.framework.mcp?.shared));
}
