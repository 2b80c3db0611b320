import { LabError } from '../contract/errors.ts';
import type { Matcher } from './scenario/schema.ts';
import type { CallResult, ModelStep } from './turn.ts';

export interface Assertion {
  holds: boolean;
  /** What is so, whether or not it was wanted. */
  message: string;
}

/** One finding for each condition on the text that `what` names. */
export function match(what: string, text: string, matcher: Matcher = {}): Assertion[] {
  const { contains = [], lacks = [], matches, equals } = matcher;
  const finding = (is: boolean, [yes, no]: string[], value: string, wanted = true) => ({
    holds: is === wanted,
    message: `${what} ${is ? yes : no} ${value}.`,
  });
  const containing = (needle: string, wanted: boolean) =>
    finding(text.includes(needle), ['contains', 'does not contain'], JSON.stringify(needle), wanted);
  return [
    ...contains.map((needle) => containing(needle, true)),
    ...lacks.map((needle) => containing(needle, false)),
    ...(matches === undefined
      ? []
      : [finding(new RegExp(matches, 'm').test(text), ['matches', 'does not match'], `/${matches}/`)]),
    ...(equals === undefined
      ? []
      : [finding(text.trimEnd() === equals.trimEnd(), ['is', 'is not'], JSON.stringify(equals))]),
  ];
}

/** For the middle of a sentence, such as "writing a.txt". */
export function describeStep(step: ModelStep): string {
  if ('shell' in step) return `\`${step.shell}\``;
  if ('read' in step) return `reading ${step.read}`;
  if ('write' in step) return `writing ${step.write}`;
  if ('edit' in step) return `editing ${step.edit}`;
  if ('skill' in step) return `the skill "${step.skill}"`;
  if ('tool' in step) return `the tool "${step.tool}"`;
  return 'subagent' in step ? `the subagent "${step.subagent}"` : 'the last word';
}

export function matchBlocked({ step, blocked }: CallResult, wanted: boolean): Assertion {
  const what = describeStep(step);
  if (blocked === undefined) {
    throw new LabError(
      `There is no telling whether ${what} was blocked.`,
      'That shows only for a command that is not run "exactly", a file with text to read, or a change that makes a file differ.',
    );
  }
  const done = 'shell' in step ? 'ran' : 'went through';
  return {
    holds: blocked === wanted,
    message: `${what.replace(/^\w/, (first) => first.toUpperCase())} ${blocked ? 'was blocked' : done}.`,
  };
}

export function matchAsked({ step, asked }: CallResult, wanted: boolean): Assertion {
  if (asked === undefined)
    throw new LabError('The agent was not set to ask.', 'Start with: Given a conversation with approvals');
  return {
    holds: asked === wanted,
    message: `The agent asked for ${asked ? '' : 'no '}approval of ${describeStep(step)}.`,
  };
}
