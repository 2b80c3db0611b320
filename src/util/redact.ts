import { ANY_TOKEN } from './secrets.ts';

export const HIDDEN = '***';

/** Shorter values are ordinary words and numbers, which would be blanked all over a report. */
const SHORTEST = 4;
const SHORTEST_PIECE = 6;
const SHOWN_CHARACTERS = 4;

/** Enough of a secret to tell which one it is. */
export function masked(secret: string): string {
  return `${secret.slice(0, SHOWN_CHARACTERS)}…`;
}

/** Masks what is a secret by its shape: known kinds of token, and the credentials in a URL. */
export function withoutSecrets(text: string): string {
  return text.replace(ANY_TOKEN, masked).replace(/:\/\/[^\s/@]{1,300}@/g, '://…@');
}

/** Blanks secrets in a text: as they are, as JSON or a shell escapes them, and where a cut at `…` left a piece. */
export function hider(secrets: string[], blank = HIDDEN): (text: string) => string {
  const forms = secrets.flatMap((secret) => [
    secret,
    JSON.stringify(secret).slice(1, -1),
    secret.replaceAll("'", `'\\''`),
  ]);
  const longestFirst = [...new Set(forms)]
    .filter(({ length }) => length >= SHORTEST)
    .sort((a, b) => b.length - a.length);
  return (text) =>
    longestFirst.reduce((rest, secret) => hidePieces(rest.replaceAll(secret, blank), secret, blank), text);
}

function hidePieces(text: string, secret: string, blank: string): string {
  if (!text.includes('…')) return text;
  return text
    .split(/(\n?…\n?)/)
    .map((run) => {
      for (let length = Math.min(secret.length - 1, run.length); length >= SHORTEST_PIECE; length--) {
        if (run.endsWith(secret.slice(0, length))) return run.slice(0, -length) + blank;
        if (run.startsWith(secret.slice(-length))) return blank + run.slice(length);
      }
      return run;
    })
    .join('');
}
