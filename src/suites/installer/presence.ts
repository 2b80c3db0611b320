// The contracts on whether the package is where the client reads it.
import { evidence } from '../../util/checks.ts';
import { configAt, copiesIn, filesOf, missingFrom } from './contents.ts';
import { type Contract, failedExit, type InstallerFinding, named } from './finding.ts';
import { type HomeSetup, shown } from './homes.ts';
import { nounOf, type PackageMember, TOOL } from './packages.ts';
import { type Place, placesFor } from './places.ts';
import { shapeFault } from './shapes.ts';
import { isExcused } from './traces.ts';
import type { InstallerStep, InstallerTrial } from './trial.ts';

const REFUSAL = /unsupported|not supported|(does not|doesn't|cannot|can't) (support|install|take)|no .*support|skipp/i;

const showAll = (setting: HomeSetup, paths: string[]) =>
  named(
    paths.map((path) => shown(setting, path)),
    '',
  );
const showPlace = (setting: HomeSetup, { path, endings }: Place) =>
  shown(setting, endings ? `${path}/*${endings[0]}` : path);

/** Where a missing member went instead, as the rest of a sentence. */
function whereabouts(trial: InstallerTrial, { kind, name }: PackageMember, { before, after }: InstallerStep): string {
  const { setting } = trial;
  const places = placesFor(kind, setting.places, setting.package);
  const [usual] = places;
  const isAboutIt = (path: string) => {
    if (setting.package.isOwn || kind === 'plugin') return after.text(path) !== undefined;
    if (kind === 'skill') return path.endsWith(name);
    return usual?.endings ? path.includes(name) : !path.includes(name) && after.text(path)?.includes(name);
  };
  const isDeadLink = (path: string) => after.entries.get(path)?.type === 'link' && !after.entries.has(after.real(path));
  const link = before.changes(after).find(isDeadLink);
  if (link)
    return `made the link ${shown(setting, link)}, which leads to no file in the home, the project or the package`;
  const strays = before.changes(after).filter((path) => !isExcused(path, trial) && isAboutIt(path));
  const spoiled = places.find(({ format, path }) => format && strays.includes(after.real(path)));
  if (spoiled) {
    const why = configAt(after, spoiled.path, setting)
      ? `the ${nounOf(kind)} is not under "${spoiled.key?.join('.')}"`
      : 'it does not parse';
    return `wrote the right file, but ${why}`;
  }
  if (strays.length === 0) return `put the ${nounOf(kind)} nowhere`;
  const wanted = usual && kind !== 'plugin' ? `reads ${showPlace(setting, usual)}` : 'finds no part of it there';
  return `put the ${nounOf(kind)} in ${showAll(setting, strays)}, but the client ${wanted}`;
}

/** Why the client would not load the package after a step. */
export function installFindings(trial: InstallerTrial, step: InstallerStep): InstallerFinding[] {
  if (step.code !== 0) return failedExit(step);
  const copies = copiesIn(step.after, trial);
  const faults = [
    ...missingFrom(copies, trial.setting).map((member) => ({ what: whereabouts(trial, member, step) })),
    ...copies.flatMap((copy) => shapeFault(copy, step.after, trial.setting) ?? []),
  ];
  return faults.map(({ what, ...rest }) => ({ ...rest, step, message: `${step.title} ${what}.` }));
}

/** Whether the first install held, so that a later one can be held to the same. */
export const hasWorked = (trial: InstallerTrial): boolean =>
  installFindings(trial, trial.install).every(({ warning }) => warning);

/** Whether every install succeeded, and put the package in no place that is on record. */
export const isNeverFound = (trials: InstallerTrial[]): boolean =>
  trials.every(
    (trial) =>
      trial.setting.name === 'invalid' ||
      (trial.install.code === 0 && copiesIn(trial.install.after, trial).length === 0),
  );

