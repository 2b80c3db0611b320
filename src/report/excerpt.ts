import type { Evidence } from '../contract/report.ts';
import { firstLines, lastLines } from '../util/excerpts.ts';
import { printable } from '../util/printable.ts';

const MAX_LINES = 8;
const MAX_CHARACTERS = 700;

/** The label, and for a piece of a request who got it. */
export function captionOf({ kind, label }: Evidence): string {
  return kind === 'request' && !/\bmodel\b/.test(label) ? `${label} (what the model saw)` : label;
}

/** The text before, inside and after the mark, fit to be shown. */
export function spans({ text, mark }: Evidence): [string, string, string] {
  const [from, to] = mark ?? [text.length, text.length];
  const [start, end] = [Math.max(0, from), Math.max(0, from, to)];
  return [printable(text.slice(0, start)), printable(text.slice(start, end)), printable(text.slice(end))];
}

/** The few lines that matter most: those around the mark, the end of a log, or else the start. */
export function shortSpans(evidence: Evidence): [string, string, string] {
  const [before, marked, after] = spans(evidence);
  if (marked) return [ending(before, 0.25), beginning(marked, 0.75), beginning(after, 0.25)];
  if (evidence.kind === 'diff') return [beginning(before + after, 2), '', ''];
  const isLog = evidence.kind === 'stderr' || evidence.kind === 'exchange';
  return [(isLog ? ending : beginning)((before + after).trimEnd(), 1), '', ''];
}

function beginning(text: string, share: number): string {
  return printable(firstLines(text, MAX_CHARACTERS * share, MAX_LINES * share));
}

function ending(text: string, share: number): string {
  return printable(lastLines(text, MAX_CHARACTERS * share, MAX_LINES * share));
}
