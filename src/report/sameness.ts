import type { Check } from '../contract/report.ts';
import type { Group } from '../util/lists.ts';
import type { Result } from './grid.ts';

/** Capitalised words in a row, as a product's name is written. */
const TITLE = /\b[A-Z]\w{0,30}(?: [A-Z]\w{0,30}){0,5}\b/g;

const words = (text: string) => ` ${text.toLowerCase().replace(/[\s"'`/:._,@()-]+/g, ' ')} `;

/** Puts `each one` for a framework's name. A report knows only ids, so a name is a title that resembles the id. */
export function withoutName(text: string, framework: string | null): string {
  if (!framework) return text;
  const stem = framework.replace(/[-@].*/, '');
  return text.replace(TITLE, (title, at) => {
    const spellings = [title, title.replaceAll(' ', ''), title.replace(/(\w)\w* /g, '$1')];
    if (!spellings.some((spelling) => words(spelling).includes(words(stem)))) return title;
    return at === 0 ? 'Each one' : 'each one';
  });
}

/** Equal for results that differ only in the names of their own part and framework. */
export function sameness({ cell, check }: Result): string {
  const names = [check.part.replace(/^\w+:/, ''), check.part.replace(/.*\//, ''), cell.framework?.split('@')[0] ?? ''];
  const anonymous = (text = '') =>
    names.reduce(
      (rest, name) => rest.replaceAll(words(name), ' \0 '),
      words(withoutName(text, cell.framework)).replaceAll(' each one ', ' \0 '),
    );
  const { id, status, cause, expected, message, hint } = check;
  return JSON.stringify([cell.suite, id, status, cause, expected, anonymous(message), anonymous(hint)]);
}

/** The first result's check, worded for all: a sentence about one framework becomes a sentence about each. */
export function spokenCheck(results: Group<Result>): Check {
  const { cell, check } = results[0];
  const inOneFramework = results.every((other) => other.cell.framework === cell.framework);
  if (inOneFramework || results.every((other) => other.check.message === check.message)) return check;
  return { ...check, message: withoutName(check.message, cell.framework) };
}
