/** The files that a skill's body sends the model to. A path that leads to no file of the subject is taken for an example. */
import { posix } from 'node:path';
import type { Skill } from './subject.ts';
import { inside, parentOf, type Tree } from './tree.ts';

const MAX_MENTIONS = 200;
const PATH =
  /(?<![\w/.:@$}>~\\-])(\$\{\w+(?::-[\w./-]*)?\}|\$\w+|\{baseDir\}|~)?"?([\w.@/-]{2,300})(?![\w.@/-]*[*{<$[])/g;
const OF_SKILL = /^\$\{?CLAUDE_SKILL_DIR\}?$/;
const OF_PLUGIN = /^\$\{?((CLAUDE_)?PLUGIN_ROOT|extensionPath)\}?$/;
const INTERPRETER =
  /(?:^|[\s`(;&|])(python[\d.]*|bash|sh|zsh|node|bun|deno|ruby|perl|pwsh|tsx|uv run|source) +(?:-\S+ +)*["']?$/;
const SCRIPT = /\.(sh|bash|py|[cm]?js|rb|pl)$|^[^.]*$/;
/** What stands before a file that the model is to make. */
const TO_BE_MADE = /(\b(save|write|create|append|store|log|record|output)\b[^`]{0,60}|>|\s-o|--out\w*[ =])\s*[`"']*$/i;
const EXAMPLE = /example|e\.g\.|such as|for instance/i;

export interface Mention {
  /** As the author wrote it. */
  written: string;
  /** The variable that it starts with, if any, and what follows that. */
  variable: string | undefined;
  rest: string;
  /** `relative`: from the skill's folder. `fixed`: where one agent keeps its skills. */
  style: 'relative' | 'variable' | 'fixed';
  /** The file of the subject that is meant. It may not exist, if a variable shows that it should. */
  file: string;
  /** The program that is to run it. `itself`: it stands as the command. Undefined if it is only named. */
  runBy: string | undefined;
}

export function mentionsIn(skill: Skill, tree: Tree): Mention[] {
  const mentions: Mention[] = [];
  let fence: string | undefined;
  for (const line of skill.body.replace(/\\\r?\n/g, '').split('\n')) {
    const opening = /^\s*(?:```+|~~~+)\s*(\S*)/.exec(line);
    if (opening) fence = fence === undefined ? opening[1] : undefined;
    for (const { 0: whole, 1: variable, 2: path = '', index } of opening ? [] : line.matchAll(PATH)) {
      const rest = path.replace(/\.+$/, '');
      const meant = fileMeant(skill, tree, variable, rest);
      if (!meant || meant.file === skill.file || mentions.length >= MAX_MENTIONS) continue;
      const isShell = fence === undefined || /^(bash|sh|shell|zsh|console|)$/.test(fence);
      const isExample = !isShell || EXAMPLE.test(line) || TO_BE_MADE.test(line.slice(0, index)) || !/\.\w+$/.test(rest);
      // Skills about writing plugins are full of paths below the plugin's root that are only examples.
      const isLikely =
        OF_SKILL.test(variable ?? '') || (parentOf(meant.file) !== '' && tree.isDir(parentOf(meant.file)));
      if (!tree.isFile(meant.file) && (meant.style !== 'variable' || isExample || !isLikely || tree.get(meant.file)))
        continue;
      const written = whole.replace(/\.+$/, '');
      const runBy = isShell
        ? runnerOf(line.slice(0, index), written, line.slice(index + written.length), fence)
        : undefined;
      mentions.push({
        written,
        variable,
        rest,
        ...meant,
        runBy: SCRIPT.test(posix.basename(rest)) ? runBy : undefined,
      });
    }
  }
  return mentions;
}

function fileMeant(
  { dir, folder }: Skill,
  tree: Tree,
  variable: string | undefined,
  path: string,
): Pick<Mention, 'file' | 'style'> | undefined {
  const from = (style: Mention['style'], base: string, rest: string) => {
    const file = inside(base, rest.replace(/^\/+/, ''));
    return file ? { file, style } : undefined;
  };
  if (variable === '{baseDir}') return from('relative', dir, path);
  const name = variable?.replace(/:-.*\}/, '}') ?? '';
  if (OF_SKILL.test(name)) return from('variable', dir, path);
  if (OF_PLUGIN.test(name)) return from('variable', '', path);
  const [before = '', after] = path.split(`/skills/${folder}/`);
  const isFromHome = variable === undefined ? /^(\.\/)?\.\w+$/.test(before) : /^(~|\$\{?HOME\}?)$/.test(variable);
  if (after && isFromHome) return from('fixed', dir, after);
  const relative = variable || path.startsWith('/') ? undefined : from('relative', dir, path);
  return relative && tree.isFile(relative.file) && /[./]/.test(path) ? relative : undefined;
}

function runnerOf(before: string, written: string, after: string, fence: string | undefined): string | undefined {
  const interpreter = INTERPRETER.exec(before)?.[1];
  if (interpreter) return interpreter;
  const isExplicit = /^(\.\/|[$~])/.test(written);
  const startsCommand =
    fence === undefined
      ? before.split('`').length % 2 === 0 && /`"?$/.test(before)
      : /(^|&&|[;|]|^\$)\s*"?$/.test(before);
  const hasArguments = /^"? +[^\s#]/.test(after) && !after.startsWith('`');
  const isTold = fence === undefined ? /\b(run|execute)\b[^`]{0,20}`"?$/i.test(before) : true;
  // A bare name in prose or in a listing of files is no command line. A model puts an interpreter in front of it.
  return startsCommand && (isExplicit ? hasArguments || isTold : Boolean(fence) && hasArguments) ? 'itself' : undefined;
}
