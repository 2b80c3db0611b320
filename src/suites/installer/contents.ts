// What a client would find in a home, and which of that is the package.
import { posix } from 'node:path';
import { groupBy } from '../../util/lists.ts';
import type { HomeSetup } from './homes.ts';
import { type PackageMember, PROMPT_BODY, SUMMARY } from './packages.ts';
import type { Place } from './places.ts';
import { type Config, type Item, readConfig } from './read-config.ts';
import type { HomeTree } from './tree.ts';

export interface Found extends Item {
  /** Its config, or its folder of such items, as the client names it. */
  place: string;
  /** Its own file or folder, unless it is in a config. */
  path?: string;
}

interface Contents {
  /** In the places of the scope. */
  items: Found[];
  /** Every config of the user's that is there, by its real path. Undefined if it does not parse. */
  configs: Map<string, Config | undefined>;
}

/** Each tree is of one setting, and most steps leave a config as it was. */
const ofTrees = new WeakMap<HomeTree, Contents>();
const ofTexts = new WeakMap<HomeSetup, Map<string, Config | undefined>>();

export function contentsOf(tree: HomeTree, setting: HomeSetup): Contents {
  const contents = ofTrees.get(tree) ?? read(tree, setting);
  ofTrees.set(tree, contents);
  return contents;
}

export function configAt(tree: HomeTree, path: string, setting: HomeSetup): Config | undefined {
  return contentsOf(tree, setting).configs.get(tree.real(path));
}

/** The files that a place stands for. */
export function filesOf({ path }: Place, tree: HomeTree): string[] {
  if (!path.endsWith('*.json')) return [path];
  const dir = posix.dirname(path);
  return tree.list(dir).flatMap((name) => (name.endsWith('.json') ? `${dir}/${name}` : []));
}

function read(tree: HomeTree, setting: HomeSetup): Contents {
  const { places, elsewhere } = setting;
  const contents: Contents = {
    items: places.flatMap((it) => (it.format ? [] : inFolder(it, tree))),
    configs: new Map(),
  };
  const known = ofTexts.get(setting) ?? new Map<string, Config | undefined>();
  ofTexts.set(setting, known);
  const files = [...places, ...elsewhere]
    .filter(({ format }) => format)
    .flatMap((place) => filesOf(place, tree).map((path) => ({ ...place, path, isInScope: places.includes(place) })));
  for (const sharing of groupBy(files, ({ path }) => path)) {
    const [{ path, isInScope }] = sharing;
    const text = tree.text(path);
    if (text === undefined) continue;
    const config = known.get(path + text) ?? readConfig(text, sharing);
    known.set(path + text, config);
    contents.configs.set(tree.real(path), config);
    if (isInScope) contents.items.push(...(config?.items ?? []).map((item) => ({ ...item, place: path })));
  }
  return contents;
}

export const linesOf = (text = ''): string[] => text.split('\n').flatMap((line) => line.trim() || []);

function inFolder({ kind, path: place, endings, hasFunctions }: Place, tree: HomeTree): Found[] {
  if (kind === 'instructions' || kind === 'settings') return [];
  const found = (name: string, value: unknown): Found => ({
    kind,
    name,
    id: name,
    value,
    place,
    path: `${place}/${name}`,
  });
  if (kind === 'plugin')
    return tree.list(place).flatMap((name) => (tree.list(`${place}/${name}`)[0] ? found(name, '') : []));
  if (kind === 'skill') {
    const skills = tree.list(place).map((name) => found(name, tree.text(`${place}/${name}/SKILL.md`)));
    return skills.filter(({ value }) => value !== undefined);
  }
  const names = tree
    .files(place)
    .filter((name) => endings?.some((ending) => name.endsWith(ending)) ?? !name.includes('/'));
  return names.map((name) => {
    const text = tree.text(`${place}/${name}`);
    if (kind !== 'hook' || hasFunctions) return found(name, text);
    // A script is named after its event, so an installer may have to add its line to the user's.
    const hook = { event: posix.parse(name).name, matcher: undefined, form: 'script' as const, handler: {} };
    return { ...found(name, text), id: [name, ...linesOf(text)].join('\n'), hook };
  });
}

/** An installer may add to a name, as in `owner-name`. */
export function isCopyOf({ kind, name }: PackageMember, item: Found): boolean {
  if (item.kind !== kind) return false;
  const text = JSON.stringify(item.value);
  if (kind === 'hook') return text.includes(name);
  return (
    item.name.includes(name) &&
    (!item.path || kind === 'plugin' || text.includes(kind === 'skill' ? SUMMARY : PROMPT_BODY))
  );
}

/** The package's items in a tree. What the user had under a like name is none of them. */
export function copiesIn(tree: HomeTree, { seeded, setting }: { seeded: HomeTree; setting: HomeSetup }): Found[] {
  const keyOf = ({ kind, place, id }: Found) => `${kind} ${place} ${id}`;
  const theirs = new Set(contentsOf(seeded, setting).items.map(keyOf));
  const added = contentsOf(tree, setting).items.filter((item) => !theirs.has(keyOf(item)));
  return setting.package.isOwn ? added : added.filter((item) => setting.members.some((it) => isCopyOf(it, item)));
}

/** The members that are not among `copies`. A plugin goes in whole or member by member. */
export function missingFrom(copies: Found[], { members, package: it }: HomeSetup): PackageMember[] {
  const missing = members.filter(({ kind }) => !copies.some((copy) => copy.kind === kind));
  if (it.kind !== 'plugin') return missing;
  if (copies.length === 0) return [{ kind: 'plugin', name: it.name, dir: '' }];
  if (it.isOwn || copies.some(({ kind }) => kind === 'plugin')) return [];
  return missing.filter(({ kind }) => kind !== 'plugin');
}
