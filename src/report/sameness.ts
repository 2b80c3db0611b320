import type { Check } from '../contract/report.ts';
import { type Group, unique } from '../util/lists.ts';
import type { Result } from './grid.ts';

/** Capitalised words in a row, as a product's name is written. */
const TITLE = /\b[A-Z]\w{0,30}(?: [A-Z]\w{0,30}){0,5}\b/g;
const MOST_NAMES = 3;

const words = (text: string) => ` ${text.toLowerCase().replace(/[\s"'`/:._,@()-]+/g, ' ')} `;

/** A report knows only ids, so a framework's name is a title that resembles its id. */
function isNameOf(title: string, framework: string | null): boolean {
  const spellings = [title, title.replaceAll(' ', ''), title.replace(/(\w)\w* /g, '$1')];
  const stem = framework && words(framework.replace(/[-@].*/, ''));
  return spellings.some((spelling) => stem && words(spelling).includes(stem));
}

/** Puts `each one`, or `each` and other words, for a framework's name. */
export function withoutName(text: string, framework: string | null, which = 'one'): string {
  return text.replace(TITLE, (title, at) =>
    isNameOf(title, framework) ? `${at === 0 ? 'Each' : 'each'} ${which}` : title,
  );
}

/** Equal for results that differ only in the names of their own part and framework. */
export function sameness({ cell, check }: Result): string {
  // Each such file has a hint of its own, which names it.
  if (check.cause === 'set-aside') return JSON.stringify([cell.subject, check.part]);
  const names = [...namesOfPart(check.part), cell.framework?.split('@')[0] ?? ''];
  const anonymous = (text = '') =>
    names.reduce(
      (rest, name) => rest.replaceAll(words(name), ' \0 '),
      words(withoutName(text, cell.framework)).replaceAll(' each one ', ' \0 '),
    );
  const { id, status, cause, expected, message, hint } = check;
  return JSON.stringify([cell.suite, id, status, cause, expected, anonymous(message), anonymous(hint)]);
}

/** The first result's check, worded for all: it names every framework, and no one part of several. */
export function spokenCheck(results: Group<Result>): Check {
  const { cell, check } = results[0];
  const forAll = (field: 'message' | 'hint') => {
    const text = check[field] ?? '';
    if (results.every((other) => other.check[field] === text)) return text;
    const names = unique(results.map((other) => nameIn(other.check[field] ?? '', other.cell.framework)));
    const spoken = names.length > 1 ? withoutName(text, cell.framework, `of ${allOf(names)}`) : text;
    return results.every((other) => other.check.part === check.part) ? spoken : withoutPart(spoken, check.part);
  };
  return { ...check, message: forAll('message'), ...(check.hint && { hint: forAll('hint') }) };
}

function nameIn(text: string, framework: string | null): string {
  return text.match(TITLE)?.find((title) => isNameOf(title, framework)) ?? framework ?? '';
}

function allOf(names: string[]): string {
  return names.length > MOST_NAMES ? `these ${names.length}` : `${names.slice(0, -1).join(', ')} and ${names.at(-1)}`;
}

function withoutPart(text: string, part: string): string {
  const literal = (name: string) =>
    name.replace(/[^\p{L}\p{N}]/gu, (sign) => `\\u{${sign.codePointAt(0)?.toString(16)}}`);
  const names = namesOfPart(part).filter(Boolean).map(literal);
  if (names.length === 0) return text;
  return text.replace(new RegExp(`(?<![\\p{L}\\p{N}])(${names.join('|')})(?![\\p{L}\\p{N}])`, 'gu'), '<name>');
}

function namesOfPart(part: string): string[] {
  return [part.replace(/^\w+:/, ''), part.replace(/.*\//, '')];
}
