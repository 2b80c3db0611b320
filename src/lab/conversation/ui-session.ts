/** The agent's own terminal UI, driven as a user would: it waits for what the screen or the model shows. */
import { setTimeout as delay } from 'node:timers/promises';
import type { Ui } from '../../agents/driver.ts';
import type { SandboxProcess } from '../../sandbox/sandbox.ts';
import type { Exit } from '../../worker/protocol.ts';
import type { UserInput } from './conversation.ts';
import { Terminal } from './terminal.ts';

/** How long the UI may take to start, and after that to answer a key. Past these, the lab could not drive it. */
const START_MS = 90_000;
const ANSWER_MS = 45_000;
/** A UI shows no sign when it drops a prompt, or when a hook ends its turn. One that is idle this long has done so. */
const IDLE_MS = 8000;
/** Some take an Enter right after other keys for part of a paste. It is then pressed again. */
const AGAIN_MS = 1500;
/** Right after a paste, Enter may pick from suggestions that are out of date. So the screen must first stand still. */
const STILL_MS = 150;
const LOOK_MS = 25;
const [ENTER, ESCAPE, BACKSPACE, END] = ['\r', '\x1b', '\x7f', '\x05'];
const FRAME = /[\u2500-\u259f]/g;
/** Is typed and erased again, to learn that the UI has drawn all that came before. */
const PROBE = 'q';

/** The UI did not do what its driver says, or has ended. */
export class Stuck extends Error {}

export class UiSession {
  readonly child: SandboxProcess;
  readonly terminal: Terminal;
  exit: Exit | undefined;
  readonly #ui: Ui;

  constructor(child: SandboxProcess, ui: Ui) {
    this.child = child;
    this.#ui = ui;
    this.terminal = new Terminal(child);
    child.exited.then(
      (exit) => {
        this.exit = exit;
      },
      () => {
        this.exit = { code: null, signal: 'SIGKILL', durationMs: 0 };
      },
    );
  }

