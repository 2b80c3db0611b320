/** Finds what may be a path in a text. Most such words name nothing, which the disk then shows. */
import { isBuiltin } from 'node:module';

/** It decides where a word with no dot or slash, such as `dist`, is taken for a path. */
export type Style = 'command' | 'script' | 'settings' | 'steps' | 'prose';

const WORD = /[\p{L}\p{N}_.@+*/-]+/gu;
const QUOTED = /(["'`])([^"'`\n]{1,200})\1/g;
const ADDRESS = /\b(?:https?|ssh|git):\/\/[^\s"'`]*/g;
const VARIABLE = /\$\{\w{1,100}\}|\$\w+|\$\([^()\n]{0,100}\)|\{\w{1,100}\}/g;
/** Between two names in `join('a', 'b')` or `root / "a" / "b"`. */
const JOINT = /["'] {0,2}[,/]\s{0,40}["']/g;
const BARE: Record<Style, RegExp | undefined> = {
  command: /(?<![^\s"'=:])([\w-]+)(?![^\s"':;])/g,
  script:
    /(?:(?:\b(?:join|resolve|Path|URL)\([^\n'"]{0,80}|\/ ?)["']|\b(?:cd|pushd) ["']?|PATH=["']?)([\w-]+)(?![\w./*-])/g,
  settings: /(?:[:[,-]) {0,8}["']?([\w-]+)(?=["']? {0,8}(?:[,\]}]|\r?$))/gm,
  steps: undefined,
  prose: undefined,
};
const PACKAGE_IMPORT =
  /(?:\bfrom|\bimport|\b(?:require(?:\.resolve)?|import)\() {0,2}["']([^"'./\s][^"'\s]{0,200})["']/g;
const PYTHON_IMPORT = /^[ \t]*(?:from +([\w.]+) +)?import +\(?([\w., ]+)/gm;

const captured = (text: string, pattern: RegExp, group = 1) =>
  [...text.matchAll(pattern)].map((match) => match[group] ?? '');

/** A variable inside a path becomes `*`. One at its start is taken for the folder that the path starts in. */
export function pathsIn(written: string, style: Style): string[] {
  const plain = written.replace(ADDRESS, ' ').replace(VARIABLE, '*');
  const text = style === 'script' ? plain.replace(JOINT, '/') : plain;
  const spaced = [...(style === 'command' ? text.split('\n') : []), ...captured(text, QUOTED, 2)];
  const words = [...new Set([...(text.match(WORD) ?? []), ...spaced])]
    .filter((word) => word.length < 300)
    .map((word) => word.replace(/^@(?=\.)|(?<=\w)\.+$/g, ''))
    .filter((word) => /[./]/.test(word));
  const bare = BARE[style];
  const paths = [...words, ...(bare ? captured(text, bare) : [])].map((word) => word.replace(/^[*/]*\/|\/[*/]*$/g, ''));
  // What is left of a name must be enough to tell it by.
  return [...new Set(paths)].filter((path) => /^(\.+\/)*\.?([\p{L}\p{N}_@][^*]|[\p{L}\p{N}]$)/u.test(path));
}

/** Less the comments that fill a line, and in YAML any. */
export function withoutComments(text: string, file: string, style: Style): string {
  if (/\.ya?ml$/.test(file)) return text.replace(/(?<!\S)#.*/g, '');
  return style === 'script' ? text.replace(/^[ \t]*(\/\/|#[ \t]|\/?\*+[ \t](?!.*\*\/ *\S)).*/gm, '') : text;
}

/** Whether JavaScript loads an installed package, or may. */
export function loadsPackages(code: string): boolean {
  const isComputed = /(?<![\w.])(?:require|import)\(\s{0,40}[^\s"')]|createRequire/.test(code);
  return isComputed || captured(code, PACKAGE_IMPORT).some((name) => !isBuiltin(name) && !/^(node|bun):/.test(name));
}

/** The modules that Python code imports, as paths with no extension. */
export function pythonImportsIn(code: string): string[] {
  return [...code.matchAll(PYTHON_IMPORT)].flatMap(([, from, names = '']) => {
    const imported = names.split(',').map((name) => name.trim().split(' ')[0] ?? '');
    const modules = from ? [from, ...imported.map((name) => `${from}.${name}`)] : imported;
    return modules.map((module) => module.replace(/^\.+/, '').replaceAll('.', '/')).filter(Boolean);
  });
}

/** The scripts of a package.json that a text has a package manager run. */
export function packageScriptsIn(text: string): string[] {
  const words = text.replace(/["',]/g, ' ');
  const call = /\b(?:npm|pnpm|yarn|bun)((?:\s+[\w./${}@:=-]+){1,8})/g;
  return captured(words, call).flatMap((rest) => rest.trim().split(/\s+/));
}
