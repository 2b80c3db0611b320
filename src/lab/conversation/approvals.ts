import type { ApprovalRequest } from '../../agents/protocols/protocol.ts';

export interface Approval extends ApprovalRequest {
  allowed: boolean;
}

/** Plays the user in one turn: keeps the agent's requests for approval, and answers them. */
export class Approver {
  readonly asked: Approval[] = [];
  #allows = true;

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
