import { posix } from 'node:path';
import { partsOf } from '../subject.ts';
import { parentOf, type Tree } from '../tree.ts';
import { flagger, type LintFindings, type LintScope } from './finding.ts';

const MAX_SCANNED_BYTES = 2 * 2 ** 20;
const MAX_PER_FILE = 10;
const SHOWN_CHARS = 4;

const TOKENS: [what: string, pattern: RegExp][] = [
  ['an Anthropic key', /sk-ant-[a-z]+\d\d-[\w-]{40,200}/],
  ['an OpenAI key', /sk-(?:(?:proj|svcacct|admin)-[\w-]{40,200}|[A-Za-z\d]{48})/],
  ['a GitHub token', /gh[pousr]_[A-Za-z\d]{36,200}|github_pat_\w{60,200}/],
  ['a GitLab token', /glpat-[\w-]{20,200}/],
  ['an AWS access key', /A[KS]IA[A-Z2-7]{16}\b/],
  ['a Google API key', /AIza[\w-]{35}\b/],
  ['a Slack token', /xox[abprs]-\d{8,20}-[\w-]{16,200}/],
  ['a Stripe key', /[rs]k_live_[A-Za-z\d]{20,200}/],
  ['an npm token', /npm_[A-Za-z\d]{36}\b/],
  ['a Hugging Face token', /hf_[A-Za-z]{34}\b/],
  ['a private key', /BEGIN (?:[A-Z]{1,10} )?PRIVATE KEY-----(?:\s|\\[rn]){1,20}[A-Za-z\d+/]{40,80}/],
];
const ANY_TOKEN = new RegExp(`\\b(?:${TOKENS.map(([, { source }]) => `(${source})`).join('|')})`, 'g');
const SECRET_NAME = /(token|secret|password|api[-_]?key|authorization)$/i;

const isStandIn = (text: string) =>
  /example|your|dummy|fake|test|placeholder|changeme|x{6}|0{8}|123456|abcdef/i.test(text);
const masked = (secret: string) => `${secret.slice(0, SHOWN_CHARS)}…`;

/** For any text that quotes the author's files. */
export function withoutSecrets(text: string): string {
  return text.replace(ANY_TOKEN, masked).replace(/:\/\/[^\s/@]{1,300}@/g, '://…@');
}

export function* lintSecrets({ subject, tree }: LintScope): LintFindings {
  const fix = 'Revoke it, remove it from the history, and read it from an environment variable.';
  const skills = partsOf(subject.parts, 'skill');
  for (const entry of subject.files) {
    if (entry.type !== 'file' || entry.data.length > MAX_SCANNED_BYTES) continue;
    const { path: file, data } = entry;
    if (/(^|\/)node_modules\//.test(file) || data.subarray(0, 8000).includes(0) || isIgnoredEnv(tree, file)) continue;
    const text = data.toString('latin1');
    const matches = [...text.matchAll(ANY_TOKEN)].filter(([token]) => !isStandIn(token)).slice(0, MAX_PER_FILE);
    for (const match of matches) {
      const [what] = TOKENS[match.slice(1).findIndex(Boolean)] ?? [];
      const owner = skills.find(({ dir }) => !dir || file.startsWith(`${dir}/`));
      const flag = flagger({ file, lineOf: () => text.slice(0, match.index).split('\n').length }, owner?.id);
      yield flag('secret', [], `${file} holds what looks like ${what} (${masked(match[0])}).`, fix);
    }
  }
  for (const { id, file, line = 1, env, headers } of partsOf(subject.parts, 'server')) {
    for (const [name, written] of Object.entries({ ...env, ...headers })) {
      const value = written.replace(/^(Bearer|Basic) /i, '');
      const literal = /^(?=.*\d)(?=.*[a-z])\w[\w+/=.-]{15,}$/i.test(value) && !isStandIn(value);
      if (!SECRET_NAME.test(name) || !literal || withoutSecrets(value) !== value) continue;
      yield flagger({ file, lineOf: () => line }, id)(
        'secret',
        [],
        `Its ${name} is written out (${masked(value)}).`,
        fix,
      );
    }
  }
}

/** A local .env file that a .gitignore beside it, or at the root, keeps out of the repository. */
function isIgnoredEnv(tree: Tree, file: string): boolean {
  const name = posix.basename(file);
  if (!name.startsWith('.env') || /example|sample|template/.test(name)) return false;
  const patterns = ['', parentOf(file)].flatMap((dir) => tree.text(posix.join(dir, '.gitignore')).split('\n'));
  return patterns
    .map((pattern) => pattern.trim().replace(/^(\*\*)?\//, ''))
    .some((pattern) => pattern === name || (/^\.env.*\*$/.test(pattern) && name.startsWith(pattern.slice(0, -1))));
}
