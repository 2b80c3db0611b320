/** The one place where secrets are masked. Every event, attachment and line of progress passes through it. */
import { isUtf8 } from 'node:buffer';
import { isRecord } from './json.ts';
import { ANY_TOKEN } from './secrets.ts';

export const HIDDEN = '***';

/** Shorter values are ordinary words and numbers, which would be blanked all over a report. */
const SHORTEST = 4;
/** A value below this length is masked only where it stands as a word of its own. */
const SHORTEST_INSIDE_WORD = 8;
const SHORTEST_PIECE = 6;
/** On a screen, any run of this many characters of a secret is masked. */
const SHORTEST_RUN = 8;
const SHOWN_CHARACTERS = 4;
const URL_CREDENTIALS = /(?<=:\/\/)(?!\*\*\*@)[^\s/@]{1,300}(?=@)/g;
/** Fields that hold crosslab's own words, or by which one event refers to another. */
const STRUCTURE = /^(type|schema|version|startedAt|id|selected|suite|framework|status|kind|cause|path)$/;

interface Blank {
  from: number;
  to: number;
  text: string;
}

/** Enough of a secret to tell which one it is. */
export function masked(secret: string): string {
  return `${secret.slice(0, SHOWN_CHARACTERS)}…`;
}

/** Masks the given values, and what is a secret by its shape: known kinds of token, and the credentials in a URL. */
export class Redactor {
  readonly #forms = new Set<string>();
  readonly #blank: string;

  constructor(secrets: string[] = [], blank = HIDDEN) {
    this.#blank = blank;
    this.add(secrets);
  }

  add(secrets: string[]): void {
    for (const form of [...new Set(secrets)].flatMap(formsOf)) if (form.length >= SHORTEST) this.#forms.add(form);
  }

  /** Only the given values. For text that a program will read, where another token may be meant to stand. */
  known = (text: string): string => apply(text, merged(this.#knownIn(text)));

  text = (text: string): string => apply(text, this.#blanksIn(text));

  /** Bytes that are not text, such as a screenshot, stay as they are. */
  file(data: Uint8Array | string): Uint8Array | string {
    if (typeof data === 'string') return this.text(data);
    return isUtf8(data) ? this.text(Buffer.from(data).toString()) : data;
  }

  /** A copy of a JSON value. The `mark` of a piece of evidence moves with its text. */
  data<Value>(value: Value): Value {
    if (typeof value === 'string') return this.text(value) as Value;
    if (Array.isArray(value)) return value.map((item) => this.data(item)) as Value;
    if (!isRecord(value)) return value;
    const copy = Object.fromEntries(
      Object.entries(value).map(([key, inner]) => [key, STRUCTURE.test(key) ? inner : this.data(inner)]),
    );
    if (value.wrapped === true && typeof value.text === 'string') copy.text = this.#wrappedText(value.text);
    if (Array.isArray(value.mark) && typeof value.text === 'string' && copy.text !== value.text) {
      const blanks = this.#blanksIn(value.text);
      copy.mark = value.mark.map((offset) => moved(offset, blanks));
    }
    return copy as Value;
  }

  /** A screen may break a secret anywhere, and put frames or other text between its pieces. */
  #wrappedText(text: string): string {
    const runsOf = (whole: string) =>
      Array.from({ length: Math.max(0, whole.length - SHORTEST_RUN + 1) }, (_, at) =>
        whole.slice(at, at + SHORTEST_RUN),
      );
    const secret = new Set([...this.#forms].flatMap(runsOf));
    const runs = runsOf(text).flatMap((run, from) =>
      secret.has(run) ? { from, to: from + SHORTEST_RUN, text: this.#blank } : [],
    );
    return apply(text, merged([...this.#blanksIn(text), ...runs]));
  }

  #blanksIn(text: string): Blank[] {
    const shaped = (pattern: RegExp, blank: (found: string) => string) =>
      [...text.matchAll(pattern)].map(({ 0: found, index }) => ({
        from: index,
        to: index + found.length,
        text: blank(found),
      }));
    return merged([...this.#knownIn(text), ...shaped(ANY_TOKEN, masked), ...shaped(URL_CREDENTIALS, () => '…')]);
  }

  #knownIn(text: string): Blank[] {
    return [...this.#forms]
      .flatMap((secret) => [...wholes(text, secret), ...pieces(text, secret)])
      .map(([from, to]) => ({ from, to, text: this.#blank }));
  }
}

/** As it is, line by line, and as JSON, a shell or a URL escapes it. */
function formsOf(secret: string): string[] {
  const json = (text: string) => JSON.stringify(text).slice(1, -1);
  const lines = secret.split(/\r?\n/).filter(({ length }) => length >= SHORTEST_INSIDE_WORD);
  const inUrl = new URLSearchParams({ '': secret }).toString().slice(1);
  const inShell = secret.replaceAll("'", `'\\''`);
  return [secret, ...lines, json(secret), json(json(secret)), inShell, inUrl, inUrl.replaceAll('+', '%20')];
}

function* wholes(text: string, secret: string): Generator<[number, number]> {
  for (let at = text.indexOf(secret); at >= 0; at = text.indexOf(secret, at + secret.length)) {
    const to = at + secret.length;
    const inWord =
      /(?<!\\)[\p{L}\p{N}]$/u.test(text.slice(Math.max(0, at - 2), at)) || /[\p{L}\p{N}]/u.test(text.charAt(to));
    if (secret.length >= SHORTEST_INSIDE_WORD || !inWord) yield [at, to];
  }
}

/** What is left of a secret on either side of a cut, which crosslab marks with `…`. */
function* pieces(text: string, secret: string): Generator<[number, number]> {
  if (!text.includes('…')) return;
  const lengths = Array.from(
    { length: Math.max(0, secret.length - SHORTEST_PIECE) },
    (_, at) => secret.length - 1 - at,
  );
  for (const { 0: cut, index } of text.matchAll(/\s?…\s?/g)) {
    const after = index + cut.length;
    const head = lengths.find((length) => text.endsWith(secret.slice(0, length), index));
    const tail = lengths.find((length) => text.startsWith(secret.slice(-length), after));
    if (head) yield [index - head, index];
    if (tail) yield [after, after + tail];
  }
}

/** In order, with those that overlap joined. */
function merged(blanks: Blank[]): Blank[] {
  const all: Blank[] = [];
  for (const blank of blanks.sort((a, b) => a.from - b.from)) {
    const last = all.at(-1);
    if (last && blank.from < last.to) last.to = Math.max(last.to, blank.to);
    else all.push(blank);
  }
  return all;
}

function apply(text: string, blanks: Blank[]): string {
  const kept = (index: number, to?: number) => text.slice(blanks[index - 1]?.to ?? 0, to);
  return blanks.map((blank, index) => kept(index, blank.from) + blank.text).join('') + kept(blanks.length);
}

function moved(offset: number, blanks: Blank[]): number {
  const before = blanks.filter(({ from }) => from < offset);
  return before.reduce((at, { from, to, text }) => at + text.length - (Math.min(to, offset) - from), offset);
}

/** For text that is shown before a run knows its secrets. */
export const withoutSecrets: (text: string) => string = new Redactor().text;
