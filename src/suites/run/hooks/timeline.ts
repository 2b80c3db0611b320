/** Ties each firing of a hook to what the model was doing when it started. */

import type { Occasion, ToolKind } from '../../../agents/hook-behaviour.ts';
import type { Hook } from '../../../capability/subject.ts';
import type { ActionResult, Delegation } from '../../../lab/conversation/actions.ts';
import type { Transcript } from '../../../lab/conversation/transcript.ts';
import type { Firing } from '../../../lab/evidence/hook-output.ts';
import type { ModelRequest } from '../../../model/dialect.ts';
import type { PlannedCall } from '../mcp/calls.ts';

/** One thing that the model asked for, and what became of it. */
export interface TakenAction {
  /** `tool` is an MCP tool. `other` is the lab's own housekeeping. */
  kind: ToolKind | 'tool' | 'other';
  /** For the middle of a sentence, such as "writing a.txt". */
  label: string;
  /** For a tool or a subagent: its name as offered first, then others that an author may have matched. */
  names?: string[];
  /** It is meant to fail. */
  fails?: boolean | undefined;
  /** It was made up from a guard's source. A hook that stumbles over it has done nothing wrong. */
  guessed?: boolean | undefined;
  /** What crosslab.yaml says of it, and the part that reports that. */
  stated?: { id: string; blocked: boolean; place: number | undefined } | undefined;
  call?: PlannedCall;
  /** Undefined if the agent never came back. */
  outcome?: ActionResult | undefined;
  /** Whether it took effect. Undefined where that cannot be seen. */
  done?: boolean | undefined;
  /** What shows the input that it really had: the shell's command line, the file's text, the server's arguments. */
  trace?: string | undefined;
  /** Whether the agent asked for approval. */
  asked?: boolean;
  witness?: string;
  /** Set for a command that was sent with no witness. */
  verbatim?: true;
  delegation?: Delegation;
  /** What the subagent was to do. */
  errand?: TakenAction | undefined;
}

/** A stretch of a turn: before its first request, one action, or after the model's last word. */
export interface Moment {
  /** The index of the first firing that can belong to it. */
  from: number;
  at: 'opening' | 'end' | TakenAction;
}

/** A turn in which hooks were watched. */
export interface HookTurn {
  occasion: Occasion;
  transcript: Transcript;
  /** The requests of what was typed just before the turn's prompt, such as a compaction. */
  lead: ModelRequest[];
  moments: Moment[];
  firings: Map<Hook, Firing[]>;
  /** False if the agent ended before the model had asked for everything, or never ended. */
  finished: boolean;
}

export class Timeline {
  readonly moments: Moment[] = [];
  readonly #count: () => Promise<number>;

  /** `count` gives the number of firings so far. */
  constructor(count: () => Promise<number>) {
    this.#count = count;
  }

  async mark(at: Moment['at']): Promise<void> {
    this.moments.push({ from: await this.#count(), at });
  }

  /** The action is on record before it is taken, since a hook may end the turn there. */
  async take<Seen extends Partial<TakenAction>>(action: TakenAction, work: () => Promise<Seen>): Promise<Seen> {
    await this.mark(action);
    const seen = await work();
    Object.assign(action, seen);
    return seen;
  }
}

export function momentOf({ index }: Firing, { moments }: HookTurn): Moment['at'] {
  return moments.findLast(({ from }) => from <= index)?.at ?? 'opening';
}

export function actionsIn({ moments }: Pick<HookTurn, 'moments'>): TakenAction[] {
  return moments.flatMap(({ at }) => (typeof at === 'string' ? [] : at));
}
