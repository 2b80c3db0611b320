import type { Approval } from '../lab/conversation/approvals.ts';

/** One thing that the scripted model does. A path is in the project, or starts with `~/`. */
export type ModelStep =
  | ((
      | { skill: string }
      /** `answer`: in a conversation, what the user fills in when the server asks, or false to decline. */
      | {
          tool: string;
          args?: Record<string, unknown> | undefined;
          answer?: Record<string, unknown> | false | undefined;
        }
      /** To see whether the command runs, a line is added to it. `verbatim` adds none, and leaves `blocked` undefined. */
      | { shell: string; verbatim?: boolean | undefined }
      | { read: string }
      | { write: string; content: string }
      /** The file must hold `old` exactly once. */
      | { edit: string; old: string; new: string }
      | { subagent: string; task?: string | undefined }
    ) & {
      /** The user's answer if the agent asks, in a conversation with approvals. Default: true. */
      approve?: boolean | undefined;
    })
  | { say: string };

export interface CallResult {
  step: ModelStep;
  /** False if the agent never offered the skill, tool or subagent. Nothing was called then. */
  offered: boolean;
  /** What came back to the model. */
  text: string;
  /** For a command or a file: true if the agent did not run, read or change it. */
  blocked?: boolean | undefined;
  /** In a conversation with approvals: whether the agent asked before it did this. */
  asked?: boolean | undefined;
  /** For a tool whose server asked the user something: the questions. */
  questions?: string[] | undefined;
}

/** One prompt, and all that the agent did about it. */
export interface Turn {
  /** One for each step of the script, but for `say`. */
  results: CallResult[];
  /** All that the agent supplied to the model, its history included. It holds no prompt, nor the script's own words. */
  seen: string;
  /** Whether the agent named this skill, MCP tool (`tool` or `server/tool`) or subagent to the model. */
  offers(name: string, kind?: 'skill' | 'tool' | 'subagent'): boolean;
  /** The names on offer, as this agent spells them. */
  offered: { skills: string[]; tools: string[]; subagents: string[] };
  /** The JSON bodies that the agent sent, in its provider's format. */
  requests: Record<string, unknown>[];
  /** How the agent was driven: `headless`, `resumed`, or a protocol's name. */
  mode?: string;
  /** The agent's requests for approval, with the answers. */
  approvals?: Approval[];
  /** Null if a signal ended the agent, or if it lives on for the next prompt. */
  exitCode: number | null;
  stdout: string;
  stderr: string;
}
