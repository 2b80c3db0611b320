import { distance } from 'fastest-levenshtein';

/** The candidate that `word` is most likely a misspelling of, if any is close. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  const typed = word.toLowerCase();
  let best: { name: string; score: number } | undefined;
  for (const name of candidates) {
    const score = typed && name.toLowerCase().startsWith(typed) ? 1 : distance(typed, name.toLowerCase());
    if (score <= Math.max(2, typed.length / 3) && score < (best?.score ?? Infinity)) best = { name, score };
  }
  return best?.name;
}

/** `Did you mean "x"? `, or nothing. Made to stand in front of the rest of a hint. */
export function didYouMean(word: string, candidates: Iterable<string>): string {
  const name = nearest(word, candidates);
  return name ? `Did you mean "${name}"? ` : '';
}
