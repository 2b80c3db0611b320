/** A way to keep one agent's process going over many prompts, by lines of JSON on its stdio. */

export type ProtocolMessage = Record<string, unknown>;

/** What an agent wants its user to allow, in the agent's own words. */
export interface ApprovalRequest {
  tool: string;
  input: unknown;
}

/** The agent's process, as the lab hands it to a protocol, which therefore does no I/O of its own. */
export interface AgentLink {
  /** The folder that the conversation is about. */
  project: string;
  send(message: ProtocolMessage): void;
  /** Set it to be given each message of the agent's. */
  receive: (message: ProtocolMessage) => void;
  /** Resolves when a user would answer. Some agents ask their hooks and their user at once, and take the first answer. */
  hesitate(): Promise<void>;
  /** Records the request, and gives the user's answer. */
  approve(request: ApprovalRequest): boolean;
  /** Records a server's question to the user, and gives the answer as MCP words it. */
  elicit(message: string): { action: 'accept' | 'decline'; content?: Record<string, unknown> };
}

/** Sends a prompt, and resolves at the end of the turn: with the agent's complaint, if it had one. */
export type SendPrompt = (prompt: string) => Promise<string | undefined>;

export interface Protocol {
  /** For reports. */
  name: string;
  /** Greets the agent and starts a session. Rejects if the agent refuses either. */
  connect(link: AgentLink): Promise<SendPrompt>;
}
