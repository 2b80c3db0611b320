import { stripVTControlCharacters } from 'node:util';

/** Controls, direction overrides, line separators, the byte-order mark, and what XML forbids. */
const UNPRINTABLE = /[^\P{Cc}\n\t]|[\p{Cs}\u2028-\u202e\u2066-\u2069\ufeff\ufffe\uffff]/gu;

/** Users' text, fit to be shown: colours are dropped, and other invisible characters are spelt out. */
export function printable(text: string): string {
  return stripVTControlCharacters(text)
    .replaceAll('\r\n', '\n')
    .replace(UNPRINTABLE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

export function oneLine(text: string): string {
  return printable(text).replace(/\s+/g, ' ').trim();
}

/** GitHub's runner obeys `::name::` at the start of a log line, and `##[name]` anywhere in it. */
export function withoutLogCommands(text: string): string {
  return text.replace(/^([^\S\n]*):(?=:)/gm, '$1: ').replaceAll('##[', '## [');
}

/** JSON with the same value, but nothing that a terminal or a CI runner would act on. */
export function inert(json: string): string {
  const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return json.replace(/[\x7f-\x9f\u2028-\u202e\u2066-\u2069]|#(?=#\[)/g, escaped);
}

export function inertJson(value: unknown): string {
  return `${inert(JSON.stringify(value, null, 2))}\n`;
}
