/** Whether a text arrived. Every check that compares what was written with what an agent sent asks here. */
import type { Evidence } from '../../contract/report.ts';
import { excerpt } from '../../util/checks.ts';
import { normalize } from './names.ts';

const SAMPLE = 30;
/** Fewer letters and digits than this occur by chance inside other words. */
const DISTINCTIVE = 12;
const LONGEST_LINE = 400;
/** What an agent may rewrite or drop over several lines: a comment, or commands to run. */
const REWRITTEN_BLOCK =
  /<!--[\s\S]{0,20000}?-->|^[ \t]*```!\s[\s\S]{0,20000}?```|!\{[^}]{0,20000}\}|!`[^`]{0,20000}`/gm;
/** What it may rewrite in a line: a variable, a template or an import. */
const REWRITTEN = /\$\{[^}]{0,200}\}|\$\w*(?:\[\d+\])?|\{\{[^}]{0,200}\}\}|(?<!\w)@\S+/;

function occurrences(text: string, wanted: string, enough: number): number {
  let count = 0;
  for (let at = text.indexOf(wanted); at >= 0 && ++count < enough; ) at = text.indexOf(wanted, at + 1);
  return count;
}

/** A text that an agent sent, prepared for looking for lines in it. */
export class SentText {
  readonly text: string;
  readonly #elsewhere: SentText | undefined;
  #joined: string | undefined;
  #spaced: string | undefined;

  /** `elsewhere` is what the text holds from other sources. A line must then be there more often than that accounts for. */
  constructor(text: string, elsewhere?: string) {
    this.text = text;
    this.#elsewhere = elsewhere ? new SentText(elsewhere) : undefined;
  }

  has(line: string): boolean {
    if (!this.#elsewhere && line.length >= 2 * DISTINCTIVE && this.text.includes(line)) return true;
    const needed = 1 + (this.#elsewhere ? this.#elsewhere.#count(line, Infinity) : 0);
    return this.#count(line, needed) >= needed;
  }

  /** With its punctuation, as a placeholder needs. */
  hasExactly(wanted: string): boolean {
    const needed = 1 + occurrences(this.#elsewhere?.text ?? '', wanted, Infinity);
    return occurrences(this.text, wanted, needed) >= needed;
  }

  #count(line: string, enough: number): number {
    const wanted = normalize(line);
    if (wanted === '') {
      const forms = line.trim() ? [line.trim(), JSON.stringify(line.trim()).slice(1, -1)] : [];
      return Math.max(0, ...forms.map((form) => occurrences(this.text, form, enough)));
    }
    // Chinese and Japanese put no spaces between words.
    if (wanted.length >= DISTINCTIVE || /\p{Lo}/u.test(wanted)) {
      this.#joined ??= normalize(this.text);
      return occurrences(this.#joined, wanted, enough);
    }
    this.#spaced ??= ` ${normalize(this.text, ' ')} `;
    return occurrences(this.#spaced, ` ${normalize(line, ' ').trim()} `, enough);
  }
}

/** Lines from all over a text that should arrive unchanged, its first and its last among them. */
export function sampleLines(text: string, known?: SentText): string[] {
  const lines = text.split(/[\r\n]+/).flatMap((line) => (line.trim() ? piecesOf(line.trim()) : []));
  const worded = lines.filter((line) => /[\p{L}\p{N}]/u.test(line));
  const long = worded.filter((line) => line.replace(/[^\p{L}\p{N}]/gu, '').length >= DISTINCTIVE);
  const candidates = [long, worded, lines].find(({ length }) => length > 0) ?? [];
  const step = Math.ceil(candidates.length / SAMPLE);
  const sample = candidates.filter((_, index) => index % step === 0 || index === candidates.length - 1);
  const unseen = sample.filter((line) => !known?.has(line));
  return unseen.length > 0 ? unseen : sample;
}

/** A cut in a very long line must not look like the loss of all of it. Pieces end where no escape is split. */
function piecesOf(line: string): string[] {
  return line.length <= LONGEST_LINE ? [line] : (line.match(/.{1,300}(?:[ ,]|$)|.{1,299}[^\\]/gu) ?? []);
}

/** The same for an author's prompt, parts of which an agent may fill in. Lines in `known` would prove nothing. */
export function markerLines(body: string, known?: SentText): string[] {
  const plain = body.replace(REWRITTEN_BLOCK, '\n').split(REWRITTEN).join('\n');
  // What is left around a placeholder, such as a quote or a full stop, shows nothing.
  return sampleLines(plain, known).filter((line) => plain === body || normalize(line) !== '');
}

export interface Arrival {
  /** `unknown`: there was nothing to look for. */
  state: 'whole' | 'cut' | 'absent' | 'unknown';
  /** The first line that did not arrive. */
  missing: string | undefined;
  evidence: Evidence[];
}

/** Whether `lines` are in the texts that came back. A stray line or two, but for the first, is chance. */
export function arrival(lines: string[], label: string, ...texts: SentText[]): Arrival {
  const missing = lines.filter((line) => !texts.some((text) => text.has(line)));
  const first = lines.find((line) => !missing.includes(line)) ?? '';
  const holder = texts.find((text) => first && text.has(first)) ?? texts[0];
  const partly = lines[0] === first || missing.length <= 0.7 * lines.length;
  return {
    state: lines.length === 0 ? 'unknown' : missing.length === 0 ? 'whole' : partly ? 'cut' : 'absent',
    missing: missing[0],
    evidence: excerpt(label, holder?.text ?? '', first || '\0'),
  };
}
