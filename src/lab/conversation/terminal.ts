/** A program in a pseudo-terminal inside the sandbox, and the screen that a user would see. */

import { createRequire } from 'node:module';
import { finished } from 'node:stream/promises';
import type * as Xterm from '@xterm/headless';
import type { Command, Sandbox, SandboxProcess } from '../../sandbox/sandbox.ts';
import { shellQuote } from '../../util/text.ts';
import { within } from '../../util/waiting.ts';

/** Wide, so that what is typed and what is sought are not wrapped. */
const SIZE = { cols: 160, rows: 50 };
const DRAIN_MS = 1000;

/** The command that runs `argv` in a pseudo-terminal. `script` comes with every Debian and every macOS. */
export function inTerminal({ argv, env }: Command, platform: Sandbox['system']['platform']): Command {
  const line = `stty cols ${SIZE.cols} rows ${SIZE.rows}; exec ${shellQuote(argv)}`;
  // The one of macOS takes a pipe for its input, but not the socket that Node gives it.
  const onMac = ['sh', '-c', 'cat | script -q /dev/null sh -c "$0"', line];
  return {
    argv: platform === 'darwin' ? onMac : ['script', '-qefc', line, '/dev/null'],
    env: { TERM: 'xterm-256color', ...env },
  };
}

export class Terminal {
  readonly #emulator: Xterm.Terminal;
  readonly #child: SandboxProcess;
  #screen = '';

  constructor(child: SandboxProcess) {
    // Loaded here, since most runs open no terminal.
    const xterm: typeof Xterm = createRequire(import.meta.url)('@xterm/headless');
    const emulator = new xterm.Terminal({ ...SIZE, scrollback: 0, allowProposedApi: true, logLevel: 'off' });
    this.#emulator = emulator;
    this.#child = child;
    // Programs ask their terminal what it can do, and wait for the answer.
    emulator.onData((answer) => this.press(answer));
    emulator.onWriteParsed(() => this.#redraw());
    child.stdout.on('data', (chunk) => {
      child.stdout.pause();
      emulator.write(chunk, () => child.stdout.resume());
    });
  }

  /** The newest whole picture, without its colours. */
  get screen(): string {
    return this.#screen;
  }

  press(keys: string): void {
    if (this.#child.stdin.writable) this.#child.stdin.write(keys);
  }

  /** As a terminal sends pasted text, so that a line break in it does not send the prompt. */
  paste(text: string): void {
    this.press(this.#emulator.modes.bracketedPasteMode ? `\x1b[200~${text}\x1b[201~` : text);
  }

  /** Resolves once the last words of a program that has ended are on the screen. */
  async drained(): Promise<void> {
    await within(DRAIN_MS, Promise.allSettled([finished(this.#child.stdout, { writable: false })]));
    await new Promise<void>((resolve) => this.#emulator.write('', resolve));
    this.#redraw();
  }

  #redraw(): void {
    const { buffer, modes } = this.#emulator;
    // The program has said that it is in the middle of a picture.
    if (modes.synchronizedOutputMode) return;
    const { active } = buffer;
    const rows = Array.from({ length: SIZE.rows }, (_, row) => active.getLine(active.baseY + row)?.translateToString());
    const screen = rows
      .map((row = '') => row.replaceAll('\u00a0', ' ').trimEnd())
      .join('\n')
      .trimEnd();
    this.#screen = screen;
  }
}
