import { posix } from 'node:path';
import { asTexts } from './document.ts';
import type { Hook, Part } from './subject.ts';
import { inside, parentOf, type Tree } from './tree.ts';

const MAX_FILES = 30;
const MAX_BYTES = 1024 * 1024;
const PATH = /[\w.@-]+(?:\/[\w.@-]+)*/g;
/** Lines by which JavaScript, Python and the shell bring in another file. */
const IMPORT = /^.*\b(?:import|require|source|exec|node|python3?|bash)\b.*$|^\s*(?:\.|\} from) .*$/gm;

/** What a hook or a server runs, as it is written. */
export function commandLineOf(part: Part): string {
  if (part.kind === 'hook') return asTexts([part.handler.command, part.handler.args].flat()).join(' ');
  return part.kind === 'server' ? [part.command, ...part.args].join(' ') : '';
}

/** A hook's command, with the text of the subject's scripts that it runs and that those bring in. */
export function sourceOfHook(tree: Tree, hook: Hook): string {
  return sourceOfCommand(tree, commandLineOf(hook), parentOf(hook.file));
}

/** The same for any command line that is written in `dir`. */
export function sourceOfCommand(tree: Tree, command: string, dir: string): string {
  return [command, ...scriptsOf(tree, command, dir).map((each) => tree.text(each))].join('\n');
}

/** The scripts that a command line runs, and those that they bring in. */
export function scriptsOf(tree: Tree, command: string, dir: string): string[] {
  const files = new Set(filesNamedIn(command, tree, dir));
  for (const each of files) {
    const lines = (tree.text(each).match(IMPORT) ?? []).join('\n');
    for (const other of filesNamedIn(lines, tree, parentOf(each))) if (files.size < MAX_FILES) files.add(other);
  }
  return [...files];
}

/** The script that a hook's command names, if the subject has none of those that it names. */
export function missingScriptOf(tree: Tree, hook: Hook): string | undefined {
  const scripts = (commandLineOf(hook).match(PATH) ?? []).filter((path) => /\/.*\.([cm]?[jt]s|py|sh)$/.test(path));
  return scripts.some((script) => hasFile(script, tree, parentOf(hook.file))) ? undefined : scripts[0];
}

function hasFile(written: string, tree: Tree, dir: string): boolean {
  return endingsOf(written).some((path) => placesOf(path, dir).some((it) => tree.isFile(it)));
}

const endingsOf = (written: string) => written.split('/').map((_, at, names) => posix.join(...names.slice(at)));
const placesOf = (path: string, dir: string) => [inside(dir, path) ?? '', inside('', path) ?? '', `~/${path}`];

/** What comes before a path is often a variable, so each of its endings is tried, from `dir` and from the root. */
function filesNamedIn(text: string, tree: Tree, dir: string): string[] {
  return (text.match(PATH) ?? []).slice(0, 500).flatMap((written) => {
    const spellings = [...endingsOf(written), `${written.replaceAll('.', '/')}.py`, `${written}.js`];
    const found = spellings.flatMap((path) => placesOf(path, dir)).find((path) => tree.isFile(path));
    return found && !/\.(md|json|txt)$/.test(found) && tree.size(found) <= MAX_BYTES ? found : [];
  });
}
