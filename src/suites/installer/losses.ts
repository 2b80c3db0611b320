// The contracts on what the user must not lose.
import { groupBy, unique } from '../../util/lists.ts';
import { lost, notTheAgents } from './differences.ts';
import { type Contract, failedExit, type InstallerFinding, named } from './finding.ts';
import { shown } from './homes.ts';
import { newFiles } from './traces.ts';
import type { InstallerStep, InstallerTrial } from './trial.ts';

/** What the user had and no longer has after a step, each as the rest of a sentence. */
function losses(trial: InstallerTrial, { after }: InstallerStep): string[] {
  const all = notTheAgents(lost, { before: trial.seeded, after }, trial);
  const groups = groupBy(all, ({ verb, noun, path }) => (noun ? `${verb} ${noun} ${path}` : verb));
  return groups.map((group) => {
    const [{ verb, noun, path }] = group;
    const names = unique(group.map(({ name }) => name));
    if (!noun) return `${verb} ${named(names, '')}`;
    return `${verb} the user's ${noun}${names.length > 1 ? 's' : ''} ${named(names)} in ${shown(trial.setting, path)}`;
  });
}

export const keepsUserData: Contract = {
  id: 'keeps-user-data',
  promise: "The user's own entries, settings and files are intact after every step",
  hint: 'Touch only your own entry, by its exact name, and delete a file only if nothing else is in it. If the config does not parse, stop and say so.',
  judge(trial) {
    const { install, again, remove, reinstall } = trial;
    const findings = new Map<string, InstallerFinding>();
    for (const step of [install, again, remove].flatMap((it) => it ?? [])) {
      for (const loss of losses(trial, step)) {
        if (!findings.has(loss)) findings.set(loss, { step, message: `${step.title} ${loss}.` });
      }
    }
    // What was lost before shows again here, in other words.
    if (findings.size > 0 || !reinstall) return [...findings.values()];
    return losses(trial, reinstall).map((loss) => ({ step: reinstall, message: `${reinstall.title} ${loss}.` }));
  },
};

export const removeAbsent: Contract = {
  id: 'remove-absent',
  promise: 'Removing what is not installed succeeds and harms nothing',
  hint: 'When there is nothing of that exact name, change nothing and exit with 0.',
  judge(trial) {
    const { absent: step, setting } = trial;
    if (!step) return null;
    const made = newFiles(step, trial).map((path) => shown(setting, path));
    const refused = trial.install.code !== 0 && ['bom', 'comments'].includes(setting.name);
    return [
      ...losses(trial, step).map((loss) => ({ step, message: `${step.title} ${loss}.` })),
      ...(refused ? [] : failedExit(step)),
      ...(made.length > 0 ? [{ step, warning: true, message: `${step.title} made ${named(made, '')}.` }] : []),
    ];
  },
};
