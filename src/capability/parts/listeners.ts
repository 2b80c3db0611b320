/** Hooks that a script registers with `.on('event', …)`. */
import { lineAt } from '../document.ts';
import type { Hook } from '../subject.ts';
import type { Tree } from '../tree.ts';

type Events = Record<string, string | null>;

const LISTENER = /\.on\(\s*["'`](\w+)["'`]/g;

/** The scripts that are loaded from a path: a file, a folder's index, or else its files and its subfolders' indexes. */
function scriptsAt(tree: Tree, path: string): string[] {
  const indexOf = (dir: string) => [`${dir}/index.ts`, `${dir}/index.js`].filter((it) => tree.isFile(it)).slice(0, 1);
  if (tree.isFile(path)) return [path];
  if (indexOf(path).length > 0) return indexOf(path);
  return tree
    .list(path)
    .filter((it) => !/\/\.[^/]*$/.test(it))
    .flatMap((it) => (/\.[jt]s$/.test(it) && tree.isFile(it) ? it : indexOf(it)));
}

/** `events` gives the usual name of each of the agent's events that has one. Streams and processes have an `on` too. */
export function listenersAt(tree: Tree, path: string, events: Events): Hook[] {
  return scriptsAt(tree, path).flatMap((file) => listenersIn(tree, file, events));
}

function listenersIn(tree: Tree, file: string, events: Events): Hook[] {
  const source = tree.text(file);
  const found = [...source.matchAll(LISTENER)].flatMap(({ 1: name = '', index }) => {
    const isComment = /^\s*(\/\/|\/?\*)/.test(source.slice(source.lastIndexOf('\n', index) + 1, index));
    return Object.hasOwn(events, name) && !isComment ? [[name, index] as const] : [];
  });
  return [...new Map(found)].map(([name, index]) => ({
    kind: 'hook',
    id: `hook:${name}`,
    file,
    line: lineAt(source, index),
    formats: [],
    event: events[name] ?? name,
    matcher: undefined,
    handler: { type: 'function', listensTo: name },
    path: [],
  }));
}
