/** Where each framework reads each kind of part, from its framework.yaml. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { FRAMEWORKS, frameworkIds, isReal } from '../../util/framework-folders.ts';
import { asRecord } from '../../util/json.ts';
import { asTexts, type Path } from '../document.ts';

export const PLACE_KINDS = ['skills', 'mcp', 'hooks', 'scripts', 'commands', 'subagents', 'instructions'] as const;
export type PlaceKind = (typeof PLACE_KINDS)[number];

export interface Reader {
  id: string;
  name: string;
  /** Its id and its aliases. */
  names: string[];
  /** Whether its agent runs. */
  real: boolean;
  /** As `~/…`, or from the project. Its own place in a project comes first. */
  places: Record<PlaceKind, string[]>;
  /** The hidden folders of a project in which it has its own places, such as `.claude`. */
  folders: string[];
  /** The manifest of its own format of plugin. */
  manifest: string | undefined;
  /** How an npm package names its parts for it. Empty if it takes none. */
  packaging: Record<string, string | undefined>;
  /** Where its `mcp` files keep servers, projects with servers of their own, and scripts. */
  serversKey: Path;
  projectsKey: string | undefined;
  scriptsKey: string | undefined;
  /** Set where its scripts register their hooks as listeners. */
  events: Record<string, string | null> | undefined;
  /** Whether its `mcp` files may hold comments. */
  takesComments: boolean;
}

let readers: Reader[] | undefined;

/** Real agents come first. The files are the package's own, and the registry is what checks them. */
export function allReaders(): Reader[] {
  readers ??= frameworkIds()
    .map((id) => readerOf(id, join(FRAMEWORKS, id)))
    .sort((a, b) => Number(b.real) - Number(a.real) || a.id.localeCompare(b.id));
  return readers;
}

export function readerNamed(name: string): Reader | undefined {
  return allReaders().find(({ names }) => names.includes(name.toLowerCase()));
}

/** The hidden folder that a path starts with, if it does. */
export function hiddenFolderOf(path: string): string | undefined {
  return /^\.[^/]+(?=\/)/.exec(path)?.[0];
}

export function readerOf(id: string, dir: string): Reader {
  const fields = asRecord(parse(readFileSync(join(dir, 'framework.yaml'), 'utf8')));
  const placesOf = (kind: PlaceKind) => {
    const { project, user, also } = asRecord(fields[kind]);
    return [project, user, also].flat().flatMap((place) => asTexts(asRecord(place)[process.platform] ?? place));
  };
  const { key, format, perProject } = asRecord(fields.mcp);
  const own = PLACE_KINDS.flatMap((kind) => hiddenFolderOf(String(asRecord(fields[kind]).project)) ?? []);
  return {
    id,
    name: String(fields.name),
    names: [id, ...asTexts(fields.aliases)],
    real: isReal(dir),
    places: Object.fromEntries(PLACE_KINDS.map((kind) => [kind, placesOf(kind)])) as Reader['places'],
    folders: [...new Set(own)],
    manifest: asTexts(fields.manifest)[0],
    packaging: asRecord(fields.package) as Reader['packaging'],
    serversKey: asTexts(key),
    projectsKey: asTexts(perProject)[0],
    scriptsKey: asTexts(asRecord(fields.scripts).key)[0],
    events: asRecord(fields.scripts).events as Reader['events'],
    takesComments: format === 'jsonc' || format === 'json5',
  };
}
