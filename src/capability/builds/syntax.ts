import { posix } from 'node:path';
import { type ParseError, parse } from 'jsonc-parser';
import { type Document, readDocument } from '../document.ts';
import type { Tree } from '../tree.ts';
import { allReaders, hiddenFolderOf } from './readers.ts';

/** Why an agent's own config cannot be parsed. Comments are no fault in the file of an agent that takes them. */
export function syntaxFault(tree: Tree, file: string): Document['fault'] {
  const fault = readDocument(tree, file)?.fault;
  if (!fault || !takesComments(file)) return fault;
  const errors: ParseError[] = [];
  parse(tree.text(file), errors, { allowTrailingComma: true });
  return errors.length > 0 ? fault : undefined;
}

function takesComments(file: string): boolean {
  const folder = posix.basename(posix.dirname(file));
  const isAt = (place: string, names: string[]) =>
    posix.basename(place) === posix.basename(file) &&
    place !== '.mcp.json' &&
    (!place.includes('/') || [hiddenFolderOf(place), ...names].includes(folder));
  return (
    file.endsWith('.jsonc') ||
    allReaders().some(({ takesComments, places, names }) => takesComments && places.mcp.some((it) => isAt(it, names)))
  );
}
