import { FILE_HEADERS_ONLY, formatPatch, structuredPatch } from 'diff';
import type { Bracket } from './search.ts';

const LINES_SHOWN = 40;
const WIDTH = 160;
const NEARBY = 5;

export interface RequestDiff {
  /** A unified diff. Empty if the two are the same. */
  patch: string;
  added: number;
  removed: number;
  /** The changed lines that name one of the parts, with their neighbours. If none does, the first ones. */
  excerpt: string[];
}

/** The texts must be masked already. */
export function diffRequests(texts: Bracket, versions: Bracket, parts: string[]): RequestDiff {
  const diff = structuredPatch(versions.good, versions.bad, texts.good, texts.bad, undefined, undefined, {
    context: 2,
  });
  const lines = diff.hunks.flatMap((hunk) => ['…', ...hunk.lines]);
  const isChanged = (line: string) => /^[+-]/.test(line);
  // Agents write a name with other punctuation, and a tool's without its server.
  const plain = (text: string) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '_');
  const names = parts.map((part) => plain(part.replace(/^\w+:(.*\/)?/, ''))).filter(Boolean);
  const nameIn = (line: string) => Math.max(-1, ...names.map((name) => plain(line).indexOf(name)));
  const hits = lines.flatMap((line, at) => (isChanged(line) && nameIn(line) >= 0 ? at : []));
  const shown = lines.flatMap((_, at) =>
    hits.length === 0 || hits.some((hit) => at >= hit - 1 && at <= hit + 2) ? at : [],
  );
  const excerpt = shown.slice(0, LINES_SHOWN).flatMap((at, index) => {
    const named = nameIn(lines[at] ?? '');
    const line = cut(lines[at] ?? '', Math.max(named, firstDifference(lines, at)));
    return index > 0 && shown[index - 1] !== at - 1 ? ['…', line] : [line];
  });
  return {
    patch: diff.hunks.length > 0 ? formatPatch(diff, FILE_HEADERS_ONLY) : '',
    added: lines.filter((line) => line.startsWith('+')).length,
    removed: lines.filter((line) => line.startsWith('-')).length,
    excerpt: excerpt.filter((line, at) => line !== '…' || (at > 0 && excerpt[at - 1] !== '…')),
  };
}

/** Where a changed line parts from the most similar one of the other release nearby. */
function firstDifference(lines: string[], at: number): number {
  const line = lines[at] ?? '';
  const otherSign = { '+': '-', '-': '+' }[line.charAt(0)];
  const others = lines.slice(Math.max(0, at - NEARBY), at + NEARBY + 1).filter((it) => it.charAt(0) === otherSign);
  const sharedWith = (other: string) => {
    let length = 1;
    while (length < line.length && line[length] === other[length]) length++;
    return length;
  };
  return Math.max(0, ...others.map(sharedWith));
}

/** Keeps the line's sign, and what stands at `at`. */
function cut(line: string, at: number): string {
  if (line.length <= WIDTH) return line;
  const from = at > WIDTH / 2 ? at - WIDTH / 4 : 1;
  return `${line.charAt(0)}${from > 1 ? '…' : ''}${line.slice(from, from + WIDTH)}${from + WIDTH < line.length ? '…' : ''}`;
}
