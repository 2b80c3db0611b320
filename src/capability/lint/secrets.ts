import { bytesOf } from '../../util/content.ts';
import { masked } from '../../util/redact.ts';
import { findTokens, isStandIn } from '../../util/secrets.ts';
import { lineAt } from '../document.ts';
import { partsOf } from '../subject.ts';
import { flagger, type LintFindings, type LintScope } from './finding.ts';

const MAX_SCANNED_BYTES = 2 * 2 ** 20;
const MAX_PER_FILE = 10;
const SECRET_NAME = /(token|secret|password|api[-_]?key|authorization)$/i;

export function* lintSecrets({ subject }: LintScope): LintFindings {
  const fix = 'Revoke it, remove it from the history, and read it from an environment variable.';
  const skills = partsOf(subject.parts, 'skill');
  for (const entry of subject.files) {
    if (entry.type !== 'file' || entry.data.length > MAX_SCANNED_BYTES) continue;
    const { path: file, data } = entry;
    if (/(^|\/)node_modules\//.test(file) || bytesOf(data, 0, 8000).includes(0)) continue;
    const text = bytesOf(data).toString('latin1');
    // Manuals are full of web tokens that open nothing.
    const found = findTokens(text).filter(({ kind, token }) => kind !== 'jwt' && !isStandIn(token));
    for (const { what, token, index } of found.slice(0, MAX_PER_FILE)) {
      const owner = skills.find(({ dir }) => !dir || file.startsWith(`${dir}/`));
      const flag = flagger({ file, lineOf: () => lineAt(text, index) }, owner?.id);
      yield flag('secret', [], `${file} holds what looks like ${what} (${masked(token)}).`, fix);
    }
  }
  for (const { id, file, line = 1, env, headers } of partsOf(subject.parts, 'server')) {
    for (const [name, written] of Object.entries({ ...env, ...headers })) {
      const value = written.replace(/^(Bearer|Basic) /i, '');
      const literal = /^(?=.*\d)(?=.*[a-z])\w[\w+/=.-]{15,}$/i.test(value) && !isStandIn(value);
      if (!SECRET_NAME.test(name) || !literal || findTokens(value).some(({ kind }) => kind !== 'jwt')) continue;
      yield flagger({ file, lineOf: () => line }, id)(
        'secret',
        [],
        `Its ${name} is written out (${masked(value)}).`,
        fix,
      );
    }
  }
}
