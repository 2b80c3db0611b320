/** Headings are the checks' own messages, so they are right for every suite and every check that is yet to come. */
import type { Check } from '../contract/report.ts';
import { printable } from '../util/printable.ts';
import type { FindingKind, ReportFinding } from './findings.ts';
import { outcomeOf, WORDS } from './outcome.ts';

const LONGEST = 200;
/** A short first sentence, such as "It fired.", may be the part that went well. It never stands alone. */
const SHORTEST_CUT = 80;

const LEADS: Partial<Record<FindingKind, string>> = {
  error: 'Could not test: ',
  expected: 'Known failure: ',
  warn: 'Warning: ',
  lint: 'Lint: ',
};

export interface Statement {
  heading: string;
  /** What of the message is not in the heading. */
  rest: string;
}

export function statementOf(check: Check): Statement {
  const text = printable(check.message).trim() || printable(`The check "${check.id}" ${WORDS[outcomeOf(check)]}.`);
  const [line = ''] = text.split('\n', 1);
  const sentences = /^.*[.!?](?= \p{Lu})/u.exec(line.slice(0, LONGEST + 2))?.[0] ?? '';
  const whole = line.length <= LONGEST ? line : sentences.length >= SHORTEST_CUT && sentences;
  if (whole) return { heading: whole, rest: text.slice(whole.length).trim() };
  return { heading: `${[...line].slice(0, LONGEST).join('').replace(/ \S*$/, '')} …`, rest: text };
}

/** For formats in which findings of all kinds follow each other: the heading starts with the kind. */
export function titleOf({ check, kind }: ReportFinding): Statement {
  const { heading, rest } = statementOf(check);
  return { heading: (LEADS[kind] ?? '') + heading, rest };
}

/** What `expectedFailures` calls it. */
export function checkNameOf({ check, kind }: Pick<ReportFinding, 'check' | 'kind'>): string {
  return (kind === 'lint' && check.cause) || check.id;
}
