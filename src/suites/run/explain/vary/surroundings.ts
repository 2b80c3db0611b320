/** What lies around a part: files outside its plugin, and the other parts. */
import { posix } from 'node:path';
import type { Part } from '../../../../capability/subject.ts';
import { inside, parentOf, type Tree } from '../../../../capability/tree.ts';
import { lineWith, put, rewriting, type Suspect, setting, type Variation } from '../variation.ts';
import { scriptsIn } from './output.ts';

const UPWARD_PATH = /(?<![\w./}])(?:\.\.\/)+[\w./-]*\w/g;

export function* varyOutside(suspect: Suspect): Generator<Variation> {
  const { tree, pathOf, part } = suspect;
  const root = part.kind === 'skill' && part.formats.length === 0 ? pathOf(part.dir) : pathOf('');
  for (const file of root ? [pathOf(part.file), ...scriptsIn(suspect)] : []) {
    const text = tree.text(file);
    for (const written of new Set(text.match(UPWARD_PATH))) {
      const outside = inside(parentOf(file), written) ?? '';
      // The whole path is kept, since two files may have one name.
      const copy = posix.join(parentOf(file), outside);
      const entry = tree.get(outside);
      if (entry?.type !== 'file' || outside.startsWith(`${root}/`) || tree.get(copy)) continue;
      yield {
        cause: `that ${outside} lies outside ${root}, so its users never get it`,
        change: 'copying it in',
        ...{ file, line: lineWith(text, written) ?? 1, keepsMeaning: standsAlone(tree, outside) },
        apply(files) {
          put(files, copy, entry.data, entry.mode);
          rewriting(file, (now) => now.replace(UPWARD_PATH, (it) => (it === written ? `./${outside}` : it)))(files);
        },
      };
    }
  }
}

/** Whether a file names nothing around it. A script may name a module without its ending. */
function standsAlone(tree: Tree, file: string): boolean {
  const text = tree.text(file);
  const words = new Set(text.match(/[\w-]+/g));
  const others = tree.list(parentOf(file)).filter((it) => posix.basename(it) !== posix.basename(file));
  return !text.includes('../') && !others.some((it) => words.has(posix.basename(it).match(/[\w-]+/)?.[0] ?? ''));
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
