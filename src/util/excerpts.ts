/** Cuts a long text down to what a reader needs: whole lines where they fit, and `…` wherever something is left out. */

const LOG_LIMIT = 4000;
const LONGEST_CAUSE = 600;
/** How programs say what went wrong, from the surest wording down. Stack frames and source lines are indented. */
const CAUSES = [
  /^(?:Uncaught |[\w.]{0,80}\.)?[A-Z]?\w{0,60}(?:Error|Exception)\b(?: \[\w+\])?: .*|^(?:error|fatal|panic)\b.*/gm,
  /^(?=\S).{0,300}?\b(?:error|fatal|failed|cannot|can't|not found|no such file|denied)\b.*/gim,
];

type Span = [from: number, to: number];

export interface Excerpt {
  text: string;
  mark?: Span;
}

/** `span`, marked, with at most this many characters before and after it. */
export function around(text: string, [from, to]: Span, before: number, after: number): Excerpt {
  const [head, tail] = [lastLines(text.slice(0, from), before), firstLines(text.slice(to), after)];
  // A slice would keep the whole text alive for as long as the report is.
  const copy = Buffer.from(head + text.slice(from, to) + tail).toString();
  return { text: copy, mark: [head.length, head.length + to - from] };
}

/** The end of a log, or the lines around the one that names the cause, which is marked. */
export function logExcerpt(log: string, limit = LOG_LIMIT): Excerpt {
  const text = log.trimEnd();
  for (const pattern of CAUSES) {
    const found = [...text.matchAll(pattern)];
    // Python tells of the cause last, and most others first.
    const cause = text.includes('Traceback (most recent call last)') ? found.at(-1) : found[0];
    if (!cause) continue;
    const end = cause.index + Math.min(cause[0].length, LONGEST_CAUSE);
    const room = Math.max(0, limit - (end - cause.index));
    const before = Math.max(room / 3, room - (text.length - end));
    return around(text, [cause.index, end], before, room - Math.min(before, cause.index));
  }
  return { text: lastLines(text, limit) };
}

/** The end of a text, from the start of a line. A line that would take most of the room loses its middle. */
export function lastLines(text: string, characters: number, lines = Infinity): string {
  const cut = Math.max(0, text.length - Math.floor(characters));
  const lineStart = cut === 0 ? 0 : text.lastIndexOf('\n', cut - 1) + 1;
  const all = text.slice(cut).split('\n');
  if (lineStart < cut) {
    const [rest = ''] = all;
    const half = Math.floor(rest.length / 2);
    if (all.length > 1 && rest.length < characters / 2) all.shift();
    else all[0] = `${text.slice(lineStart, Math.min(cut, lineStart + half))} … ${rest.slice(half)}`;
  }
  const kept = all.slice(-lines).join('\n');
  const isFromStart = all.length <= lines && text.split('\n', all.length + 1).length === all.length;
  return isFromStart ? kept : `…\n${kept}`;
}

export function firstLines(text: string, characters: number, lines = Infinity): string {
  const kept = text.slice(0, characters).split('\n').slice(0, lines).join('\n');
  return kept.length < text.length ? `${kept} …` : text;
}
