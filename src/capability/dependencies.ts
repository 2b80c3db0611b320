import { asRecord } from '../util/json.ts';
import { readDocument } from './document.ts';
import type { Part } from './subject.ts';
import { below, parentOf, type Tree } from './tree.ts';

/** Whether a `node_modules` may be used when the subject runs, as opposed to holding only its authors' tools. */
export function isNeeded(modules: string, tree: Tree, parts: Part[]): boolean {
  const manifest = readDocument(tree, below(parentOf(modules), 'package.json'));
  if (!manifest) return true;
  const { dependencies, optionalDependencies, devDependencies, workspaces } = manifest.fields;
  // A server or hook may well be started by a development tool, such as tsx.
  const runsCode = parts.some(({ kind }) => kind === 'server' || kind === 'hook');
  const names = [dependencies, optionalDependencies, runsCode && devDependencies].map(asRecord).flatMap(Object.keys);
  return workspaces !== undefined || names.some((name) => name !== 'crosslab');
}
