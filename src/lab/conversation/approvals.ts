import type { AgentLink, ApprovalRequest } from '../../agents/protocols/protocol.ts';

export interface Approval extends ApprovalRequest {
  allowed: boolean;
}

/** Plays the user in one turn: keeps the agent's requests for approval, and answers them. */
export class Approver {
  readonly asked: Approval[] = [];
  /** What servers have asked the user. */
  readonly questions: string[] = [];
  /** What the user fills in if a server asks. Without it they decline. */
  form: Record<string, unknown> | undefined;
  #allows = true;

  elicit(message: string): ReturnType<AgentLink['elicit']> {
    this.questions.push(message);
    return this.form ? { action: 'accept', content: this.form } : { action: 'decline' };
  }

  answer(request: ApprovalRequest): boolean {
    this.asked.push({ ...request, allowed: this.#allows });
    return this.#allows;
  }

  /** Gives this answer while `work` is under way. At any other time the answer is yes. */
  async during<T>(allows: boolean, work: () => Promise<T>): Promise<[T, Approval[]]> {
    const from = this.asked.length;
    this.#allows = allows;
    try {
      return [await work(), this.asked.slice(from)];
    } finally {
      this.#allows = true;
    }
  }
}
