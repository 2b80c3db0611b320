import type { ModelRequest } from '../../model/dialect.ts';

/** How Node, Rust, C and the shell say that the system gave them no more. Not a program's own limit on its heap. */
const STARVED =
  /\bENOMEM\b|Cannot allocate memory|memory allocation of \d+ bytes failed|std::bad_alloc|Array buffer allocation failed|Out of memory: [Cw]|Fatal process (OOM|out of memory)|failed to map segment|fork: (retry: )?Resource temporarily|spawn \S*\s?EAGAIN/;
/** A longer result is a text of the subject's, which may well speak of such errors. */
const LONGEST_ERROR = 600;

/** Whether the agent's stderr, or an error that it handed to the model, tells of a want of memory. */
export function isStarved(stderr: string, newest: ModelRequest | undefined): boolean {
  const errors = newest?.supplied.filter(({ role, text }) => role === 'tool' && text.length <= LONGEST_ERROR) ?? [];
  return [stderr, ...errors.map(({ text }) => text)].some((text) => STARVED.test(text));
}
