/** What secrets look like, and where people put them. */
import { unescape as unescapeUri } from 'node:querystring';
import { isRecord } from './json.ts';

const TOKENS = {
  anthropic_api_key: ['an Anthropic API key', /sk-ant-[\w-]{30,300}/],
  openai_api_key: ['an OpenAI API key', /sk-(?:(?:proj|svcacct|admin)-[\w-]{20,300}|[A-Za-z\d]{20,300})/],
  github_token: ['a GitHub token', /gh[pousr]_[A-Za-z\d]{30,300}|github_pat_\w{30,300}/],
  gitlab_token: ['a GitLab token', /glpat-[\w-]{20,200}/],
  aws_access_key: ['an AWS access key', /A[KS]IA[A-Z2-7]{16}\b/],
  google_api_key: ['a Google API key', /AIza[\w-]{35}\b/],
  slack_token: ['a Slack token', /xox[abprs]-\d{8,20}-[\w-]{16,200}/],
  stripe_key: ['a Stripe key', /[rs]k_live_[A-Za-z\d]{20,200}/],
  npm_token: ['an npm token', /npm_[A-Za-z\d]{36}\b/],
  hugging_face_token: ['a Hugging Face token', /hf_[A-Za-z]{34}\b/],
  private_key: [
    'a private key',
    /BEGIN (?:[A-Z]{1,10} )?PRIVATE KEY-----(?:\s|\\[rn]){1,20}[A-Za-z\d+/]{40,80}(?:(?:\s|\\[rn]){1,20}[A-Za-z\d+/=]{16,80}){0,200}/,
  ],
  jwt: ['a JSON Web Token', /ey[\w-]{8,2000}\.ey[\w-]{8,8000}\.[\w-]{10,2000}/],
} satisfies Record<string, [what: string, pattern: RegExp]>;

export type TokenKind = keyof typeof TOKENS;

const KINDS = Object.keys(TOKENS) as TokenKind[];
const ALTERNATIVES = KINDS.map((kind) => `(${TOKENS[kind][1].source})`).join('|');
/** Not inside a word, such as `task-sk-…`. An escaped line end is no word. */
export const ANY_TOKEN: RegExp = new RegExp(`(?:\\b(?<!\\w-)|(?<=\\\\[nrt]))(?:${ALTERNATIVES})`, 'g');

/** The keys and tokens in a text that are known by their shape. `what` reads like "a GitHub token". */
export function findTokens(text: string): { kind: TokenKind; what: string; token: string; index: number }[] {
  return [...text.matchAll(ANY_TOKEN)].map(({ 0: token, index, ...groups }) => {
    const kind = KINDS.find((_, at) => groups[at + 1]) as TokenKind;
    return { kind, what: TOKENS[kind][0], token, index };
  });
}

/** Whether a value was made up for a manual or a test. */
export function isStandIn(text: string): boolean {
  return /example|your|dummy|fake|test|placeholder|changeme|x{6}|0{8}|123456|abcdef/i.test(text);
}

const SECRET_NAME =
  /key(?!word|board|map)|token(?!s\b|iz)|secret|passw|credential|auth(?!or(?!iz))|cookie|bearer|(^|[_-])(pat|pass|pwd|header)$/i;
/** `name=value`, `"name": "value"` or `--name value`, inside a longer text such as a command line or JSON. */
const NAMED_VALUE =
  /(?<![\w-])(?:--([\w-]{1,60}) +|([\w-]{1,60})\\?["']? ?[=:] ?)(?=\\?["']?(?:(?:Bearer|Basic|token) )?([^\s"'\\;&,}]{1,4000}))/g;
const SHORTEST_IN_ENV = 8;

/** The credentials in a URL: its user, its password and its query's values. */
function inUrl(text: string): string[] {
  if (!text.includes('://') || !URL.canParse(text)) return [];
  const { username, password, search } = new URL(text);
  const values = [password || username, ...search.split('&').map((pair) => pair.replace(/^[^=]*=?/, ''))];
  return [...values, ...values.map((value) => unescapeUri(value))];
}

/** The secrets inside one argument or value. */
function inText(text: string): string[] {
  const named = [...text.matchAll(NAMED_VALUE)].flatMap(([, flag, name = flag ?? '', value = '']) =>
    isSecretName(name) ? value : [],
  );
  return [...inUrl(text), ...named];
}

function isSecretName(name: string): boolean {
  return name !== 'PWD' && SECRET_NAME.test(name) && !NO_SECRET_NAME.test(name);
}

/** The value of something with a secret's name, or the default in `${NAME:-default}`. */
function asSecret(value: string): string[] {
  return [value, ...[...value.matchAll(/\$\{[^}:]+:-([^}]+)\}/g)].map(([, fallback = '']) => fallback)];
}

/** The values of `--api-key X`, `--token=X` and `PASSWORD=X`. */
function inArguments(args: string[]): string[] {
  return args.flatMap((arg, index) => {
    const [, name = '', value = arg] = /^([\w.-]+)=(.*)$/s.exec(arg) ?? [];
    const flag = args[index - 1] ?? '';
    const named = SECRET_NAME.test(name) || (/^-[\w-]+$/.test(flag) && SECRET_NAME.test(flag) && !arg.startsWith('-'));
    return named ? asSecret(value) : [...inUrl(value), ...inText(arg)];
  });
}

/** Names of variables that say where a secret is kept, or that only look like one. */
const NO_SECRET_NAME = /[_-](file|path|dir|sock|name|type|mode|method|provider)$/i;
const PLAIN_HEADER = /^(accept|content-type|user-agent|origin|mcp-protocol-version)$/i;
const DUMMY = /^(password|changeme|placeholder|not-?(needed|used|real))$/i;

/**
 * Whether masking a value would hide something. A short one, such as `test`, `true` or `8080`, opens nothing and stands
 * all over the evidence. One with `${…}` in it names a variable.
 */
export function isWorthHiding(value: string): boolean {
  if (value.includes('${') || DUMMY.test(value) || /^(.)\1*$/.test(value)) return false;
  return value.length >= SHORTEST_IN_ENV || (value.length >= 6 && /\d/.test(value) && /[a-z]/i.test(value));
}

/** The values of fields with names such as `password`, and the credentials in URLs, at any depth. */
export function inFields(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap(inFields);
  if (!isRecord(value)) return [];
  return Object.entries(value).flatMap(([name, inner]) => {
    if (typeof inner !== 'string') return inFields(inner);
    return (isSecretName(name) ? asSecret(inner) : inText(inner)).filter(isWorthHiding);
  });
}

/** The secrets in variables that the user handed over by name: any of them may be one. */
export function inVariables(env: Record<string, string> = {}): string[] {
  return Object.values(env)
    .flatMap((value) => [value, ...inUrl(value)])
    .filter(isWorthHiding);
}

/** The secrets in an MCP server's entry. */
export function secretsOf({
  headers,
  url = '',
  args,
  env,
}: {
  headers: Record<string, string>;
  url?: string | undefined;
  args: string[];
  env: unknown;
}): string[] {
  const inHeaders = Object.entries(headers).flatMap(([name, value]) =>
    PLAIN_HEADER.test(name) ? [] : asSecret(value),
  );
  const whole = [...inHeaders, ...inUrl(url), ...inArguments(args), ...inFields(env)];
  // A server that quotes "Bearer X" back may quote X alone.
  return [...whole, ...whole.map((value) => value.split(' ').at(-1) ?? '')].filter(isWorthHiding);
}
