import { createPatch } from 'diff';
import { LabError } from '../../contract/errors.ts';
import { type ConfigFormat, type KeyPath, parseConfig, setValue, valueAt } from '../../install/edit.ts';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import type { Content } from '../../util/content.ts';
import type { Entry, FileCopy } from '../../worker/protocol.ts';

type Edit = (text: string | undefined) => string | undefined;

/** What the lab wrote into a home or a project, and how to take it out again. */
export class Changes {
  /** Files and folders that were added. */
  readonly added: string[] = [];
  /** Text files that were added to. */
  readonly appended: string[] = [];
  /** Config files that were edited, with their text before the first edit and after the last. */
  readonly edited = new Map<string, { format: ConfigFormat; before: string | undefined; after: string | undefined }>();
  readonly #sandbox: Sandbox;
  readonly #undo: (() => Promise<unknown>)[] = [];
  /** Run once the added paths are gone. */
  readonly #restore: (() => Promise<unknown>)[] = [];

  constructor(sandbox: Sandbox) {
    this.#sandbox = sandbox;
  }

  /** A folder of the user's by that name is put back afterwards. */
  async addTree(dir: string, entries: (Entry | FileCopy)[]): Promise<void> {
    const sandbox = this.#sandbox;
    const earlier = await sandbox.readTree(dir);
    this.added.push(dir);
    if (earlier.length > 0) {
      await sandbox.remove([dir]);
      this.#restore.unshift(() => sandbox.writeTree(dir, earlier));
    }
    await sandbox.writeTree(dir, entries);
  }

  /** A file of the user's at that path is put back afterwards. */
  async addFile(path: string, data: Content | string, mode?: number): Promise<void> {
    const earlier = this.added.includes(path) ? undefined : await this.#sandbox.read(path);
    this.added.push(path);
    if (earlier) this.#restore.unshift(() => this.#sandbox.write(path, earlier));
    await this.#sandbox.write(path, data, mode);
  }

  /** Adds to the end of a file that the user may have too. What else the file holds by the removal stays. */
  async appendTo(path: string, data: Buffer): Promise<void> {
    const sandbox = this.#sandbox;
    const earlier = await sandbox.read(path);
    const ours = earlier ? Buffer.concat([Buffer.from('\n'), data]) : data;
    this.appended.push(path);
    await sandbox.write(path, Buffer.concat([earlier ?? Buffer.alloc(0), ours]));
    this.#undo.unshift(async () => {
      const now = await sandbox.read(path);
      const at = now?.lastIndexOf(ours) ?? -1;
      if (!now || at < 0) return;
      const rest = Buffer.concat([now.subarray(0, at), now.subarray(at + ours.length)]);
      await (earlier || rest.length > 0 ? sandbox.write(path, rest) : sandbox.remove([path]));
    });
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

  /** Sets a value in a config file. */
  set(
    file: string,
    path: KeyPath,
    change: (current: unknown) => unknown,
    format: ConfigFormat = 'jsonc',
  ): Promise<void> {
    const current = (text: string | undefined) => valueAt(parseConfig(text, format), path);
    return this.edit(
      file,
      format,
      (text) => setValue(text, format, path, change(current(text))),
      (text, original) => setValue(text, format, path, current(original)),
    );
  }

  /** Whether a path was added, by itself or in its folder. */
  holds(path: string): boolean {
    return this.added.some((added) => `${path}/`.startsWith(`${added}/`));
  }

  async undo(): Promise<void> {
    for (const step of this.#undo.splice(0)) await step();
    await this.#sandbox.remove(this.added);
    for (const step of this.#restore.splice(0)) await step();
  }

  /** The edits as a unified diff, then the added paths. */
  describe(): string {
    const patches = [...this.edited].map(([file, { before = '', after = '' }]) =>
      createPatch(file, before, after).split('\n').slice(2).join('\n'),
    );
    return [...patches, ...[...this.added, ...this.appended].map((path) => `+ ${path}`)].join('\n');
  }

  async #rewrite(file: string, edit: Edit): Promise<[before: string | undefined, after: string | undefined]> {
    const before = (await this.#sandbox.read(file))?.toString();
    const after = edit(before);
    await (after === undefined ? this.#sandbox.remove([file]) : this.#sandbox.write(file, after));
    return [before, after];
  }
}

/** Sets values in an author's JSON file, and keeps all else. One that is too broken to edit stays for the agent to refuse. */
export async function setIfParsable(sandbox: Sandbox, file: string, values: [KeyPath, unknown][]): Promise<void> {
  let text = (await sandbox.read(file))?.toString();
  try {
    for (const [path, value] of values) text = setValue(text, 'jsonc', path, value);
  } catch (error) {
    if (error instanceof LabError) return;
    throw error;
  }
  if (text !== undefined) await sandbox.write(file, text);
}
