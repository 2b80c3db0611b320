/** Adds to a reading what crosslab.yaml leaves out, each agent's own build, and the files that nothing else accounts for. */

import { statSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { groupBy } from '../../util/lists.ts';
import { listOf } from '../../util/text.ts';
import type { Config } from '../config.ts';
import type { BareSubject, Reading } from '../read.ts';
import type { Build } from '../subject.ts';
import { Tree } from '../tree.ts';
import { agentFiles } from './agent-files.ts';
import { attachBuilds } from './attach.ts';
import { excluder } from './exclude.ts';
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
  const isExcluded = excluder(choices.exclude);
  const pathIn = (root: string, file: string) => relative(whole.root, join(root, file)).replaceAll(sep, '/');
  const without = <Held extends BareSubject | Build>(held: Held): Held => {
    const left = held.parts.filter(({ file }) => isExcluded(pathIn(held.root, file)));
    if (left.length === 0) return held;
    const notes = [...held.notes, `Left out, as asked: ${listOf(left.map(({ id }) => id))}.`];
    return { ...held, notes, parts: held.parts.filter((part) => !left.includes(part)) };
  };

  const checkout = { root: whole.root, tree: new Tree(whole.files) };
  const kept = all.filter(({ root }) => root === whole.root || !isExcluded(`${pathIn(root, '')}/`)).map(without);
  const subjects = attachBuilds(kept, checkout, whole, choices.builds).map(({ builds, ...subject }): BareSubject => {
    const each = Object.entries(builds ?? {}).map(([id, build]) => [id, without(build)]);
    return builds ? { ...subject, builds: Object.fromEntries(each) } : subject;
  });

  const used = new Set(subjects.flatMap(filesUsedBy));
  const explain = explainer(checkout, subjects);
  const others = agentFiles(checkout.tree)
    .filter(({ file }) => !isExcluded(file) && !used.has(join(whole.root, file)))
    .map((found) => ({ ...found, path: join(whole.root, found.file), explain: () => explain(found) }));
  const deepestFirst = subjects.toSorted((a, b) => b.root.length - a.root.length);
  // A build may lie outside its subject's folder, and only that subject's cells know whether an agent got it.
  const inBuilds = new Map(
    subjects.flatMap((it) =>
      Object.values(it.builds ?? {})
        .flatMap(filesUsedBy)
        .map((path) => [path, it] as const),
    ),
  );
  const ownerOf = (path: string) =>
    inBuilds.get(path) ??
    deepestFirst.find(({ root }) => path.startsWith(root + sep)) ??
    (isWhole ? subjects[0] : undefined);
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
