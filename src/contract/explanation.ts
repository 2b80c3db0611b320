/** What `explain` found, as it is printed with --json. */
import type { Check } from './report.ts';

type RunVerdict = Pick<Check, 'status' | 'message'>;

export interface ExplainedFailure {
  subject: string;
  framework: string;
  part: string;
  check: string;
  message: string;
  /** More than one where it takes them all. Empty if none was found. */
  causes: { cause: string; change: string; file: string; line: number }[];
  /** The same check, in two runs that differ only by those changes. */
  runs?: { before: RunVerdict; after: RunVerdict };
  /** Whether the patch makes it go. */
  mended: boolean;
  /** What to do where it does not, as sentences. */
  advice?: string;
}

export interface Explanation {
  schema: 'crosslab.explain.v1';
  frameworks: string[];
  /** The agents that `--framework` left out. A patch may harm those. */
  untried: string[];
  failures: ExplainedFailure[];
  /** What could not be tested at all, and so is not explained. */
  errors: { subject: string; framework: string; message: string }[];
  /** A diff in git's form. Empty if there is no patch. */
  patch: string;
  /** Whether it was written to the subject. */
  fixed: boolean;
  /** How many cells were run. */
  runs: number;
}
