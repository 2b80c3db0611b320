/** Bad input, or a reason why the lab cannot test. Users see the message and the hint, never a stack trace. */
export class LabError extends Error {
  override readonly name = 'LabError';
  /** The next step for the user. */
  readonly hint: string | undefined;

  constructor(message: string, hint?: string) {
    super(message);
    this.hint = hint;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
