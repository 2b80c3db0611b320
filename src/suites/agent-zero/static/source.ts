import { decode } from '../../../util/text.ts';
import { analyse, type PythonModule } from '../python/module.ts';
import type { PythonParser } from '../python/parser.ts';

export const PYTHON_LIMIT = 2 * 2 ** 20;

/** The files of the host or of a plugin, each read and parsed when first needed. */
export class Source {
  readonly paths: string[];
  /** The package that the tree is in the running host: none for the host, `usr.plugins.<name>` for a plugin. */
  readonly prefix: string[];
  readonly #read: (path: string) => Uint8Array;
  readonly #parser: PythonParser;
  readonly #texts = new Map<string, string>();
  readonly #modules = new Map<string, PythonModule>();

  constructor(paths: string[], read: (path: string) => Uint8Array, parser: PythonParser, prefix: string[] = []) {
    this.paths = paths;
    this.prefix = prefix;
    this.#read = read;
    this.#parser = parser;
  }

  matching(pattern: RegExp): string[] {
    return this.paths.filter((path) => pattern.test(path));
  }

  text(path: string): string {
    const text = this.#texts.get(path) ?? decode(this.#read(path));
    this.#texts.set(path, text);
    return text;
  }

  /** A file over the limit counts as empty; the `syntax` check reports it. */
  python(path: string): PythonModule {
    let module = this.#modules.get(path);
    if (!module) {
      const text = this.text(path);
      const parent = [...this.prefix, ...path.split('/').slice(0, -1)];
      module = analyse(this.#parser.parse(text.length > PYTHON_LIMIT ? '' : text), parent);
      this.#modules.set(path, module);
    }
    return module;
  }

  /** The Python files, or only those whose text matches `mention`. */
  modules(mention?: RegExp): [path: string, module: PythonModule][] {
    return this.matching(/\.py$/)
      .filter((path) => mention?.test(this.text(path)) ?? true)
      .map((path) => [path, this.python(path)]);
  }
}
