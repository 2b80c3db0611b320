/** Whether a variation made a failure go, and whether it made anything worse. */
import type { Check } from '../../../contract/report.ts';
import { lostEffects } from '../../../util/checks.ts';

const isBad = ({ status }: Check) => status === 'fail' || status === 'error';
const held = ({ status }: Check) => status === 'pass' || status === 'warn';

/** The same check must have been made, and have held. A part that is gone, or is no longer tried, is not healed. */
export function healedCheck(failure: Check, checks: Check[]): Check | undefined {
  const own = checks.filter(({ part }) => part === failure.part);
  if (own.some(({ id, status }) => id === failure.id && (status === 'fail' || status === 'error'))) return undefined;
  // That check is made only where it fails.
  const id = failure.id === 'spaces' ? 'used' : failure.id;
  return own.find((check) => check.id === id && held(check) && check.cause !== 'unproven');
}

/** The checks that are worse than before. One that held, and is no longer made, is given as it was. */
export function worseChecks(before: Check[], after: Check[]): Check[] {
  const key = ({ part, id }: Check) => `${part} ${id}`;
  const broken = new Set(before.filter(isBad).map(({ part }) => part));
  const was = new Map(before.map((check) => [key(check), check]));
  const holding = new Set(after.filter(held).map(key));
  const proven = new Set(after.filter((check) => held(check) && check.cause !== 'unproven').map(key));
  const isWorse = (check: Check) => {
    const old = was.get(key(check));
    if (old && lostEffects([old], [check]).length > 0) return true;
    if (!isBad(check)) return check.status === 'warn' && old?.status === 'pass';
    // A broken part that gets further may fail at a check which it never reached.
    return old && held(old) ? true : !broken.has(check.part) && old?.cause !== 'not-reached';
  };
  const worse = after.filter(isWorse);
  const isLost = (check: Check) =>
    ['installed', 'advertised', 'used'].includes(check.id) &&
    held(check) &&
    !(check.cause === 'unproven' ? holding : proven).has(key(check));
  return [...worse, ...before.filter((check) => isLost(check) && !worse.some((it) => key(it) === key(check)))];
}