function startFindings({ started, install: step }: InstallerTrial): InstallerFinding[] {
  if (!started || (started.ok && started.tools.some(({ name }) => name === TOOL))) return [];
  const message = started.ok ? 'The entry starts some other server.' : `The entry does not start. ${started.problem}`;
  return [{ step, message, evidence: evidence('stderr', 'The server', started.stderr) }];
}

function judgeInstall(trial: InstallerTrial): InstallerFinding[] | null {
  const { install: step, setting } = trial;
  if (setting.members.length === 0) return null;
  if (setting.name === 'invalid') {
    // It may have no need of that config, as when a plugin is a folder.
    const isLeftAlone = setting.targets.every(({ path }) => step.after.text(path) === step.before.text(path));
    const isHonest = step.code !== 0 || (isLeftAlone && missingFrom(copiesIn(step.after, trial), setting).length === 0);
    return isHonest ? [] : [{ step, message: 'Install reported success on a config that does not parse.' }];
  }
  const untouched = () => step.before.changes(step.after).every((path) => isExcused(path, trial));
  if (step.code !== 0 && ['bom', 'comments'].includes(setting.name) && untouched()) {
    return [{ step, warning: true, message: 'Install refused the config, and left it alone.' }];
  }
  return [...installFindings(trial, step), ...startFindings(trial)];
}

export const createsConfig: Contract = {
  id: 'creates-config',
  promise: 'It makes the config or folder that was missing',
  hint: 'Make the file and its folders on the first install. docs/clients.md lists where each client looks.',
  judge(trial) {
    const { setting, install: step } = trial;
    if (setting.name !== 'empty' || setting.members.length === 0) return null;
    const isMade = (place: Place) =>
      place.format
        ? filesOf(place, step.after).some((path) => configAt(step.after, path, setting))
        : step.after.list(place.path).length > 0;
    return missingFrom(copiesIn(step.after, trial), setting).flatMap(({ kind }) => {
      const places = kind === 'plugin' ? setting.targets : placesFor(kind, setting.places, setting.package);
      if (places.some(isMade)) return [];
      const what = kind === 'plugin' ? 'config or folder of the client' : shown(setting, places[0]?.path ?? '');
      return { step, message: `Install made no usable ${what}.` };
    });
  },
};

export const installs: Contract = {
  id: 'installs',
  promise: 'It is where the client reads it, in the shape that the client takes',
  hint: 'docs/clients.md lists the file and key of each client. If the installer serves only some, name them with --framework.',
  judge: (trial) => (trial.setting.package.kind === 'bundle' ? null : judgeInstall(trial)),
};

export const bundleMembers: Contract = {
  id: 'bundle-members',
  promise: 'Every member is in the client that was asked for',
  hint: 'Hand the chosen client down to each member of a bundle.',
  judge: (trial) => (trial.setting.package.kind === 'bundle' ? judgeInstall(trial) : null),
};

export const reinstalls: Contract = {
  id: 'reinstalls',
  promise: 'It can be installed again after remove',
  hint: 'Remove must also clear whatever makes install think that its work is done.',
  judge(trial) {
    if (!trial.reinstall) return null;
    return hasWorked(trial) ? installFindings(trial, trial.reinstall).filter((it) => !it.warning) : 'not-reached';
  },
};

export const unsupportedKind: Contract = {
  id: 'unsupported-kind',
  promise: 'It says that the client cannot take this kind, and changes nothing',
  hint: 'Check what the client supports first; then print why not, and exit with an error.',
  judge(trial) {
    const { setting, install: step } = trial;
    if (setting.members.length > 0) return null;
    const changed = step.before
      .changes(step.after)
      .filter((path) => step.after.entries.get(path)?.type !== 'dir' && !isExcused(path, trial, true));
    const said = step.code === 0 ? REFUSAL.test(step.output) : step.output !== '';
    return [
      ...(said ? [] : [{ step, message: 'Install did not say that the client cannot take this kind.' }]),
      ...(changed.length > 0 ? [{ step, message: `Install changed ${showAll(setting, changed)}.` }] : []),
    ];
  },
};
