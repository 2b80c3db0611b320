import type { Matcher } from './scenario/schema.ts';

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
