/** Adds to a reading what crosslab.yaml leaves out, each agent's own build, and the files that nothing else accounts for. */
import { statSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import ignore from 'ignore';
import { groupBy, unique } from '../../util/lists.ts';
import { listOf } from '../../util/text.ts';
import type { Config } from '../config.ts';
import type { BareSubject, Reading } from '../read.ts';
import type { Build, Part } from '../subject.ts';
import { Tree } from '../tree.ts';
import { agentFiles } from './agent-files.ts';
import { buildFrom, buildOf, type Checkout, isInAgentsFolder, NOTHING_SHARED, statedBuild } from './assemble.ts';
import { detectBuilds, pluginsByName } from './detect.ts';
import { type Reader, readerNamed } from './readers.ts';
import { filesUsedBy } from './used-files.ts';
import { explainer } from './why-untested.ts';

export type Choices = Pick<Config, 'builds' | 'exclude'>;

/** What flags add to crosslab.yaml. */
export type Overrides = Pick<Config, 'exclude' | 'ignore'>;

export function joined(written: Overrides, flags: Overrides): Overrides {
  const keys = (['exclude', 'ignore'] as const).filter((key) => flags[key]);
  return Object.fromEntries(keys.map((key) => [key, [...(written[key] ?? []), ...(flags[key] ?? [])]]));
}

/** A file that the user names is all that is asked about. */
export function completed(reading: Reading, path: string, choices: Choices, plugin: string | undefined): Reading {
  return statSync(path).isDirectory() ? withBuilds(reading, choices, plugin === undefined) : reading;
}

/** `isWhole` is false where the user chose one plugin, and the rest of the folder is not asked about. */
function withBuilds({ whole, subjects: all }: Reading, choices: Choices, isWhole: boolean): Reading {
  const matcher = ignore({ ignorecase: false }).add(choices.exclude ?? []);
  const pathIn = (root: string, file: string) => relative(whole.root, join(root, file)).replaceAll(sep, '/');
  const isKept = (path: string) => !ignore.isPathValid(path) || !matcher.ignores(path);
  const without = <Held extends BareSubject | Build>(held: Held): Held => {
    const left = held.parts.filter(({ file }) => !isKept(pathIn(held.root, file)));
    if (left.length === 0) return held;
    const notes = [...held.notes, `Left out, as asked: ${listOf(left.map(({ id }) => id))}.`];
    return { ...held, notes, parts: held.parts.filter((part) => !left.includes(part)) };
  };

  const checkout = { root: whole.root, tree: new Tree(whole.files) };
  const kept = all.filter(({ root }) => root === whole.root || isKept(`${pathIn(root, '')}/`)).map(without);
  const subjects = withNamesakes(withEachBuild(kept, checkout, whole, choices, without), checkout, without);

  const used = new Set(subjects.flatMap(filesUsedBy));
  const explain = explainer(checkout, subjects);
  const others = agentFiles(checkout.tree)
    .filter(({ file }) => isKept(file) && !used.has(join(whole.root, file)))
    .map((found) => ({ ...found, path: join(whole.root, found.file), explain: () => explain(found) }));
  const deepestFirst = subjects.toSorted((a, b) => b.root.length - a.root.length);
  const ownerOf = (path: string) =>
    deepestFirst.find(({ root }) => path.startsWith(root + sep)) ?? (isWhole ? subjects[0] : undefined);
  const byOwner = new Map(
    groupBy(others, ({ path }) => ownerOf(path)?.name ?? '').map((its) => [ownerOf(its[0].path), its]),
  );
  const notes = Object.keys(choices.builds ?? {}).length > 0 ? [] : noteOnInstaller(checkout.tree);
  return {
    whole,
    subjects: subjects.map((subject, index) => ({
      ...subject,
      otherFiles: byOwner.get(subject) ?? [],
      notes: [...subject.notes, ...(index === 0 ? notes : [])],
    })),
  };
}

function noteOnInstaller(tree: Tree): string[] {
  const script = ['', 'bin', 'cli']
    .flatMap((dir) => tree.list(dir))
    .find((path) => /(^|\/)install\.(sh|py|[cm]?js)$/.test(path));
  return script ? [`${script} was not run. If users install with it, say so under \`builds\` in crosslab.yaml.`] : [];
}

function withEachBuild(
  subjects: BareSubject[],
  checkout: Checkout,
  whole: BareSubject,
  choices: Choices,
  without: (build: Build) => Build,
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
  const stated = Object.entries(choices.builds ?? {}).map(([name, given]): [string, Build] => {
    const reader = readerNamed(name) as Reader;
    return [reader.id, without(statedBuild(checkout, given, reader))];
  });
  if (detected.builds.size + stated.length === 0) return subjects;

  const owner = detected.of ?? (candidates.length === 1 ? candidates[0] : undefined);
  const base = owner ?? { ...whole, name: `${whole.name} (builds)` };
  const folders = [...detected.builds.values()].flatMap(({ copies }) => copies.map(({ from }) => `${from}/`));
  const isCommon = (part: Part) =>
    !isInAgentsFolder(part.file) && !folders.some((it) => `${part.file}/`.startsWith(it));
  const found = [...detected.builds].map(([id, folder]): [string, Build] => {
    // A plugin is another way to install, and a build's users do not get it as well.
    const common =
      base.root === whole.root ? base.parts.filter((part) => part.formats.length === 0 && isCommon(part)) : [];
    const parts = common.filter(({ kind }) => kind === 'server' || !folder.parts.some((own) => own.kind === kind));
    const shared = {
      ...NOTHING_SHARED,
      parts: parts.filter((part) => !folder.parts.some((own) => own.id === part.id)),
    };
    return [
      id,
      without({ ...buildOf(checkout, folder, shared, readerNamed(id) as Reader), hostPaths: base.hostPaths }),
    ];
  });
  const builds = Object.fromEntries([...found.filter(([, { parts }]) => parts.some(({ place }) => place)), ...stated]);
  const isShadowed = (id: string) => /#\d+$/.test(id) && detected.builds.size > 0;
  const built = { ...base, checkout: whole.root, builds, untested: base.untested.filter(({ id }) => !isShadowed(id)) };
  if (!owner) return [...subjects, built];
  return subjects.flatMap((subject) => (subject === owner ? built : isPointer(subject) ? [] : subject));
}

/** A second plugin of the subject's name, in an agent's own format, counts for more than a folder that was detected, and for less than one that is stated. */
function withNamesakes(subjects: BareSubject[], checkout: Checkout, without: (build: Build) => Build): BareSubject[] {
  const roots = new Set(subjects.map(({ root }) => root));
  const plugins = pluginsByName(checkout.tree);
  return subjects.map((subject) => {
    const found = unique(subject.manifests.map(({ name }) => name))
      .flatMap((name) => plugins.get(name) ?? [])
      .filter(([id, dir]) => !subject.builds?.[id]?.stated && !roots.has(join(checkout.root, dir)))
      .map(([id, dir]) => [id, without(buildFrom(checkout, dir, readerNamed(id) as Reader))] as const)
      .filter(([, { parts }]) => parts.length > 0);
    if (found.length === 0) return subject;
    return { ...subject, checkout: checkout.root, builds: { ...subject.builds, ...Object.fromEntries(found) } };
  });
}
