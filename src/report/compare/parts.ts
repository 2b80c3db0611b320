/** What became of one part between two cells. The first rule that applies decides, and the worst comes first. */
import type { Change } from '../../contract/comparison.ts';
import type { Check } from '../../contract/report.ts';
import { lostEffects } from '../../util/checks.ts';
import { groupBy, unique } from '../../util/lists.ts';
import { isNotReached } from '../outcome.ts';
import { type ComparedCell, type ComparedRow, holds } from './rows.ts';

export type PartChange = Omit<Change, 'cell' | 'subject' | 'framework'>;
type Verdict = Omit<PartChange, 'part' | 'before' | 'after'>;

interface Sides {
  was: ComparedRow | undefined;
  is: ComparedRow | undefined;
  /** Whether an error, or a cell that never ended, leaves that side's result open. */
  wasOpen: boolean;
  isOpen: boolean;
  /** Whether the new side's error is one that nobody expects. */
  isIncomplete: boolean;
  /** The author's reason for a failure that explains a loss. One that was there before explains none. */
  excuse: string | undefined;
  byChecks: boolean;
}

/** Lint has one id for all its rules. Elsewhere a cause only explains a failure, and older reports lack most. */
const keyOf = ({ id, cause }: Check) => (id === 'lint' ? `lint ${cause}` : id);
const idsOf = (checks: Check[]) => unique(checks.map(({ id }) => id));
const named = (checks: Check[]) =>
  idsOf(checks)
    .map((id) => `\`${id}\``)
    .join(', ');
const isFault = ({ status, expected }: Check) => status === 'error' && !expected;

/** `old` and `now` are empty for a cell that one side lacks. */
export function changeOfPart(part: string, old: ComparedCell, now: ComparedCell): PartChange[] {
  const [was, is] = [old.rows.get(part), now.rows.get(part)];
  const [wasOpen, isOpen, reason] = [old.isDoubtful(part), now.isDoubtful(part), now.excuseFor(part)];
  const excuse = reason === old.excuseFor(part) ? undefined : reason;
  const sides = { was, is, wasOpen, isOpen, isIncomplete: isOpen && !reason, excuse, byChecks: now.byChecks };
  const faults = is?.checks.filter(isFault) ?? [];
  const untested = faults.length > 0 ? told('not-tested', 'unknown', faults) : undefined;
  const first = newFailure(sides) ?? untested ?? loss(sides) ?? lossOfEffect(sides) ?? gain(sides) ?? detail(sides);
  // These decide no exit code here, and must not go unseen: without a baseline they fail the run.
  const unmet = beyond(is?.unmet ?? [], was?.unmet).filter(({ id }) => !first?.checks.includes(id));
  const settings = unmet.length > 0 ? told('changed', 'neutral', unmet) : undefined;
  // The cell as a whole has a row only when something is wrong with it.
  const words = part !== 'cell' && {
    before: was?.word ?? (wasOpen ? 'not tested' : 'absent'),
    after: is?.word ?? (isOpen ? 'not tested' : 'absent'),
  };
  return unique([first, untested, settings]).flatMap((verdict) => (verdict ? { ...verdict, part, ...words } : []));
}

function told(kind: Verdict['kind'], direction: Verdict['direction'], checks: Check[], text?: string): Verdict {
  return { kind, direction, checks: idsOf(checks), message: text ?? checks[0]?.message ?? '' };
}

/** Those of `checks` whose kind is more frequent there than in `others`. */
function beyond(checks: Check[], others: Check[] = []): Check[] {
  const known = new Map(groupBy(others, keyOf).map((group) => [keyOf(group[0]), group]));
  return groupBy(checks, keyOf).flatMap((group) => {
    const earlier: Check[] = known.get(keyOf(group[0])) ?? [];
    if (group.length <= earlier.length) return [];
    const messages = new Set(earlier.map(({ message }) => message));
    const unheard = group.filter(({ message }) => !messages.has(message));
    return unheard.length > 0 ? unheard : group;
  });
}

/** A failure passes only if the old side shows that same failure. */
function newFailure({ was, is, wasOpen }: Sides): Verdict | undefined {
  if (!is) return undefined;
  // Where the old side tells how much proof there was, `loss` judges what --require finds.
  const isUnmeasured = !was?.isPart || wasOpen;
  const required = isUnmeasured ? is.unmet.filter(({ id }) => id === 'required') : [];
  const fresh = [...beyond(is.failures, was?.failures), ...beyond(required, was?.unmet)];
  const unexpected = fresh.filter(({ expected }) => !expected);
  const [first] = unexpected.length > 0 ? unexpected : fresh;
  if (!first) return undefined;
  const earlier = was?.checks.find(({ id }) => id === first.id);
  const isUnreached = earlier ? isNotReached(earlier) || earlier.status === 'error' : wasOpen;
  const text = `${first.message}${isUnreached ? ' The baseline did not get as far as this check.' : ''}`;
  return { ...told('broken', 'worse', fresh, text), ...(first.expected && { expected: first.expected }) };
}

