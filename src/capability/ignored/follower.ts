import { posix } from 'node:path';
import { asRecord } from '../../util/json.ts';
import { decode } from '../../util/text.ts';
import { asText, readDocument } from '../document.ts';
import { below, inside, parentOf, Tree } from '../tree.ts';
import { type Disk, upwards } from './disk.ts';
import type { Selection } from './selection.ts';
import { loadsPackages, packageScriptsIn, pathsIn, pythonImportsIn, type Style, withoutComments } from './words.ts';

const MAX_TEXT_BYTES = 4 * 2 ** 20;
/** A pattern that fits more files than this lists them, and runs none. */
const MAX_FOLLOWED = 12;
const JAVASCRIPT = /\.[cm]?[jt]sx?$/;
const SCRIPT = /\.([cm]?[jt]sx?|py|rb|php|pl|lua|(ba|z)?sh|ps1|cmd|jar|dll)$|(^|\/)Makefile$/;
const ENDINGS = ['.js', '.ts', '.tsx', '.mjs', '.cjs', '.json', '.node', '.py', '/index.js', '/index.ts'];
const PYTHON_ENDINGS = ['.py', '/__init__.py', '/__main__.py'];
const INSTALLS = /\b(npm|pnpm|yarn|bun)[\s"',-]{1,40}(ci|install|i)\b/;

const textsIn = (value: unknown): string[] =>
  typeof value === 'string' ? [value] : Object.values(value && typeof value === 'object' ? value : {}).flatMap(textsIn);

/** Brings back the ignored files that a text names, and those that the scripts which it names name in turn. */
export class Follower {
  /** The folders in which code runs that can use the `node_modules` there and above. */
  readonly usingModules = new Set<string>();
  readonly #selection: Selection;
  readonly #disk: Disk;
  readonly #done = new Set<string>();
  readonly #queue: (() => void)[] = [];

  constructor(selection: Selection) {
    this.#selection = selection;
    this.#disk = selection.disk;
  }

  /** A program and its arguments, or lines of a shell, that start in `dir`. */
  command(words: string[], dir: string): void {
    const text = words.join('\n');
    this.#once(`command\0${dir}\0${text}`, () => {
      this.#text(text, dir, 'command');
      for (const [, module = ''] of text.matchAll(/(?<!\S)-m\s+([\w.]+)/g))
        this.#python(module.replaceAll('.', '/'), dir);
      if (/(?<!\S)make(?!\S)/.test(text)) this.#text('./Makefile', dir, 'command');
      if (/(?<!\S)(\.|\$\{\w+\})\/?(?!\S)/.test(text) && /\b(node|npx|bun|tsx)\b/.test(text)) this.package(dir, true);
    });
  }

  file(path: string, style: Style): void {
    this.#once(`${style}\0${path}`, () => {
      const data = this.#disk.head(path, MAX_TEXT_BYTES);
      if (data.subarray(0, 1000).includes(0)) return;
      const [text, dir] = [withoutComments(decode(data), path, style), parentOf(path)];
      this.#text(text, dir, style);
      if (style !== 'script') return;
      if (path.endsWith('.py')) for (const module of pythonImportsIn(text)) this.#python(module, dir);
      const isJavaScript = JAVASCRIPT.test(path) || /^#!.*\b(node|tsx|bun)\b/.test(text);
      if (isJavaScript && (data.length === MAX_TEXT_BYTES || loadsPackages(text))) this.usingModules.add(dir);
    });
  }

  /** What the package.json in `dir` names under `keys`. With `runs`, that code is followed too. */
  package(dir: string, runs: boolean, keys = ['bin', 'main']): void {
    const fields = this.fieldsOf(dir);
    for (const written of keys.flatMap((key) => textsIn(fields[key]))) {
      const path = inside(dir, written.replace(/^\/|\/\*\*.*/g, ''));
      for (const found of path ? this.#spellings(path) : []) this.#take(found, runs ? 'script' : undefined);
    }
  }

  fieldsOf(dir: string): Record<string, unknown> {
    const path = below(dir, 'package.json');
    if (!this.#disk.isFile(path)) return {};
    const tree = new Tree([{ type: 'file', path: 'package.json', data: this.#disk.head(path, MAX_TEXT_BYTES) }]);
    return readDocument(tree, 'package.json')?.fields ?? {};
  }

  /** A queue, since scripts can name one another to any depth. */
  #once(key: string, work: () => void): void {
    if (this.#done.has(key)) return;
    this.#done.add(key);
    if (this.#queue.push(work) > 1) return;
    for (const each of this.#queue) each();
    this.#queue.length = 0;
  }

  #text(text: string, dir: string, style: Style): void {
    const bases = upwards(dir);
    for (const written of pathsIn(text, style)) {
      const found = this.#resolve(written, bases);
      for (const path of found) {
        // Prose speaks of the user's project too, so only a folder or a page beside it is taken for its own.
        const isFar = dir !== '' && !path.startsWith(`${dir}/`) && (this.#disk.isDir(path) || path.endsWith('.md'));
        if (style === 'prose' && ((isFar && !path.endsWith('.md')) || this.#selection.isPrivate(path))) continue;
        this.#take(path, (style === 'prose' && isFar) || found.length > MAX_FOLLOWED ? undefined : style);
      }
    }
    this.#packageTools(text, style === 'prose' ? [dir] : bases, style);
  }

  /** A path may start in any folder above the text, or in a place where the subject is installed. */
  #resolve(written: string, bases: string[]): string[] {
    const from = (path: string) => {
      const [name = ''] = path.split('/', 1);
      // Most words end here.
      const likely = bases.filter((base) => /^\.+$|\*/.test(name) || this.#disk.hasStem(base, name));
      const [nearest = [], ...others] = likely
        .map((base) => this.#spellings(inside(base, path) ?? ''))
        .filter((each) => each.length > 0);
      return [...nearest, ...others.flat().filter((each) => this.#selection.isIgnored(each))];
    };
    const found = from(written);
    if (found.length > 0 || /node_modules\/|\*/.test(written)) return found;
    const endings = written.split('/').map((_, at, names) => names.slice(at).join('/'));
    return endings
      .slice(1, -1)
      .flatMap(from)
      .filter((path) => this.#disk.isFile(path));
  }

  #spellings(path: string): string[] {
    if (!path) return [];
    const exact = this.#disk.find(path);
    if (exact.some((each) => this.#disk.isFile(each))) return exact;
    const others = JAVASCRIPT.test(path) ? [path.replace(/js(x?)$/, 'ts$1')] : ENDINGS.map((end) => path + end);
    return [...exact, ...others.flatMap((each) => this.#disk.find(each))];
  }

  #python(module: string, dir: string): void {
    const paths = upwards(dir).flatMap((base) => [below(base, module), below(base, 'src', module)]);
    for (const path of paths.flatMap((each) => PYTHON_ENDINGS.map((end) => each + end)))
      for (const found of this.#disk.find(path)) this.#take(found, 'script');
  }

  /** `from` is the style of the text that names it. Without one it is not followed. */
  #take(path: string, from: Style | undefined): void {
    const modules = /(?:^|\/)node_modules(\/|$)/.exec(path);
    if (modules) {
      if (from && (modules[1] || from === 'command')) this.usingModules.add(path.slice(0, modules.index));
      return;
    }
    this.#once(`take\0${from}\0${path}`, () => {
      const isScript = this.#disk.isFile(path) && (SCRIPT.test(path) || this.#disk.head(path, 2).toString() === '#!');
      if (isScript) this.#selection.bringAround(path);
      else this.#selection.bring(path);
      if (!from || this.#selection.skips(path)) return;
      if (isScript) this.file(path, 'script');
      else if (from === 'prose' && path.endsWith('.md')) this.file(path, 'prose');
      else if (from === 'command' && this.#disk.isDir(path)) this.package(path, true);
    });
  }

  /** A package manager runs a script of package.json, and `npx` or the like a program that is installed. */
  #packageTools(text: string, bases: string[], style: Style): void {
    const names = packageScriptsIn(text);
    const launched = text.matchAll(
      /\b(?:npx|bunx|exec|--import|--require|--loader)(?:[\s"',=]+-[\w-]*)*[\s"',=]+(@?[\w./-]+)/g,
    );
    const programs = [...launched]
      .map(([, name = '']) => name)
      .concat(style === 'command' ? (text.match(/\b(tsx|ts-node)\b/g) ?? []) : []);
    // Commands under `prepare` that install the dependencies make their own build.
    if (names.length + programs.length === 0 || (style === 'settings' && INSTALLS.test(text))) return;
    for (const base of bases) {
      const scripts = asRecord(this.fieldsOf(base).scripts);
      const run = names.flatMap((name) => asText(scripts[name]) ?? []);
      for (const line of run) this.command([line], base);
      const isInstalled = (name: string) =>
        [name, `.bin/${posix.basename(name)}`].some(
          (it) => this.#disk.find(below(base, 'node_modules', it)).length > 0,
        );
      if (run.length > 0 || programs.some((it) => it[0] !== '.' && isInstalled(it))) this.usingModules.add(base);
    }
  }
}
