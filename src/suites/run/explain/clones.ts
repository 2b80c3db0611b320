/** Many variations of one skill or subagent, each on a copy under a name of its own, in one start of the agent. */
import { posix } from 'node:path';
import type { Part } from '../../../capability/subject.ts';
import { type Files, put, type Suspect, type Variation, varied } from './variation.ts';
import { changingField } from './vary/frontmatter.ts';

export interface Clones {
  /** Adds them all. */
  variation: Variation;
  /** The part that is an unchanged copy. Unless it fails too, the others show nothing. */
  control: string;
  ids: Map<Variation, string>;
}

/** Undefined where there is too little to gain, or the part cannot have siblings. */
export function clonesOf({ part, tree, pathOf }: Suspect, variations: Variation[]): Clones | undefined {
  const file = pathOf(part.file);
  const canHaveSiblings = part.kind === 'subagent' || (part.kind === 'skill' && part.dir !== '');
  // A copy has another name, and is a regular file.
  const fitting = variations.filter((it) => it.file === file && !it.cause.includes('name'));
  if (!canHaveSiblings || tree.isLink(file) || fitting.length < 3) return undefined;

  const nameAt = (index: number) =>
    `crosslab-variant-${String.fromCharCode(97 + Math.floor(index / 26), 97 + (index % 26))}`;
  const apply = (files: Files) =>
    [undefined, ...fitting].forEach((variation, index) => {
      const name = nameAt(index);
      const entry = varied(tree.files, variation ? [variation] : []).find(({ path }) => path === file);
      const path = pathAs(part, file, name);
      if (entry?.type === 'file') put(files, path, entry.data);
      if (/^name:/m.test(tree.text(file))) changingField(path, 'name', (end) => `name: ${name}${end}`)(files);
    });
  return {
    variation: { cause: '', change: '', file, line: 1, keepsMeaning: false, apply },
    control: `${part.kind}:${nameAt(0)}`,
    ids: new Map(fitting.map((variation, index) => [variation, `${part.kind}:${nameAt(index + 1)}`])),
  };
}

function pathAs({ kind }: Part, file: string, name: string): string {
  const dir = posix.dirname(file);
  return kind === 'skill'
    ? posix.join(dir, '..', name, posix.basename(file))
    : posix.join(dir, name + /(\.agent)?\.\w+$/.exec(file)?.[0]);
}
