import { unescape as unescapeUri } from 'node:querystring';
import type { ServerSpec } from '../../install/servers.ts';
import { isRecord } from '../../util/json.ts';

export const HIDDEN = '***';

const SECRET_NAME = /key|token|secret|passw|credential|auth(?!or(?!iz))|cookie|bearer|(^|[_-])(pat|pass|header)$/i;
/** Shorter values are ordinary words and numbers, which would be blanked all over a report. */
const SHORTEST = 4;
const SHORTEST_IN_ENV = 8;
const SHORTEST_PIECE = 6;

/** The credentials in a URL: its user, its password and its query's values. */
function inUrl(text: string): string[] {
  if (!text.includes('://') || !URL.canParse(text)) return [];
  const { username, password, search } = new URL(text);
  const values = [password || username, ...search.split('&').map((pair) => pair.replace(/^[^=]*=?/, ''))];
  return [...values, ...values.map((value) => unescapeUri(value))];
}

/** The values of `--api-key X`, `--token=X` and `PASSWORD=X`. */
function inArguments(args: string[]): string[] {
  return args.flatMap((arg, index) => {
    const [, name = '', value = arg] = /^([\w.-]+)=(.*)$/s.exec(arg) ?? [];
    const flag = args[index - 1] ?? '';
    const named = SECRET_NAME.test(name) || (/^-[\w-]+$/.test(flag) && SECRET_NAME.test(flag) && !arg.startsWith('-'));
    return named ? [value] : inUrl(value);
  });
}

/** The values of fields with names such as `password`, at any depth. */
export function inFields(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap(inFields);
  if (!isRecord(value)) return [];
  return Object.entries(value).flatMap(([name, inner]) => {
    if (typeof inner !== 'string') return inFields(inner);
    const secret = SECRET_NAME.test(name) && inner.length >= SHORTEST_IN_ENV && !inner.startsWith('/');
    return secret ? [inner] : inUrl(inner).filter(({ length }) => length >= SHORTEST_IN_ENV);
  });
}

export function secretsOf({ headers, url = '', args, env }: ServerSpec): string[] {
  const whole = [...Object.values(headers), ...inUrl(url), ...inArguments(args), ...inFields(env)];
  // A server that quotes "Bearer X" back may quote X alone.
  return [...whole, ...whole.map((value) => value.split(' ').at(-1) ?? '')];
}

/** Blanks secrets in a text: as they are, as JSON or a shell escapes them, and where a cut at `…` left a piece. */
export function hider(secrets: string[]): (text: string) => string {
  const forms = secrets.flatMap((secret) => [
    secret,
    JSON.stringify(secret).slice(1, -1),
    secret.replaceAll("'", `'\\''`),
  ]);
  const longestFirst = [...new Set(forms)]
    .filter(({ length }) => length >= SHORTEST)
    .sort((a, b) => b.length - a.length);
  return (text) => longestFirst.reduce((rest, secret) => hidePieces(rest.replaceAll(secret, HIDDEN), secret), text);
}

function hidePieces(text: string, secret: string): string {
  if (!text.includes('…')) return text;
  return text
    .split(/(\n?…\n?)/)
    .map((run) => {
      for (let length = Math.min(secret.length - 1, run.length); length >= SHORTEST_PIECE; length--) {
        if (run.endsWith(secret.slice(0, length))) return run.slice(0, -length) + HIDDEN;
        if (run.startsWith(secret.slice(-length))) return HIDDEN + run.slice(length);
      }
      return run;
    })
    .join('');
}
