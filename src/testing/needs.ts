import type { Target } from '../agents/target.ts';
import type { Manifest, Subject } from '../capability/subject.ts';
import { LabError } from '../contract/errors.ts';
import { didYouMean } from '../util/spelling.ts';

export const NEEDS = [
  'skills',
  'servers',
  'hooks',
  'commands',
  'subagents',
  'instructions',
  'conversation',
  'approvals',
  'elicitation',
] as const;
export type Need = (typeof NEEDS)[number];

/** What a subject holds, on which some answers depend. */
export type Contents = Pick<Subject, 'manifests' | 'parts'>;

/** Why the framework cannot do this, or undefined if it can. */
export function lackOf({ agent, framework }: Target, need: Need, subjects: Contents[] = []): string | undefined {
  if (!NEEDS.includes(need)) {
    throw new LabError(`Nothing is called "${need}".`, `${didYouMean(need, NEEDS)}There are: ${NEEDS.join(', ')}.`);
  }
  if (!agent) return `${framework.name} is config-only: no agent runs.`;
  if (need === 'skills' || need === 'servers' || need === 'instructions') return undefined;
  if (need === 'elicitation')
    return 'elicits' in agent.driver.conversation
      ? undefined
      : `In ${framework.name}, a server's question does not reach the lab.`;
  const feature = agent.driver[need];
  // An agent that reads no hooks file still has hooks for a subject that brings it a plugin as a script.
  const isScript = ({ format, file = '' }: Manifest) =>
    /\.[cm]?[jt]s$/.test(file) && agent.driver.plugins?.formats.includes(format);
  if (need === 'hooks' && subjects.some(({ manifests }) => manifests.some(isScript))) return undefined;
  const omits = 'omits' in feature ? feature.omits : undefined;
  if (subjects.some(({ parts }) => parts.some(({ kind }) => omits?.kinds.includes(kind)))) return omits?.reason;
  return 'lacks' in feature ? feature.lacks : undefined;
}
