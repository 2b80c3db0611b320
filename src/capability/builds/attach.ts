/** Gives each build to the subject that it is a build of. One that is stated comes first, then a second plugin. */
import { join } from 'node:path';
import { unique } from '../../util/lists.ts';
import type { Config } from '../config.ts';
import type { BareSubject } from '../read.ts';
import type { Build, Part } from '../subject.ts';
import {
  buildFrom,
  buildOf,
  type Checkout,
  isInAgentsFolder,
  NOTHING_SHARED,
  numberedAfter,
  statedBuild,
} from './assemble.ts';
import { detectBuilds, pluginsByName } from './detect.ts';
import type { FolderBuild } from './folder.ts';
import { type Reader, readerNamed } from './readers.ts';

/** The config's schema has refused any other name. */
const readerOf = (name: string) => readerNamed(name) as Reader;

export function attachBuilds(
  subjects: BareSubject[],
  checkout: Checkout,
  whole: BareSubject,
  stated: Config['builds'],
): BareSubject[] {
  // A marketplace's root may have a manifest that only points into one of the builds.
  const isPointer = ({ root, plugin, parts }: BareSubject) =>
    root === whole.root &&
    !plugin &&
    subjects.length > 1 &&
    parts.length > 0 &&
    parts.every(({ file }) => isInAgentsFolder(file));
  const candidates = subjects.filter((it) => !isPointer(it) && (it.parts.length > 0 || subjects.length === 1));
  const detected = detectBuilds(checkout.tree, candidates);
  const owner = detected.of ?? (candidates.length === 1 ? candidates[0] : undefined);
  const base = owner ?? { ...whole, name: `${whole.name} (builds)` };
  const all = [...detected.builds.values()];
  const hasOwnServers = ({ places }: Reader) =>
    places.mcp.some((file) => isInAgentsFolder(file) && checkout.tree.isFile(file));
  const builds = [
    ...[...detected.builds].map(([id, folder]) => {
      const parts = base.root === whole.root ? sharedWith(folder, base.parts, all, hasOwnServers(readerOf(id))) : [];
      const own = { ...folder, parts: numberedAfter(parts, folder.parts) };
      return [id, { ...buildOf(checkout, own, { ...NOTHING_SHARED, parts }, readerOf(id)), hostPaths: base.hostPaths }];
    }),
    ...Object.entries(stated ?? {}).map(([name, given]) => [
      readerOf(name).id,
      statedBuild(checkout, given, readerOf(name)),
    ]),
  ];
  if (builds.length === 0) return withNamesakes(subjects, checkout);

  // Copies of a part in several builds no longer shadow each other.
  const untested = base.untested.filter(({ id }) => all.length === 0 || !/#\d+$/.test(id));
  const built = { ...base, checkout: whole.root, builds: Object.fromEntries(builds), untested };
  const others = subjects.flatMap((subject) => (subject === owner ? built : isPointer(subject) ? [] : subject));
  return withNamesakes(owner ? others : [...subjects, built], checkout);
}

/** The subject's parts that go in beside a build: those that belong to no build, and that this one does not stand for. */
function sharedWith(folder: FolderBuild, parts: Part[], all: FolderBuild[], hasOwnServers: boolean): Part[] {
  const sources = all.flatMap(({ copies }) => copies.flatMap(({ from, along }) => (along ? [] : `${from}/`)));
  const outside = parts.filter(
    ({ file }) => !isInAgentsFolder(file) && !sources.some((it) => `${file}/`.startsWith(it)),
  );
  const kindOf = (part: Part) => (part.kind === 'hook' && part.owner ? part.owner.split(':')[0] : part.kind);
  const ids = new Set(outside.map(({ id }) => id));
  // One that has a skill of the subject's has chosen among them all. One with only others adds to them.
  const replaced = new Set(
    folder.parts.flatMap(({ id, kind }) => (ids.has(id) || kind === 'instructions' ? kind : [])) as string[],
  );
  const takesSkills =
    folder.copies.some(({ from, to, along }) => from === to && !along) ||
    folder.parts.some(({ kind }) => kind === 'skill');
  const isReplaced = (part: Part) =>
    part.kind === 'server'
      ? folder.parts.some(({ id }) => id === part.id) || (hasOwnServers && !part.release)
      : replaced.has(kindOf(part) ?? '');
  // A plugin is another way to install, which a build's users do not take as well. Its skills are at home anywhere.
  const isLoose = (part: Part) => part.formats.length === 0 || (takesSkills && kindOf(part) === 'skill');
  return outside.flatMap((part) => (isLoose(part) && !isReplaced(part) ? { ...part, formats: [] } : []));
}

function withNamesakes(subjects: BareSubject[], checkout: Checkout): BareSubject[] {
  const roots = new Set(subjects.map(({ root }) => root));
  const plugins = pluginsByName(checkout.tree);
  return subjects.map((subject) => {
    const found = unique(subject.manifests.map(({ name }) => name))
      // The root may have a manifest of that name too, beside the marketplace's entry.
      .flatMap((name) =>
        subject.plugin || !subjects.some(({ plugin }) => plugin === name) ? (plugins.get(name) ?? []) : [],
      )
      .filter(([id, dir]) => !subject.builds?.[id]?.stated && !roots.has(join(checkout.root, dir)))
      .map(([id, dir]): [string, Build] => [id, buildFrom(checkout, dir, readerOf(id))])
      .filter(([, { parts }]) => parts.length > 0);
    if (found.length === 0) return subject;
    return { ...subject, checkout: checkout.root, builds: { ...subject.builds, ...Object.fromEntries(found) } };
  });
}
