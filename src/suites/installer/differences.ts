// What one state of a home lacks of another, in terms of what the user owns.
import { isDeepStrictEqual } from 'node:util';
import { contentsOf, linesOf } from './contents.ts';
import { type HomeSetup, shown, tidied } from './homes.ts';
import { nounOf } from './packages.ts';
import type { Config, Item } from './read-config.ts';
import type { HomeTree } from './tree.ts';

/** Such as: "deleted", "server", "weather". `noun` is absent where `name` is a file. */
export interface Difference {
  path: string;
  verb: string;
  noun?: string;
  name: string;
}

export interface TreePair {
  before: HomeTree;
  after: HomeTree;
}

/** Those of `old` that `now` has less often. */
function lacking<T>(now: T[], old: T[], isSame: (a: T, b: T) => boolean = isDeepStrictEqual): T[] {
  const left = [...now];
  return old.filter((item) => {
    const at = left.findIndex((it) => isSame(it, item));
    return at < 0 || left.splice(at, 1).length === 0;
  });
}

/** A list of settings may grow. */
function holds(now: unknown, old: unknown): boolean {
  return Array.isArray(now) && Array.isArray(old) ? lacking(now, old).length === 0 : isDeepStrictEqual(now, old);
}

/** The items and settings of `old` that `now` lacks, or has otherwise. */
function inConfig(path: string, old: Config, now: Config | undefined, setting: HomeSetup): Difference[] {
  const isNamesake = (a: Item, b: Item) => a.kind === b.kind && a.id === b.id;
  const gone = lacking(now?.items ?? [], old.items, isNamesake);
  const items = old.items.flatMap((item) => {
    const isKept = now?.items.some((it) => isNamesake(it, item) && isDeepStrictEqual(it.value, item.value));
    if (isKept && !gone.includes(item)) return [];
    const verb = gone.includes(item) ? 'deleted' : 'changed';
    return { path, verb, noun: nounOf(item.kind), name: tidied(item.name, setting) };
  });
  const settings = [...old.settings]
    .filter(([name, value]) => !holds(now?.settings.get(name), value))
    .map(([name]) => ({ path, verb: now?.settings.has(name) ? 'changed' : 'deleted', noun: 'setting', name }));
  return [...items, ...settings];
}

/** Whether an installer may add lines to this file of the user's, for as long as it is installed. */
function takesLines(path: string, tree: HomeTree, { places, elsewhere }: HomeSetup): boolean {
  return [...places, ...elsewhere].some(({ kind, format, hasFunctions, path: place }) =>
    kind === 'hook'
      ? !format && !hasFunctions && path.startsWith(`${tree.real(place)}/`)
      : kind === 'instructions' && path === place,
  );
}

const lacksLines = (text: string | undefined, of: string | undefined) => !holds(linesOf(text), linesOf(of));

/** What `before` has and `after` has not. */
export function lost({ before, after }: TreePair, setting: HomeSetup): Difference[] {
  const [oldConfigs, configs] = [contentsOf(before, setting).configs, contentsOf(after, setting).configs];
  return before.changes(after).flatMap((path) => {
    const [old, now] = [before.entries.get(path), after.entries.get(path)];
    const ofFile = (verb: string): Difference[] => [{ path, verb, name: shown(setting, path) }];
    if (!old || old.type === 'dir') return [];
    if (!now) return ofFile('deleted');
    if (old.type !== 'file' || now.type !== 'file')
      return ofFile(old.type === 'link' ? 'replaced the link' : 'replaced');

    // To hide a file from other users takes nothing from its owner.
    const [was = 0, is = 0] = [old.mode, now.mode];
    const modes = (was ^ is) & (is | 0o700) ? ofFile('changed the permissions of') : [];
    if (old.data.equals(now.data)) return modes;
    if (!oldConfigs.has(path)) {
      const isKept = takesLines(path, before, setting) && !lacksLines(after.text(path), before.text(path));
      return isKept ? modes : [...ofFile('changed'), ...modes];
    }
    const oldConfig = oldConfigs.get(path);
    // Where a link to it was replaced, the client no longer reads it.
    const config = configs.has(path) ? configs.get(path) : oldConfig;
    if (!oldConfig) return [...ofFile('rewrote a config that it could not have understood:'), ...modes];
    if (!config) return [...ofFile('left a config that does not parse:'), ...modes];
    return [...inConfig(path, oldConfig, config, setting), ...modes];
  });
}

/** What `after` has in configs and in files of lines, and `before` has not. */
export function gained({ before, after }: TreePair, setting: HomeSetup): Difference[] {
  const [oldConfigs, configs] = [contentsOf(before, setting).configs, contentsOf(after, setting).configs];
  return before.changes(after).flatMap((path) => {
    const [old, now] = [oldConfigs.get(before.real(path)), configs.get(path)];
    if (now && (old || !oldConfigs.has(path))) {
      // A value that was changed is a loss. A list that has grown is not.
      const lengthOf = (value: unknown) => (Array.isArray(value) ? value.length : 0);
      const isNew = ({ verb, noun, name }: Difference) =>
        verb === 'deleted' ||
        (noun === 'setting' && lengthOf(now.settings.get(name)) > lengthOf(old?.settings.get(name)));
      return inConfig(path, now, old, setting)
        .filter(isNew)
        .map((it) => ({ ...it, verb: 'added' }));
    }
    const hasGrown =
      before.entries.has(path) && takesLines(path, before, setting) && lacksLines(before.text(path), after.text(path));
    return hasGrown ? [{ path, verb: 'added', name: shown(setting, path) }] : [];
  });
}

/** The differences between two states, less the agent's own housekeeping. It deletes a user's part only when told to. */
export function notTheAgents(
  find: (pair: TreePair, setting: HomeSetup) => Difference[],
  pair: TreePair,
  { setting, agentSteps }: { setting: HomeSetup; agentSteps: TreePair[] },
): Difference[] {
  const agents = new Set(agentSteps.flatMap((step) => find(step, setting)).map((it) => JSON.stringify(it)));
  const parts = contentsOf(pair.before, setting).items.flatMap(({ path }) =>
    path ? `${pair.before.real(path)}/` : [],
  );
  const isLostPart = ({ verb, noun, path }: Difference) =>
    verb === 'deleted' && (noun ? noun !== 'setting' : parts.some((it) => `${path}/`.startsWith(it)));
  return find(pair, setting).filter((it) => isLostPart(it) || !agents.has(JSON.stringify(it)));
}
