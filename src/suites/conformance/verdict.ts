import type * as z from 'zod';
import { clip } from '../../util/text.ts';

/** Thrown to end a scenario with anything but a pass. */
export class Verdict extends Error {
  readonly status: 'fail' | 'skip';
  readonly hint: string | undefined;

  constructor(status: 'fail' | 'skip', message: string, hint?: string) {
    super(message);
    this.status = status;
    this.hint = hint;
  }
}

export function fail(message: string, hint?: string): never {
  throw new Verdict('fail', message, hint);
}

export function skip(message: string, hint?: string): never {
  throw new Verdict('skip', message, hint);
}

/** Undefined for a value that is nested deeper than the stack allows. */
export function jsonOf(value: unknown): string | undefined {
  try {
    return JSON.stringify(value) ?? 'nothing';
  } catch {
    return undefined;
  }
}

/** A plugin's value, short enough for a message. */
export function show(value: unknown): string {
  return clip(jsonOf(value) ?? '(nested too deeply)', 200).replaceAll('\n', ' ');
}

/** `value` as the schema reads it, or a failure that names the first field at fault. */
export function shaped<T>(schema: z.ZodType<T>, value: unknown, what: string): T {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const field = issue?.path.length ? `${issue.path.join('.')}: ` : '';
  return fail(`${what} is malformed (${field}${issue?.message}): ${show(value)}`);
}
