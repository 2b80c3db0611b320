import { posix } from 'node:path';
import type { Machine, Scope } from '../../install/client-schema.ts';
import type { Package, PackageMember } from './packages.ts';
import { type Client, holdsSettings, type Place, placesFor, placesOf } from './places.ts';

export const HOMES = [
  'empty',
  'lived-in',
  'settings-only',
  'comments',
  'bom',
  'symlink',
  'spaces',
  'other-client',
  'invalid',
  'rewritten',
] as const;
export type Home = (typeof HOMES)[number];

/** How a config is saved makes no difference between a server and a bundle's server. */
const FOR_BUNDLES: Home[] = ['empty', 'lived-in', 'settings-only', 'other-client'];

/** One package, one client and one home. Paths are absolute, in the sandbox. */
export interface HomeSetup extends Machine, Client {
  name: Home;
  /** Holds all of the following, and is what is compared. */
  root: string;
  source: string;
  /** The server and the hook as programs of their own: paths with no space in them, which need no arguments. */
  programs: { server: string; hook: string };
  scope: Scope;
  package: Package;
  /** The package's members that this client has a place for. */
  members: PackageMember[];
  /** All that the client reads in this scope. */
  places: Place[];
  /** The usual place of each of `members`. */
  targets: Place[];
  /** The user's other places: those in the home when the scope is the project, and another client's. */
  elsewhere: Place[];
}

/** `others` are the clients that the user might have besides. */
export function settingOf(
  name: Home,
  site: { root: string } & Pick<Machine, 'platform'> & Partial<Machine>,
  given: Client & Pick<HomeSetup, 'scope' | 'package'>,
  others: Client[] = [],
): HomeSetup {
  const [home, project, downloads] =
    name === 'spaces' ? ['Jo Doe', 'my project', 'my downloads'] : ['home', 'project', 'downloads'];
  const { root } = site;
  const { scope, package: it } = given;
  const machine = { home: `${root}/${home}`, project: `${root}/${project}`, ...site };
  const places = placesOf(given, scope, machine);
  const members = it.members.filter(({ kind }) => placesFor(kind, places, it).length > 0);
  const targets = members.flatMap(({ kind }) => placesFor(kind, places, it).slice(0, 1));
  const inHome = scope === 'project' ? placesOf(given, 'user', machine) : [];
  const candidates = name === 'other-client' ? others.map((other) => placesOf(other, scope, machine)) : [];
  const hook = it.members.find(({ kind }) => kind === 'hook')?.name;
  return {
    ...{ ...given, ...machine, name, members, places, targets },
    source: `${root}/${downloads}/${it.name}`,
    programs: { server: `${root}/servers/server.cjs`, hook: `${root}/hooks/${hook}.sh` },
    elsewhere: [...inHome, ...anotherClient(candidates, places, targets)],
  };
}

/** The places of the first client that has some of its own for servers, skills and the package. */
function anotherClient(candidates: Place[][], ours: Place[], targets: Place[]): Place[] {
  const kinds = new Set(['mcp', 'skill', ...targets.flatMap(({ kind }) => (kind === 'plugin' ? [] : kind))]);
  const isApart = (place: Place) =>
    place.isUsual && !place.hasFunctions && !ours.some(({ path }) => path === place.path);
  const usable = candidates.map((places) => places.filter((place) => kinds.has(place.kind) && isApart(place)));
  return usable.find((places) => places.length === kinds.size) ?? [];
}

/** `isNamed`: the user asked for this home. */
export function applies({ name, places, targets, package: { kind } }: HomeSetup, isNamed: boolean): boolean {
  const configs = targets.filter(({ format }) => format);
  if (kind === 'bundle' && !FOR_BUNDLES.includes(name)) return false;
  // To delete a file that never holds anything but such entries, once it is empty, harms nobody.
  if (name === 'settings-only')
    return isNamed || configs.length === 0 || configs.some(({ path }) => holdsSettings(path, places));
  if (name === 'comments') return configs.some(({ format }) => format !== 'json');
  return configs.length > 0 || !['bom', 'invalid'].includes(name);
}

/** A path as its user would write it. A time stamp in it becomes `*`, so that every run tells the same. */
export function shown({ home, project, root }: HomeSetup, absolute: string): string {
  const path = root + absolute.slice(root.length).replace(/\d[\dT_-]{6,}\d/g, '*');
  if (path.startsWith(`${home}/`)) return `~${path.slice(home.length)}`;
  return path.startsWith(`${project}/`) ? `.${path.slice(project.length)}` : posix.relative(root, path);
}

/** A text, such as a hook's command, without the paths of the sandbox. */
export function tidied(text: string, { home, project, root }: HomeSetup): string {
  return text.replaceAll(`${home}/`, '~/').replaceAll(`${project}/`, './').replaceAll(`${root}/`, '');
}
