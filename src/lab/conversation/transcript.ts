import type { TypedCommand } from '../../agents/driver.ts';
import type { ModelRequest, Supplied } from '../../model/dialect.ts';
import type { Model } from '../../model/server.ts';
import { describeExit } from '../../rpc/client.ts';
import type { Exit } from '../../worker/protocol.ts';
import type { Approval } from './approvals.ts';
import type { Play } from './scripted-model.ts';

export interface AskOptions {
  /** What the scripted model does. Default: it answers with a line of text. */
  script?: Play | undefined;
  /** Answers in place of a script. */
  model?: Model | undefined;
  /** Makes the prompt the arguments of this slash command. */
  command?: Omit<TypedCommand, 'args'> | undefined;
  maxRequests?: number | undefined;
  /** Ends an agent that comes back more often than this after the model's last word. The turn is then `cutOff`. */
  maxComebacks?: number | undefined;
  /** Kills the agent. `ask` then resolves with what was seen, and the lab stays open. */
  signal?: AbortSignal | undefined;
}

/** What the agent's process did in one turn. */
export interface TurnOutput {
  stdout: string;
  stderr: string;
  /** Undefined while the process lives on for the next prompt. */
  exit: Exit | undefined;
  /** The error that the agent answered the prompt with, in a protocol that has such answers. */
  complaint?: string | undefined;
  /** What its terminal UI showed at the end of the turn. */
  screen?: string;
  /** Why the lab could not drive that UI. Such a turn shows nothing about a subject. */
  stuck?: string | undefined;
}

/** All that was seen of one turn. */
export interface Transcript extends TurnOutput {
  /** How the agent was driven: `headless`, `resumed`, `interactive`, or a protocol's name. Agents behave differently in each. */
  mode: string;
  /** `stderr`, less the agent's account of the lab's own prompts and calls. This is what reports show. */
  complaints: string;
  /** The turn's first request. Undefined if the agent never got that far. */
  request: ModelRequest | undefined;
  /** What that request holds beyond the history of earlier turns: the prompt, as the agent made it. */
  added: Supplied[];
  /** Every request, side requests and subagents' included. */
  requests: ModelRequest[];
  /** What each request after the model's last word added. */
  afterwards: Supplied[][];
  cutOff: boolean;
  approvals: Approval[];
  hosts: string[];
}

/** How the turn ended, such as "exited with code 1". */
export function describeEnd({ exit, complaint, stuck }: TurnOutput): string {
  if (stuck) return `could not be driven in its terminal UI (${stuck})`;
  if (exit) return describeExit(exit);
  return complaint ? `ended its turn with an error (${complaint})` : 'ended its turn';
}

/** For the details of a check: the mode, unless it is the usual one. */
export function modeOf({ mode }: Pick<Transcript, 'mode'>): { mode?: string } {
  return mode === 'headless' ? {} : { mode };
}
