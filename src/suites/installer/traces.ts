// The contracts on what an installer leaves behind.
import { resolvePlace } from '../../install/client-schema.ts';
import { groupBy, unique } from '../../util/lists.ts';
import { configAt, copiesIn } from './contents.ts';
import { gained, lost, notTheAgents, type TreePair } from './differences.ts';
import { type Contract, type InstallerFinding, named } from './finding.ts';
import { shown, tidied } from './homes.ts';
import type { InstallerStep, InstallerTrial } from './trial.ts';
import { COMMENTS } from './users-config.ts';

/** Whether a path is in the installer's own records. With `strictly`, a copy of the package kept there is not. */
function isState(path: string, { setting, state }: InstallerTrial, strictly = false): boolean {
  const { name, members } = setting.package;
  if (strictly && [name, ...members.map((it) => it.name)].some((it) => path.includes(it))) return false;
  return state.some((user) => `${path}/`.startsWith(`${resolvePlace({ user }, 'user', setting)?.replace(/\/$/, '')}/`));
}

const isAgents = (path: string, { agentSteps }: InstallerTrial) => agentSteps.some(({ paths }) => paths.has(path));

/** Whether a path is in the installer's own records, or was written by the agent's own program. */
export function isExcused(path: string, trial: InstallerTrial, strictly = false): boolean {
  return isState(path, trial, strictly) || isAgents(path, trial);
}

export function newFiles({ before, after }: TreePair, trial: InstallerTrial): string[] {
  return before
    .changes(after)
    .filter((path) => !before.entries.has(path) && after.entries.get(path)?.type !== 'dir')
    .filter((path) => !isExcused(path, trial, true));
}

export const keepsFormatting: Contract = {
  id: 'keeps-formatting',
  promise: 'Comments and layout survive, and after remove the config is byte for byte what it was',
  hint: 'Edit the text in place instead of writing the parsed data back.',
  judge(trial) {
    const { setting, seeded, install, remove } = trial;
    const configs = unique(setting.targets.map(({ path }) => path)).filter(
      (path) => configAt(seeded, path, setting) && !isAgents(seeded.real(path), trial),
    );
    if (configs.length === 0 || !remove) return null;
    const edited = configs.filter((path) => install.after.text(path) !== seeded.text(path));
    if (edited.length === 0) return copiesIn(install.after, trial).length > 0 ? null : 'not-reached';

    const warn = (step: InstallerStep, what: string) => [{ step, warning: true, message: `${step.title} ${what}.` }];
    const isDropped = (path: string) =>
      COMMENTS.some((it) => seeded.text(path)?.includes(it) && !install.after.text(path)?.includes(it));
    if (edited.some(isDropped)) return warn(install, 'dropped comments');
    const whole = { ...remove, before: seeded };
    const differing = edited
      .filter((path) => remove.after.text(path) !== seeded.text(path))
      .map((it) => seeded.real(it));
    if (differing.length === 0) return [];
    // Where the data differs, another contract says so.
    if ([...lost(whole, setting), ...gained(whole, setting)].some(({ path }) => differing.includes(path)))
      return 'not-reached';
    return warn(whole, 'left the config laid out differently from how the user had it');
  },
};

export const noResidue: Contract = {
  id: 'no-residue',
  promise: 'Nothing of it is left after remove',
  hint: "Delete what install made. List the installer's own records under `state` in its file.",
  judge(trial) {
    const { setting, seeded, remove } = trial;
    if (!remove) return null;
    const step = { ...remove, before: seeded };
    const { after } = step;
    const left = (what: string, warning = false): InstallerFinding => ({
      step,
      warning,
      message: `Remove left ${what}.`,
    });
    const show = (paths: string[]) =>
      named(
        paths.map((path) => shown(setting, path)),
        '',
      );

    // What `removes` reports is not told twice.
    const copies = copiesIn(after, trial);
    const isInCopy = (path: string) =>
      copies.some(({ place, name, path: own }) => own && `${path}/`.startsWith(`${after.real(place)}/${name}/`));
    const harmless = ['$schema', ...Object.keys(setting.framework.hooks?.beside ?? {})];
    const told = [...harmless, ...copies.map(({ name }) => tidied(name, setting))];
    const extras = notTheAgents(gained, step, trial).filter(
      ({ path, name }) => !told.includes(name) && !isState(path, trial) && !isInCopy(path),
    );
    const isConfig = (path: string) => configAt(after, path, setting) !== undefined;
    const isBlank = (path: string) => after.text(path)?.trim() === '';
    const files = newFiles(step, trial).filter((path) => !isConfig(path) && !isInCopy(path) && !isBlank(path));
    const faults = [
      ...(files.length > 0 ? [left(show(files))] : []),
      ...groupBy(extras, ({ path }) => path).map((group) => {
        const [{ noun, path }] = group;
        return left(`${noun ? named(group.map(({ name }) => name)) : 'lines'} in ${shown(setting, path)}`);
      }),
    ];
    if (faults.length > 0 || copies.length > 0) return faults;

    const empties = seeded
      .changes(after)
      .filter((path) => !seeded.entries.has(path) && !isExcused(path, trial))
      .filter(
        (path) =>
          isConfig(path) || isBlank(path) || (after.entries.get(path)?.type === 'dir' && after.list(path).length === 0),
      );
    return empties.length > 0 ? [left(`empty: ${show(empties)}`, true)] : [];
  },
};
