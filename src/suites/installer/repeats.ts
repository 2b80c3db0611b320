// The contracts on whether an installer knows its own work when it meets it again.
import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '../../util/lists.ts';
import { configAt, contentsOf, copiesIn, type Found, missingFrom } from './contents.ts';
import { gained, notTheAgents } from './differences.ts';
import { type Contract, failedExit, named } from './finding.ts';
import { shown, tidied } from './homes.ts';
import { nounOf } from './packages.ts';
import { hasWorked, installFindings } from './presence.ts';
import { isExcused } from './traces.ts';
import type { HomeTree } from './tree.ts';
import type { InstallerTrial } from './trial.ts';

/** What the client makes of a home, in no order. An agent notes the time in its configs, also in a plugin's entry. */
function seenBy(tree: HomeTree, { setting, agentSteps }: InstallerTrial) {
  const items = contentsOf(tree, setting).items.map(({ kind, place, id, value, path }) => ({
    key: `${kind} ${place} ${id}`,
    value: kind === 'plugin' ? undefined : value,
    inside: path && tree.list(path),
  }));
  const configs = agentSteps.length > 0 ? [] : setting.targets;
  return [
    items.sort((a, b) => a.key.localeCompare(b.key)),
    configs.map(({ path }) => configAt(tree, path, setting)?.settings),
  ];
}

export const idempotent: Contract = {
  id: 'idempotent',
  promise: 'A second install succeeds and changes nothing for the client',
  hint: 'Know your entry by its name, however it is spelt. Replace it, and exit with 0.',
  judge(trial) {
    const { again: step, setting } = trial;
    if (!step) return null;
    const [before, after] = [copiesIn(step.before, trial), copiesIn(step.after, trial)];
    if (missingFrom(before, setting).length > 0) return 'not-reached';
    const count = (copies: Found[], kind: string) => copies.filter((it) => it.kind === kind).length;
    const doubled = after.find(({ kind }) => count(after, kind) > count(before, kind));
    if (doubled) return [{ step, message: `${step.title} added the ${nounOf(doubled.kind)} again.` }];
    // Either spelling may stay, as long as the client takes it.
    if (setting.name === 'rewritten') return hasWorked(trial) ? installFindings(trial, step) : 'not-reached';
    const [grown] = notTheAgents(gained, step, trial).filter(({ path }) => !isExcused(path, trial));
    if (grown) {
      const what = grown.noun
        ? `to the ${grown.noun} "${grown.name}" in ${shown(setting, grown.path)}`
        : `to ${grown.name}`;
      return [{ step, message: `${step.title} added once more ${what}.` }];
    }
    if (isDeepStrictEqual(seenBy(step.before, trial), seenBy(step.after, trial))) return failedExit(step);
    return [{ step, message: `${step.title} changed what the first one wrote.` }];
  },
};

export const removes: Contract = {
  id: 'removes',
  promise: 'After remove the client no longer finds it',
  hint: 'Remove by the very name and from the very places that install used.',
  judge(trial) {
    const { remove: step, setting } = trial;
    if (!step || setting.name === 'invalid') return null;
    if (copiesIn(trial.install.after, trial).length === 0) return 'not-reached';
    const findings = groupBy(copiesIn(step.after, trial), ({ place }) => place).map((left) => ({
      step,
      message: `Remove left ${named(left.map(({ name }) => tidied(name, setting)))} in ${shown(setting, left[0].place)}.`,
    }));
    return [...failedExit(step), ...findings];
  },
};