  #matches(pattern: RegExp | undefined): RegExpExecArray[] {
    return pattern ? [...this.terminal.screen.matchAll(new RegExp(pattern, `${pattern.flags}g`))] : [];
  }

  /** Undefined while there is no box. */
  get #box(): string | undefined {
    const last = this.#matches(this.#ui.box).at(-1);
    return last && (last[1] ?? '').trim();
  }

  get #isBusy(): boolean {
    return this.#ui.busy.test(this.terminal.screen);
  }

  get #question(): string | undefined {
    return this.#matches(this.#ui.question).at(-1)?.[0];
  }

  get #isIdle(): boolean {
    return this.#box !== undefined && !this.#isBusy && !this.#question;
  }

  async #look(): Promise<void> {
    await delay(LOOK_MS);
    if (this.exit) throw new Stuck('it ended');
  }

  /** Whether `holds` came true in time. */
  async #until(ms: number, holds: () => boolean): Promise<boolean> {
    for (const deadline = performance.now() + ms; !holds(); await this.#look())
      if (performance.now() > deadline) return false;
    return true;
  }

  async #expect(what: string, holds: () => boolean, ms = ANSWER_MS): Promise<void> {
    if (!(await this.#until(ms, holds))) throw new Stuck(`it did not ${what} within ${ms / 1000} s`);
  }

  /** A UI may draw its box before it listens, and drop the keys that come until then. */
  async start(serversAreUp?: () => Promise<void>, hooksHaveRun?: () => Promise<void>): Promise<void> {
    const isReady = () => this.#isIdle && (this.#ui.ready?.test(this.terminal.screen) ?? true);
    await this.#expect('show its prompt', isReady, START_MS);
    await serversAreUp?.();
    await this.#probe();
    if (!hooksHaveRun) return;
    await hooksHaveRun();
    await this.#expect('end its session-start hooks', () => this.#isIdle, START_MS);
    await this.#probe();
  }

  async #probe(): Promise<void> {
    const typed = () => new RegExp(`^${PROBE}+`).exec(this.#box ?? '')?.[0].length ?? 0;
    let presses = 0;
    await this.#press(
      PROBE,
      'take a key',
      () => typed() > 0,
      () => presses++,
    );
    this.terminal.press(BACKSPACE.repeat(presses));
    await this.#expect('erase a key', () => typed() === 0);
  }

  /** Presses a key, and again while that has no effect. */
  async #press(key: string, what: string, hasWorked: () => boolean, onPress?: () => void): Promise<void> {
    for (let waited = 0; waited < ANSWER_MS; waited += AGAIN_MS) {
      this.terminal.press(key);
      onPress?.();
      if (await this.#until(AGAIN_MS, hasWorked)) return;
    }
    throw new Stuck(`it did not ${what} within ${ANSWER_MS / 1000} s`);
  }

  #holds(text: string): boolean {
    return this.#box?.startsWith(text.split('\n', 1)[0]?.trim().slice(0, 100) ?? '') ?? false;
  }

  async #type(text: string): Promise<void> {
    this.terminal.paste(text);
    await this.#expect('show what was typed', () => this.#holds(text));
    await this.#stillness();
    if (!text.startsWith('/') || !this.#box?.startsWith(text)) return;
    // A UI that is starved of time stands still too. One that has drawn and erased a key has caught up.
    const showsProbe = () => this.#box?.startsWith(text + PROBE) ?? false;
    this.terminal.press(PROBE);
    await this.#until(IDLE_MS, showsProbe);
    this.terminal.press(BACKSPACE);
    await this.#expect('erase a key', () => this.#holds(text) && !showsProbe());
    await this.#stillness();
  }

  async #stillness(): Promise<void> {
    let [screen, since] = [this.terminal.screen, performance.now()];
    await this.#until(AGAIN_MS, () => {
      if (this.terminal.screen !== screen) [screen, since] = [this.terminal.screen, performance.now()];
      return performance.now() - since > STILL_MS;
    });
  }

  /** Types the command that ends it. Rejects once it has ended. */
  async leave(): Promise<void> {
    await this.#type(this.#ui.exit ?? '/exit');
    await this.#press(ENTER, 'end', () => false);
  }

  async turn(input: UserInput, hesitate: () => Promise<void>): Promise<void> {
    const { text, model } = input;
    const refusals = this.#matches(this.#ui.refusal).length;
    const isRefused = () => this.#matches(this.#ui.refusal).length > refusals;
    // With the reply held back until the UI is seen at work, an idle UI after that reply is one that has finished.
    model.hold(() => this.#until(IDLE_MS, () => this.#isBusy).catch(() => {}));
    await this.#enter(text, () => isRefused() || model.requests() > 0);

    let [lastSign, lastIdle, requests] = [performance.now(), performance.now(), 0];
    let mayBeMenu = text.startsWith('/');
    for (; ; await this.#look()) {
      const question = this.#question;
      if (question) await this.#answer(question, input, hesitate);
      const now = performance.now();
      if (question || this.#isBusy || model.isAnswering() || model.requests() > requests) lastSign = now;
      requests = model.requests();
      if (this.#isIdle) lastIdle = now;
      const unknownMs = now - Math.max(lastSign, lastIdle);
      if (unknownMs > ANSWER_MS) throw new Stuck('it shows what its driver does not know');
      // One of the agent's own commands, by the same name, may have opened a menu.
      if (mayBeMenu && requests === 0 && unknownMs > IDLE_MS) {
        mayBeMenu = false;
        this.terminal.press(ESCAPE);
      }
      if (!this.#isIdle || model.isAnswering()) continue;
      if (!model.hasEnded() && !isRefused() && now - lastSign < IDLE_MS) continue;
      // Some put back in the box a prompt that they refused, or whose turn was stopped.
      if (this.#holds(text)) await this.#erase(text);
      await this.#probe();
      if (this.#isIdle && model.requests() === requests) return;
    }
  }

  /** A list of suggestions may take the Enter, and change the text. It is then typed again, and that list is closed. */
  async #enter(text: string, isTaken: () => boolean): Promise<void> {
    await this.#type(text);
    await this.#send(text, isTaken);
    const changed = this.#box;
    if (!text.startsWith('/') || !changed?.startsWith('/') || this.#holds(text) || isTaken()) return;
    await this.#erase(changed);
    await this.#type(text);
    const hasChanged = (before: string) => this.#until(AGAIN_MS, () => this.terminal.screen !== before);
    await hasChanged(this.terminal.screen);
    this.terminal.press(ESCAPE);
    await hasChanged(this.terminal.screen);
    await this.#send(text, isTaken);
  }

  /** A menu may take the place of the box. But half a picture has no box either, so that must last. */
  async #send(text: string, isTaken: () => boolean): Promise<void> {
    let lastSeen = performance.now();
    await this.#press(ENTER, 'take the prompt', () => {
      if (this.#holds(text)) lastSeen = performance.now();
      else if (this.#box !== undefined || performance.now() - lastSeen > AGAIN_MS) return true;
      return isTaken();
    });
  }

  async #erase(text: string): Promise<void> {
    await this.#press(END + BACKSPACE.repeat(text.length + 2), 'empty its box', () => !this.#holds(text));
  }

  async #answer(question: string, { approver, model }: UserInput, hesitate: () => Promise<void>): Promise<void> {
    const requests = model.requests();
    const isGone = () => this.#question !== question || model.requests() > requests;
    await hesitate();
    if (isGone()) return;
    const lines = question.split('\n').flatMap((line) => line.replace(FRAME, '').trim() || []);
    const allowed = approver.answer({ tool: lines[0] ?? '', input: lines.join('\n') });
    await this.#press(allowed ? ENTER : ESCAPE, 'take the answer to its question', isGone);
  }
}
