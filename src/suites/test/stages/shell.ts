import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { LabError } from '../../../contract/errors.ts';
import type { Command, Sandbox, SandboxProcess } from '../../../sandbox/sandbox.ts';
import { packageRoot } from '../../../util/package.ts';

const OUTPUT_LIMIT = 32 * 2 ** 20;
/** `cat` gives the stages a real pipe: `> /dev/stderr` cannot open the socket that they would have otherwise. */
const LAUNCH = `{ bash "$0" "$@"; printf '%s\\0' "$1" gone $? "$1"; } 2>&1 | cat`;

/** A helper's verdict. */
export interface Verdict {
  status: 'pass' | 'fail' | 'skip';
  description: string;
  detail: string;
  file: string;
  line: number;
}

/** What one command in the shell gave. */
export interface ShellAnswer {
  /** Output and verdicts, in the order that they came. */
  items: (string | Verdict)[];
  /** `exited`: the stage ended the shell, and another takes over. `gone`: none does. `cut`: the cell ended first. */
  end: 'done' | 'exited' | 'gone' | 'cut';
  status: number;
  /** For pass, fail and skip: the counter, then what it would be had only the helpers changed it. */
  counters: string[];
}

export interface ShellOptions extends Omit<Command, 'argv'> {
  sources: string[];
  signal: AbortSignal;
}

/** One bash in the sandbox, which lives from the set-up to the last stage. See assets/stages/driver.sh. */
export class StageShell {
  readonly #child: SandboxProcess;
  readonly #signal: AbortSignal;
  readonly #mark: string;
  readonly #events = new EventEmitter();
  readonly #answers: ShellAnswer[] = [];
  #items: ShellAnswer['items'] = [];
  #pending = '';
  #inRecord = false;
  #size = 0;

  private constructor(child: SandboxProcess, mark: string, signal: AbortSignal) {
    this.#child = child;
    this.#mark = `${mark}\0`;
    const broken = new AbortController();
    this.#signal = AbortSignal.any([signal, broken.signal]);
    child.stderr.resume();
    child.stdout.setEncoding('utf8').on('data', (text: string) => {
      this.#size += text.length;
      if (this.#size <= OUTPUT_LIMIT) this.#read(text);
      else broken.abort(new LabError('A stage printed more than 32 MB.', 'Send its output to a file.'));
    });
    child.stdout.on('end', () => this.#answer('gone', []));
    child.exited.catch((error) => broken.abort(error));
  }

  static async start(sandbox: Sandbox, { sources, signal, ...command }: ShellOptions): Promise<StageShell> {
    const dir = `${sandbox.paths.lab}/stages`;
    for (const name of ['driver.sh', 'helpers.sh']) {
      await sandbox.write(`${dir}/${name}`, await readFile(join(packageRoot, 'assets/stages', name)));
    }
    const mark = randomUUID();
    const child = await sandbox.spawn({
      ...command,
      argv: ['bash', '-c', LAUNCH, `${dir}/driver.sh`, mark, ...sources],
    });
    if (child.pid === null) throw new LabError('The sandbox has no bash.', 'Install bash, or use --sandbox docker.');
    return new StageShell(child, mark, signal);
  }

  /** The answer to the set-up, and after that to each command. */
  async next(): Promise<ShellAnswer> {
    // An abort shows as a `cut` answer, so that what the stage did until then is still reported.
    if (this.#answers.length === 0) await once(this.#events, 'answer', { signal: this.#signal }).catch(() => {});
    return this.#answers.shift() ?? { items: [...this.#items, this.#pending], end: 'cut', status: 0, counters: [] };
  }

  send(command: string): Promise<ShellAnswer> {
    this.throwIfCut();
    this.#child.stdin.write(`\n${command}\n`);
    return this.next();
  }

  throwIfCut(): void {
    this.#signal.throwIfAborted();
  }

  #read(text: string): void {
    const pieces = (this.#pending + text).split(this.#mark);
    this.#pending = pieces.pop() ?? '';
    for (const piece of pieces) {
      if (this.#inRecord) this.#record(piece.split('\0'));
      else this.#print(piece);
      this.#inRecord = !this.#inRecord;
    }
    if (this.#inRecord) return;
    // Only the tail can be the start of a mark.
    this.#print(this.#pending.slice(0, -this.#mark.length));
    this.#pending = this.#pending.slice(-this.#mark.length);
  }

  #print(text: string): void {
    const last = this.#items.at(-1);
    if (typeof last === 'string') this.#items[this.#items.length - 1] = last + text;
    else if (text) this.#items.push(text);
  }

  #record([kind, ...fields]: string[]): void {
    const [description = '', detail = '', file = '', line] = fields;
    if (kind === 'done' || kind === 'exited' || kind === 'gone') this.#answer(kind, fields);
    else {
      const status = kind === 'pass' || kind === 'skip' ? kind : 'fail';
      this.#items.push({ status, description, detail, file, line: Number(line) });
    }
  }

  #answer(end: ShellAnswer['end'], [status, ...counters]: string[]): void {
    this.#answers.push({ items: this.#items, end, status: Number(status ?? 1), counters });
    this.#items = [];
    this.#size = 0;
    this.#events.emit('answer');
  }
}

/** An answer as the text that a terminal would have shown. */
export function transcript({ items }: ShellAnswer): string {
  const line = ({ status, description, detail }: Verdict) =>
    `  ${status.toUpperCase()}: ${description}\n${detail ? `${detail.replace(/^/gm, '    ')}\n` : ''}`;
  return items.map((item) => (typeof item === 'string' ? item : line(item))).join('');
}
