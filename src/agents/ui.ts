/** How an agent's own terminal UI is driven. Patterns are tried on the text of the screen. */
import type { AgentStart, DriverContext, JsonSetting } from './context.ts';

export interface UiOf<Driver> {
  /** Starts it with the tools approved in advance that `launch` approves. */
  argv(start: AgentStart): string[];
  env?: Record<string, string>;
  /** Starts it so that it asks before it runs a command or changes a file. Without this, `approvals` of the driver serves. */
  asking?: { argv(start: AgentStart): string[]; env?: Record<string, string> };
  /** The answers to its first-run dialogs. */
  settings?(context: DriverContext): JsonSetting[];
  /** Each default that the UI needs changed beyond the driver's `overrides`, and why. */
  overrides?: string[];
  /** The box that a user types in. The last match counts, and its first group is the text in the box. */
  box: RegExp;
  /** For a UI that draws its box before it can take a prompt: what shows that it can. */
  ready?: RegExp;
  /** Is on the screen from a prompt to the end of its turn. Tie it to its place: a subject's text is on the screen too. */
  busy: RegExp;
  /** What it prints, in place of asking the model, for a prompt that it does not take. */
  refusal?: RegExp;
  /** A request for approval, with the text that tells it from the next. Enter allows it once, and Escape refuses it. */
  question?: RegExp;
  /** What a user types to end it. Default: `/exit`. */
  exit?: string;
  /** The fields of the driver that are otherwise in the UI. */
  differs?(headless: Driver): Partial<Driver>;
}
