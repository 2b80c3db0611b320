import type { Check } from '../contract/report.ts';
import { verdicts } from '../util/checks.ts';

/** Judges the checks of one test that ran without its subject. Only a real failure is proof: an error is none. */
export function redProof(checks: Check[], part: string, location?: Check['location']): Check[] {
  const verdict = verdicts('red-proof', part, location);
  const errors = checks.filter(({ status }) => status === 'error');
  if (errors.length > 0) return errors;
  if (checks.length > 0 && checks.every(({ status }) => status === 'skip')) return checks;
  const failure = checks.find(({ status }) => status === 'fail');
  if (failure) return [verdict.pass(`Fails without the subject: ${failure.message}`)];
  return [
    verdict.fail('It passes without the subject, so it proves nothing about it.', {
      hint: 'Assert something that only the subject can cause. An agent may refuse a command by its own rules.',
    }),
  ];
}
