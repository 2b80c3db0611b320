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
/** What it may rewrite in a line: a variable, a template, an import, or the name of another agent's folder. */
const REWRITTEN = /\$\{[^}]{0,200}\}|\$\w*(?:\[\d+\])?|\{\{[^}]{0,200}\}\}|(?<!\w)@\S+|\.claude\b/;

/** What a tool that reads files puts in front of each line. */
const LINE_NUMBERS = /^ *\d+[→\t:|] ?/gm;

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
  #unnumbered: SentText | undefined;

  /** `elsewhere` is what the text holds from other sources. A line must then be there more often than that accounts for. */
  constructor(text: string, elsewhere?: string) {
    this.text = text;
    this.#elsewhere = elsewhere ? new SentText(elsewhere) : undefined;
  }

  has(line: string): boolean {
    if (!this.#elsewhere && line.length >= 2 * DISTINCTIVE && this.text.includes(line)) return true;
    const needed = 1 + (this.#elsewhere ? this.#elsewhere.#count(line, Infinity) : 0);
    if (this.#count(line, needed) >= needed) return true;
    // Short lines are sought together, and the numbers would stand between them.
    if (!line.includes('\n')) return false;
    this.#unnumbered ??= new SentText(this.text.replace(LINE_NUMBERS, ''));
    return this.#unnumbered.#count(line, needed) >= needed;
  }

  /** With its punctuation, as a placeholder needs, and at least so many times. */
  hasExactly(wanted: string, times: number): boolean {
    const needed = times + occurrences(this.#elsewhere?.text ?? '', wanted, Infinity);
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

const letters = (text: string) => text.replace(/[^\p{L}\p{N}]/gu, '').length;

/** A text's lines, with short ones joined to their neighbours until each says something. */
function markersOf(text: string): string[] {
  const markers: string[] = [];
  let pending = '';
  for (const line of text.split(/[\r\n]+/).flatMap((each) => (each.trim() ? piecesOf(each.trim()) : []))) {
    if (!letters(line)) continue;
    pending += pending ? `\n${line}` : line;
    if (letters(pending) < DISTINCTIVE) continue;
    markers.push(pending);
    pending = '';
  }
  return pending ? [...markers.slice(0, -1), [...markers.slice(-1), pending].join('\n')] : markers;
}

function sample(markers: string[], known: SentText | undefined): string[] {
  const long = markers.filter((marker) => letters(marker) >= DISTINCTIVE);
  const candidates = long.length > 0 ? long : markers;
  const step = Math.ceil(candidates.length / SAMPLE);
  const chosen = candidates.filter((_, index) => index % step === 0 || index === candidates.length - 1);
  const unseen = chosen.filter((line) => !known?.has(line));
  return unseen.length > 0 ? unseen : chosen;
}

/** Lines from all over texts that should arrive unchanged, the first and the last among them. */
export function sampleLines(text: string | string[]): string[] {
  const texts = [text].flat();
  const markers = texts.flatMap(markersOf);
  return sample(markers.length > 0 ? markers : texts.filter((text) => text.trim()), undefined);
}

/** A cut in a very long line must not look like the loss of all of it. Pieces end where no escape is split. */
function piecesOf(line: string): string[] {
  return line.length <= LONGEST_LINE ? [line] : (line.match(/.{1,300}(?:[ ,]|$)|.{1,299}[^\\]/gu) ?? []);
}

/** Samples the lines of an author's prompt, but for placeholders, which an agent may fill in, and lines in `known`. */
export function markerLines(body: string, known?: SentText): string[] {
  return sample(
    body
      .split(REWRITTEN_BLOCK)
      .flatMap((part) => part.split(REWRITTEN))
      .flatMap(markersOf),
    known,
  );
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
    evidence: excerpt(label, holder?.text ?? '', first.split('\n', 1)[0] || '\0'),
  };
}

/** A sentence that quotes a missing line. The dots tell the redactor where a secret may have been cut. */
export function lostText(missing = ''): string {
  return `Lost: "…${missing.replaceAll('\n', ' ').slice(0, 80)}…".`;
}
