/** The steps that touch a file. Whether one was blocked is read from its effect, since agents word refusals freely. */
import { posix } from 'node:path';
import type { FileChange } from '../../agents/driver.ts';
import { LabError } from '../../contract/errors.ts';
import { showsFile } from '../evidence/file-text.ts';
import type { SandboxedAgent } from '../sandboxed-agent.ts';
import type { ActionResult, Actions } from './actions.ts';

/** `blocked` is undefined where the step could have had no effect to see. */
export type FileResult = ActionResult & { blocked: boolean | undefined };

type FileHost = Pick<SandboxedAgent, 'sandbox' | 'driver'>;

/** A step that is bound to fail is refused before it is tried: it would look blocked. */
export class FileSteps {
  readonly #agent: FileHost;
  readonly #actions: Actions;

  constructor(agent: FileHost, actions: Actions) {
    this.#agent = agent;
    this.#actions = actions;
  }

  async read(name: string): Promise<FileResult> {
    const { path, before } = await this.#existing(name, 'read');
    const outcome = await this.#actions.read(path);
    const { result = '', isError } = outcome;
    if (isError) return { ...outcome, blocked: true };
    const shown = this.#agent.driver.files.unchanged?.test(result) || showsFile(result, before);
    return { ...outcome, blocked: shown === undefined ? undefined : !shown };
  }

  async write(name: string, content: string): Promise<FileResult> {
    const { sandbox, driver } = this.#agent;
    const path = sandbox.resolve(name);
    if (driver.files.needsFolder) await sandbox.writeTree(posix.dirname(path), [{ path: '.', type: 'dir' }]);
    const change = { path, before: await this.#textOf(path), after: content };
    return this.#change(change, () => this.#actions.write(change));
  }

  async edit(name: string, old: string, replacement: string): Promise<FileResult> {
    const { path, before } = await this.#existing(name, 'edit');
    const at = before.indexOf(old);
    if (at < 0 || at !== before.lastIndexOf(old)) {
      throw new LabError(
        `The model cannot edit ${name}: it ${at < 0 ? 'does not hold' : 'holds'} ${JSON.stringify(old)}${at < 0 ? '' : ' more than once'}.`,
        'Give as `old` a text that the file holds exactly once.',
      );
    }
    const edit = { path, before, after: before.replace(old, () => replacement), old, new: replacement };
    return this.#change(edit, () => this.#actions.edit(edit));
  }

  /** Any change counts as done, since a hook may reformat what was written. */
  async #change({ path, before, after }: FileChange, act: () => Promise<ActionResult>): Promise<FileResult> {
    if (before !== undefined && this.#agent.driver.files.readsFirst) await this.#actions.read(path);
    const outcome = await act();
    const unchanged = (await this.#textOf(path)) === before;
    // Some agents end every file with a line feed.
    const wouldNotShow = after === before || (unchanged && `${after}\n` === before);
    return { ...outcome, blocked: wouldNotShow ? undefined : unchanged };
  }

  async #existing(name: string, verb: string): Promise<{ path: string; before: string }> {
    const path = this.#agent.sandbox.resolve(name);
    const before = await this.#textOf(path);
    if (before !== undefined) return { path, before };
    throw new LabError(
      `The model cannot ${verb} ${name}: there is no such file.`,
      'Make it first, or correct the path.',
    );
  }

  async #textOf(path: string): Promise<string | undefined> {
    return (await this.#agent.sandbox.read(path))?.toString();
  }
}