function loss({ was, is, isIncomplete, excuse, byChecks }: Sides): Verdict | undefined {
  if (!was?.isPart) return undefined;
  const isGone = !is?.checks.length;
  // A broken part that was taken out is no loss.
  if (isGone && (was.level === 0 || was.failures.length > 0)) return undefined;
  const skipped = byChecks ? newlySkipped(was, is) : [];
  if (!isGone && (is?.level ?? 0) >= was.level && skipped.length === 0) return undefined;
  // Outside `run`, a pass that became a warning has still held.
  if (byChecks && skipped.length === 0 && is?.checks.some(holds)) return undefined;
  if (isIncomplete) return told('not-tested', 'unknown', [], 'An error kept it from being tested as far as before.');
  const why = skipped[0]?.message ?? is?.reason ?? 'Less of it was seen to work.';
  const verdict = isGone
    ? told('gone', 'worse', [], 'The new report does not have it.')
    : told('less-proof', 'worse', [...skipped, ...(is?.unmet ?? [])], why);
  return excuse ? { ...verdict, expected: excuse } : verdict;
}

function lossOfEffect({ was, is, isIncomplete, excuse }: Sides): Verdict | undefined {
  const lost = lostEffects(was?.checks ?? [], is?.checks ?? []).map((effect) => `\`${effect}\``);
  if (lost.length === 0 || isIncomplete) return undefined;
  const verdict = told('less-proof', 'worse', [], `It fires, but no longer has the effect ${lost.join(' or ')}.`);
  return excuse ? { ...verdict, expected: excuse } : verdict;
}

function newlySkipped(was: ComparedRow, is: ComparedRow | undefined): Check[] {
  const passed = new Set(was.checks.flatMap(({ id, status }) => (status === 'pass' ? id : [])));
  const skips = (row?: ComparedRow) => row?.checks.filter(({ id, status }) => status === 'skip' && passed.has(id));
  return beyond(skips(is) ?? [], skips(was));
}

function gain({ was, is, wasOpen, isOpen, byChecks }: Sides): Verdict | undefined {
  if (!is?.checks.length || isOpen) return undefined;
  if (wasOpen) {
    const isNews = is.isPart && is.word !== was?.word;
    return isNews ? told('now-tested', 'neutral', [], 'The baseline could not test it.') : undefined;
  }
  if (!was?.checks.length) return undefined;
  const [present, held] = [is.checks, is.checks.filter(holds)].map((checks) => new Set(checks.map(keyOf)));
  // Some checks are made only when they fail. Their absence counts where the part was seen to work.
  const isProven = is.works || (byChecks && is.level > 0);
  const ended = beyond(was.failures, is.failures);
  const mended = ended.filter((check) => (present?.has(keyOf(check)) ? held?.has(keyOf(check)) : isProven));
  if (mended.length > 0) {
    const isWhole = is.failures.length === 0 && mended.length === ended.length;
    return told(isWhole ? 'fixed' : 'partly-fixed', 'better', mended, `${named(mended)} no longer fails.`);
  }
  const isSound = was.failures.length === 0 && is.failures.length === 0;
  return isSound && is.level > was.level && !byChecks ? told('more-proof', 'better', [], '') : undefined;
}

/** What is neither worse nor better. */
function detail({ was, is, wasOpen, isIncomplete }: Sides): Verdict | undefined {
  if (isIncomplete) return undefined;
  const changed = (checks: Check[], text?: string) => told('changed', 'neutral', checks, text);
  if (!was?.checks.length) return is?.isPart && !wasOpen ? told('added', 'neutral', [], is.reason ?? '') : undefined;
  if (!is?.checks.length) {
    const isWorthTelling = was.isPart || was.failures.length > 0;
    return isWorthTelling ? told('gone', 'neutral', [], 'The new report does not have it.') : undefined;
  }
  const unseen = beyond(was.failures, is.failures);
  if (unseen.length > 0) return changed(unseen, `${named(unseen)} failed before, and was not shown to hold now.`);
  const causes = new Set(was.failures.map(({ cause }) => cause));
  const other = causes.has(undefined) ? [] : is.failures.filter(({ cause }) => cause && !causes.has(cause));
  if (other[0]) return changed(other, `It fails for another reason: ${other[0].message}`);
  const warnings = ({ checks }: ComparedRow) => checks.filter(({ status }) => status === 'warn');
  const [fresh, past] = [beyond(warnings(is), warnings(was)), beyond(warnings(was), warnings(is))];
  if (fresh[0]) return changed(fresh, `A new warning: ${fresh[0].message}`);
  const skipped = newlySkipped(was, is);
  if (skipped[0]) return changed(skipped, `${named(skipped)} is now skipped: ${skipped[0].message}`);
  if (past.length > 0) return changed(past, `${named(past)} no longer warns.`);
  return was.word === is.word ? undefined : changed([], is.reason ?? '');
}
