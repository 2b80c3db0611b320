import type { Evidence } from '../../contract/report.ts';
import { excerpt } from '../../util/checks.ts';
import { normalize } from './names.ts';

const SAMPLE = 30;
/** A line that an agent may rewrite: it has a variable, a template, an import or a command to run. */
const REWRITTEN = /\$|\{\{|!`|!\{|(^|\s)@\S|<!--/;

/** A text that an agent sent, prepared for looking for lines in it. */
export class SentText {
  readonly text: string;
  #normalized: string | undefined;

  constructor(text: string) {
    this.text = text;
  }

  has(line: string): boolean {
    if (this.text.includes(line)) return true;
    this.#normalized ??= normalize(this.text);
    const wanted = normalize(line);
    return wanted !== '' && this.#normalized.includes(wanted);
  }
}

/** Lines from all over an author's text, by which to know it again. Those in `known` would prove nothing. */
export function markerLines(body: string, known?: SentText): string[] {
  const lines = body.split('\n').flatMap((line) => (normalize(line) ? [line.trim()] : []));
  const plain = lines.flatMap((line) => (REWRITTEN.test(line) ? line.split(REWRITTEN, 1) : [line]));
  const long = plain.filter((line) => normalize(line).length >= 12);
  const candidates = long.length > 0 ? long : plain.filter((line) => normalize(line));
  const step = Math.ceil(candidates.length / SAMPLE);
  const sample = candidates.filter((_, index) => index % step === 0 || index === candidates.length - 1);
  const unseen = sample.filter((line) => !known?.has(line));
  return unseen.length > 0 ? unseen : sample;
}

export interface Arrival {
  state: 'whole' | 'cut' | 'absent';
  /** The first line that did not arrive. */
  missing: string | undefined;
  evidence: Evidence[];
}

/** Whether `lines` are in the texts that came back. A few may be lost to an agent's own rewriting. */
export function arrival(lines: string[], label: string, ...texts: SentText[]): Arrival {
  const missing = lines.filter((line) => !texts.some((text) => text.has(line)));
  const first = lines.find((line) => !missing.includes(line)) ?? '';
  const holder = texts.find((text) => first && text.has(first)) ?? texts[0];
  const share = lines.length === 0 ? 1 : 1 - missing.length / lines.length;
  return {
    state: share >= 0.9 ? 'whole' : lines[0] === first || share >= 0.3 ? 'cut' : 'absent',
    missing: missing[0],
    evidence: excerpt(label, holder?.text ?? '', first || '\0'),
  };
}
