import { inside, parentOf, type Tree } from './tree.ts';

const MAX_DEPTH = 5;
const CODE = /```[\s\S]{0,20000}?```|`[^`\n]*`/g;

/** The files of the subject that an instruction file brings in with `@path`, directly or through one another. */
export function importsOf(tree: Tree, file: string): string[] {
  const found = new Set<string>();
  let newest = [file];
  for (let depth = 0; depth < MAX_DEPTH; depth++) {
    newest = newest.flatMap((from) =>
      [
        ...tree
          .text(from)
          .replace(CODE, '')
          .matchAll(/(?<!\S)@(\S+?)[.,;:)]?(?!\S)/g),
      ].flatMap(([, written = '']) => {
        const path = inside(parentOf(from), written);
        return path && path !== file && tree.isFile(path) && !found.has(path) && found.add(path) ? path : [];
      }),
    );
  }
  return [...found];
}
