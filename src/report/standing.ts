/** What a place in a grid, a cell or an agent stands at, in words that need no manual. Every format takes them from here. */
import type { Check, Proof } from '../contract/report.ts';
import { ABOUT_SETTINGS } from '../runner/proof.ts';
import { isNotReached, type Mark, outcomeOf, worst } from './outcome.ts';

interface Wording {
  mark: Mark;
  word: string;
  /** The answer to "May I say that it works in this agent?". */
  claim: string;
  meaning: string;
}

const wording = (mark: Mark, word: string, claim: string, meaning: string): Wording => ({ mark, word, claim, meaning });

/** In the order of a legend. */
export const STANDINGS = {
  works: wording('pass', 'works', 'Yes', 'A real agent used it, and all that it asked for happened.'),
  passed: wording(
    'pass',
    'passed',
    'Only as far as it was checked',
    'Its checks held. They show nothing beyond what they say.',
  ),
  partly: wording(
    'partly',
    'partly proven',
    'Only of some parts',
    'Some parts work. The rest are unproven or unsupported.',
  ),
  loads: wording(
    'loads',
    'only loads',
    'Not yet',
    'A real agent took it, but nothing in this run made the agent use it.',
  ),
  'files-only': wording('files-only', 'files only', 'Not yet', 'No agent ran. Only its files were checked.'),
  untested: wording('untested', 'untested', 'Not yet', 'crosslab could not or did not try it.'),
  unfinished: wording('untested', 'unfinished', 'Not yet', 'Some of its checks never ran.'),
  error: wording('error', 'could not test', 'Not yet', 'Something stopped the test, so it may or may not work.'),
  skipped: wording('skip', 'skipped', 'Not yet', 'Its checks were left out.'),
  none: wording('none', 'no check', 'Not yet', 'This agent was not given it, or nothing was checked.'),
  unsupported: wording(
    'unsupported',
    'unsupported',
    'No',
    'This agent does not take it, or its build lacks it. Its users do not get it.',
  ),
  broken: wording('fail', 'broken', 'No', 'It was tried, and something went wrong.'),
  failed: wording('fail', 'failed', 'No', 'A check failed.'),
  unmet: wording(
    'fail',
    'not as required',
    'Not yet',
    'It has less proof than --require asks for, or an entry under expectedFailures no longer holds.',
  ),
  expected: wording(
    'expected',
    'known failure',
    'No',
    'It went wrong as crosslab.yaml expects, which does not fail the run.',
  ),
  warned: wording(
    'warn',
    'warning',
    'Read it first',
    'Something was cut, altered or doubtful. It changes no sign beside it, and does not fail the run.',
  ),
  checked: wording(
    'checked',
    'checked',
    'Does not apply',
    'Not a part, but something that one needs, such as a runtime.',
  ),
} satisfies Record<string, Wording>;

export type Standing = keyof typeof STANDINGS;

/** Any of these in one place is the standing of the whole, the first before the later. */
const DECIDING: Standing[] = ['broken', 'failed', 'error', 'unmet', 'unfinished', 'expected'];
/** The standing of a whole in which nothing works and nothing went wrong. */
const WEAKEST_FIRST: Standing[] = ['files-only', 'untested', 'loads', 'unsupported', 'skipped'];

/** For the checks of one row in `run`, without lint findings. `proof` is absent where the row is no part. */
export function standingInRun(checks: Check[], proof: Proof | undefined): Standing {
  const failures = checks.filter((check) => outcomeOf(check) === 'fail');
  if (failures.some(({ id }) => !ABOUT_SETTINGS.includes(id))) return 'broken';
  const outcome = worst(checks);
  if (outcome === 'error') return 'error';
  if (outcome === 'fail') return 'unmet';
  if (proof && proof !== 'works' && proof !== 'broken') return proof;
  if (proof === 'broken' || checks.some((check) => outcomeOf(check) === 'expected')) return 'expected';
  if (proof) return proof;
  return outcome === 'warn' ? 'warned' : outcome === 'pass' ? 'checked' : 'skipped';
}

/** For the checks of one row in a suite that proves no parts. */
export function standingOfChecks(checks: Check[]): Standing {
  const outcome = worst(checks);
  if (outcome === 'pass' && checks.some(isNotReached)) return 'unfinished';
  if (outcome === 'warn' && checks.some((check) => outcomeOf(check) === 'expected')) return 'expected';
  return (
    { error: 'error', fail: 'failed', warn: 'warned', expected: 'expected', pass: 'passed', skip: 'skipped' } as const
  )[outcome];
}

/** The standing of a whole. It works only if everything in it does. */
export function combined(standings: Standing[]): Standing {
  const present = new Set(standings);
  const deciding = DECIDING.find((standing) => present.has(standing));
  if (deciding) return deciding;
  if (present.has('works') || present.has('partly'))
    return present.size === 1 && present.has('works') ? 'works' : 'partly';
  if (present.has('passed')) return 'passed';
  return WEAKEST_FIRST.find((standing) => present.has(standing)) ?? 'untested';
}

/** Each once, in the order of a legend. */
export function explained(standings: Standing[]): Standing[] {
  return (Object.keys(STANDINGS) as Standing[]).filter((standing) => standings.includes(standing));
}
