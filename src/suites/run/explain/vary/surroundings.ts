/** What lies around a part: files outside its plugin, and the other parts. */
import { posix } from 'node:path';
import type { Part } from '../../../../capability/subject.ts';
import { inside, parentOf } from '../../../../capability/tree.ts';
import { lineWith, put, rewriting, type Suspect, setting, type Variation } from '../variation.ts';
import { scriptsIn } from './output.ts';

export function* varyOutside(suspect: Suspect): Generator<Variation> {
  const { tree, pathOf, part } = suspect;
  const root = part.kind === 'skill' && part.formats.length === 0 ? pathOf(part.dir) : pathOf('');
  for (const file of root ? [pathOf(part.file), ...scriptsIn(suspect)] : []) {
    const text = tree.text(file);
    for (const written of new Set(text.match(/(?<![\w./}])(\.\.\/)+[\w./-]*\w/g))) {
      const outside = inside(parentOf(file), written) ?? '';
      const copy = posix.join(parentOf(file), posix.basename(outside));
      if (!tree.isFile(outside) || outside.startsWith(`${root}/`) || tree.get(copy)) continue;
      yield {
        cause: `that ${outside} lies outside ${root}, so its users never get it`,
        change: 'copying it in',
        ...{ file, line: lineWith(text, written) ?? 1, keepsMeaning: true },
        apply(files) {
          put(files, copy, tree.bytes(outside));
          rewriting(file, (it) => it.replaceAll(written, `./${posix.basename(copy)}`))(files);
        },
      };
    }
  }
}

const nameOf = ({ id }: Part) => id.replace(/^\w+:|#\d+$/g, '').toLowerCase();

/** Each other part, taken out. Namesakes come first. */
export function varyOthers({ part, subject, pathOf }: Suspect): Variation[] {
  const others = subject.parts.filter((other) => other !== part && !(part.kind === 'hook' && part.owner === other.id));
  const isNamesake = (other: Part) => Number(nameOf(other) === nameOf(part));
  return others
    .toSorted((a, b) => isNamesake(b) - isNamesake(a))
    .flatMap((other): Variation[] => {
      const file = pathOf(other.file);
      const apply = removing(other, file, other.file === part.file);
      const cause = `a clash with ${other.id}${isNamesake(other) && other.kind !== 'hook' ? ', which has the same name' : ''}`;
      return apply
        ? [{ cause, change: 'taking that out', file, line: other.line ?? 1, keepsMeaning: false, apply }]
        : [];
    });
}

function removing(part: Part, file: string, isShared: boolean): Variation['apply'] | undefined {
  if (part.kind === 'server') return part.path && setting(file, [part.path, undefined]);
  // A hook keeps its place, or those after it would change their numbers.
  if (part.kind === 'hook')
    return part.owner || !part.path.length ? undefined : setting(file, [[...part.path, 'command'], 'true']);
  return isShared || (part.kind === 'command' && part.inline) ? undefined : (files) => void files.delete(file);
}
