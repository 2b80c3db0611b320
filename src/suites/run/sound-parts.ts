/**
 * An agent that has changed how it lists tools, or where it reads hooks, would seem to lose every part of that kind.
 * So before all of a kind are called lost, a sound one of the lab's own is tried.
 */

import type { Part } from '../../capability/subject.ts';
import type { Check } from '../../contract/report.ts';
import type { AgentLab } from '../../lab/agent-lab.ts';
import { Installation } from '../../lab/install/installation.ts';
import { Judge } from './checks/judge.ts';
import { type CellEvidence, judgeParts } from './checks/parts.ts';
import { exercise } from './exercise.ts';
import { surveyServers } from './servers.ts';
import { soundSubject } from './sound-subject.ts';

/** By kind, the check that shows whether the agent took a part at all. A sound skill is in every control already. */
const FIRST_SIGN: Record<string, string> = {
  server: 'advertised',
  subagent: 'advertised',
  instructions: 'advertised',
  hook: 'used',
  command: 'used',
};

/** Another release than the pinned one may also want these called in another way. */
const CALLED: Record<string, string> = { tool: 'used', subagent: 'used' };

const kindOf = ({ part }: Check) => part.split(':', 1)[0] ?? '';

/** The checks, with an error in place of each loss that the lab's own part suffers too. */
export async function checkedAgainstSoundParts(
  checks: Check[],
  lab: AgentLab,
  control: CellEvidence['control'],
): Promise<Check[]> {
  const checked = await checkedBy(FIRST_SIGN, checks, lab, control);
  return lab.target.agent?.pin.isOther ? checkedBy(CALLED, checked, lab, control) : checked;
}

async function checkedBy(
  signs: Record<string, string>,
  checks: Check[],
  lab: AgentLab,
  control: CellEvidence['control'],
): Promise<Check[]> {
  const isSign = (check: Check) => signs[kindOf(check)] === check.id;
  // A hook that fired and failed, or a file that was sent garbled, was found by the agent.
  const isLost = (check: Check) =>
    isSign(check) &&
    check.status === 'fail' &&
    (kindOf(check) === 'hook' ? check.cause === 'not-fired' : check.cause !== 'encoding');
  const taken = new Set(checks.filter((it) => isSign(it) && !isLost(it) && it.status !== 'skip').map(kindOf));
  const doubted = new Set(
    checks
      .filter(isLost)
      .map(kindOf)
      .filter((kind) => !taken.has(kind)),
  );
  if (doubted.size === 0) return checks;

  const unreadable = new Set((await trySoundParts(doubted, lab, control)).filter(isLost).map(kindOf));
  return checks.map((check) => {
    if (!isLost(check) || !unreadable.has(kindOf(check))) return check;
    const { cause: _, ...rest } = check;
    return {
      ...rest,
      status: 'error',
      message: `${check.message} But a sound ${kindOf(check)} part of the lab's own fares no better, so that is no verdict.`,
      hint: 'This version may read, list or call these in a way that its driver does not know. Try the pinned version.',
    };
  });
}

async function trySoundParts(kinds: Set<string>, lab: AgentLab, control: CellEvidence['control']): Promise<Check[]> {
  const prepared = soundSubject(kinds);
  const judge = new Judge(lab.target.framework.name, prepared.subject);
  const installation = await Installation.stage(lab, prepared);
  const servers = await surveyServers(installation, prepared);
  await installation.install();
  const placed = new Map<Part, string>();
  for (const [part, placement] of installation.placements) if ('path' in placement) placed.set(part, placement.path);
  const unrecorded = { facts: { evidence: [] }, check() {} };
  const seen = await exercise(lab, installation, placed, servers, unrecorded, judge);
  const judged =
    seen && judgeParts({ ...seen, control, parts: [...placed.keys()] }, lab.driver, prepared.subject, judge);
  return [...(judged?.values() ?? [])].flatMap(({ checks }) => checks);
}
