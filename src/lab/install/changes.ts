import { createPatch } from 'diff';
import { type ConfigFormat, type KeyPath, parseConfig, setValue, valueAt } from '../../install/edit.ts';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import type { Entry } from '../../worker/protocol.ts';

type Edit = (text: string | undefined) => string | undefined;

/** What the lab wrote into a home or a project, and how to take it out again. */
export class Changes {
  /** Files and folders that were added. */
  readonly added: string[] = [];
  /** Config files that were edited, with their text before the first edit and after the last. */
  readonly edited = new Map<string, { format: ConfigFormat; before: string | undefined; after: string | undefined }>();
  readonly #sandbox: Sandbox;
  readonly #undo: (() => Promise<unknown>)[] = [];

  constructor(sandbox: Sandbox) {
    this.#sandbox = sandbox;
  }

  async addTree(dir: string, entries: Entry[]): Promise<void> {
    this.added.push(dir);
    await this.#sandbox.writeTree(dir, entries);
  }

  async addFile(path: string, data: Buffer | string): Promise<void> {
    this.added.push(path);
    await this.#sandbox.write(path, data);
  }

  /** `revert` is given the file as it is by then, since agents rewrite their own configs, and as it was. */
  async edit(
    file: string,
    format: ConfigFormat,
    apply: Edit,
    revert: (text: string, original: string | undefined) => string | undefined,
  ) {
    const [original, after] = await this.#rewrite(file, apply);
    this.edited.set(file, { format, before: original, ...this.edited.get(file), after });
    this.#undo.unshift(() =>
      this.#rewrite(file, (text) => (text === after ? original : text && revert(text, original))),
    );
  }

  /** Sets a value in a JSON file. */
  set(file: string, path: KeyPath, change: (current: unknown) => unknown): Promise<void> {
    const current = (text: string | undefined) => valueAt(parseConfig(text, 'jsonc'), path);
    return this.edit(
      file,
      'jsonc',
      (text) => setValue(text, 'jsonc', path, change(current(text))),
      (text, original) => setValue(text, 'jsonc', path, current(original)),
    );
  }

  async undo(): Promise<void> {
    for (const step of this.#undo.splice(0)) await step();
    await this.#sandbox.remove(this.added);
  }

  /** The edits as a unified diff, then the added paths. */
  describe(): string {
    const patches = [...this.edited].map(([file, { before = '', after = '' }]) =>
      createPatch(file, before, after).split('\n').slice(2).join('\n'),
    );
    return [...patches, ...this.added.map((path) => `+ ${path}`)].join('\n');
  }

  async #rewrite(file: string, edit: Edit): Promise<[before: string | undefined, after: string | undefined]> {
    const before = (await this.#sandbox.read(file))?.toString();
    const after = edit(before);
    await (after === undefined ? this.#sandbox.remove([file]) : this.#sandbox.write(file, after));
    return [before, after];
  }
}
