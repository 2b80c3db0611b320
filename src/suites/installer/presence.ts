// The contracts on whether the package is where the client reads it.
import { isDeepStrictEqual } from 'node:util';
import { evidence } from '../../util/checks.ts';
import { type Contract, failedExit, type InstallerFinding, named } from './finding.ts';
import { shown } from './homes.ts';
import { launchOf } from './launch.ts';
import { type PackageMember, SKILL_REFERENCE, TOOL } from './packages.ts';
import { copiesOf, readConfig } from './reading.ts';
import { isState } from './traces.ts';
import type { HomeTree } from './tree.ts';
import type { InstallerStep, InstallerTrial } from './trial.ts';

const REFUSAL = /unsupported|not supported|(does not|doesn't|cannot|can't) (support|install|take)|no .*support|skipp/i;

const copies = ({ seeded, setting }: InstallerTrial, member: PackageMember, tree: HomeTree) =>
  copiesOf(member, tree, seeded, setting);
const noun = ({ kind }: PackageMember) => (kind === 'mcp' ? 'server' : 'skill');
const isThere = (trial: InstallerTrial) =>
  trial.setting.members.some((it) => copies(trial, it, trial.install.after).length > 0);

/** Why the client would not load a member after a step, as the rest of a sentence. */
function fault(
  trial: InstallerTrial,
  member: PackageMember,
  { before, after }: InstallerStep,
  state: string[],
): string | undefined {
  const { setting } = trial;
  const { mcp } = setting.framework;
  const [copy] = copies(trial, member, after);
  if (copy && member.kind === 'mcp' && mcp) {
    const launch = launchOf(copy.name, copy.entry, mcp);
    return typeof launch === 'string' ? `wrote an entry that ${launch}` : undefined;
  }
  if (copy)
    return after.text(`${copy.place}/${copy.name}/${SKILL_REFERENCE}`) ? undefined : `left out ${SKILL_REFERENCE}`;

  const places = member.kind === 'mcp' ? setting.configs : setting.skillDirs;
  const strays = before
    .changes(after)
    .filter((path) => !isState(path, setting, state))
    .filter((path) =>
      member.kind === 'mcp'
        ? !path.includes(member.name) && after.text(path)?.includes(member.name)
        : path.endsWith(member.name),
    );
  const spoiled = member.kind === 'mcp' && strays.find((path) => places.some((it) => after.real(it) === path));
  if (spoiled) {
    const why = readConfig(after, spoiled, mcp)
      ? `the server is not under "${mcp?.key.join('.')}"`
      : 'it does not parse';
    return `wrote the right file, but ${why}`;
  }
  const where = named(
    strays.map((path) => shown(setting, path)),
    '',
  );
  if (!where) return `put the ${noun(member)} nowhere`;
  return `put the ${noun(member)} in ${where}, but the client reads ${shown(setting, places[0] ?? '')}`;
}

function installFindings(trial: InstallerTrial, step: InstallerStep, state: string[]): InstallerFinding[] {
  if (step.code !== 0) return failedExit(step);
  return trial.setting.members.flatMap((member) => {
    const why = fault(trial, member, step, state);
    return why ? [{ step, message: `${step.title} ${why}.` }] : [];
  });
}

function startFindings({ started, install: step }: InstallerTrial): InstallerFinding[] {
  if (!started || (started.ok && started.tools.some(({ name }) => name === TOOL))) return [];
  const message = started.ok ? 'The entry starts some other server.' : `The entry does not start. ${started.problem}`;
  return [{ step, message, evidence: evidence('stderr', 'The server', started.stderr) }];
}

function judgeInstall(trial: InstallerTrial, state: string[]): InstallerFinding[] | null {
  const { install: step, setting } = trial;
  if (setting.members.length === 0) return null;
  if (setting.name === 'invalid') {
    return step.code === 0 ? [{ step, message: 'Install reported success on a config that does not parse.' }] : [];
  }
  const untouched = () => step.before.changes(step.after).every((path) => isState(path, setting, state));
  if (step.code !== 0 && ['bom', 'comments'].includes(setting.name) && untouched()) {
    return [{ step, warning: true, message: 'Install refused the config, and left it alone.' }];
  }
  return [...installFindings(trial, step, state), ...startFindings(trial)];
}

export const createsConfig: Contract = {
  id: 'creates-config',
  promise: 'It makes the config or folder that was missing',
  hint: 'Make the file and its folders on the first install. docs/clients.md lists where each client looks.',
  judge({ setting, install: step }) {
    if (setting.name !== 'empty' || setting.members.length === 0) return null;
    return setting.members.flatMap(({ kind }) => {
      const places = kind === 'mcp' ? setting.configs : setting.skillDirs;
      const made = (place: string) =>
        kind === 'mcp' ? readConfig(step.after, place, setting.framework.mcp) : step.after.list(place).length > 0;
      return places.some(made) ? [] : [{ step, message: `Install made no usable ${shown(setting, places[0] ?? '')}.` }];
    });
  },
};

export const installs: Contract = {
  id: 'installs',
  promise: 'It is where the client reads it, in the shape that the client takes',
  hint: 'docs/clients.md lists the file and key of each client.',
  judge: (trial, state) => (trial.setting.package.kind === 'bundle' ? null : judgeInstall(trial, state)),
};

export const bundleMembers: Contract = {
  id: 'bundle-members',
  promise: 'Every member is in the client that was asked for',
  hint: 'Hand the chosen client down to each member of a bundle.',
  judge: (trial, state) => (trial.setting.package.kind === 'bundle' ? judgeInstall(trial, state) : null),
};

export const idempotent: Contract = {
  id: 'idempotent',
  promise: 'A second install succeeds and changes nothing for the client',
  hint: 'Replace what an earlier install wrote, and exit with 0.',
  judge(trial) {
    const { again: step, setting } = trial;
    if (!step) return null;
    if (setting.members.some((it) => copies(trial, it, step.before).length === 0)) return 'not-reached';
    const seenBy = (tree: HomeTree) => [
      setting.configs.map((path) => readConfig(tree, path, setting.framework.mcp)),
      setting.skillDirs.map((dir) =>
        tree.list(dir).map((name) => [name, tree.list(`${dir}/${name}`), tree.text(`${dir}/${name}/SKILL.md`)]),
      ),
    ];
    if (isDeepStrictEqual(seenBy(step.before), seenBy(step.after))) return failedExit(step);
    const doubled = setting.members.find(
      (it) => copies(trial, it, step.after).length > copies(trial, it, step.before).length,
    );
    const what = doubled ? `added the ${noun(doubled)} again` : 'changed what the first one wrote';
    return [{ step, message: `${step.title} ${what}.` }];
  },
};

export const removes: Contract = {
  id: 'removes',
  promise: 'After remove the client no longer finds it',
  hint: 'Remove by the very name and from the very places that install used.',
  judge(trial) {
    const { remove: step, setting } = trial;
    if (!step || setting.name === 'invalid') return null;
    if (!isThere(trial)) return 'not-reached';
    const left = setting.members.flatMap((member) => copies(trial, member, step.after));
    const findings = left.map(({ name, place }) => ({
      step,
      message: `Remove left "${name}" in ${shown(setting, place)}.`,
    }));
    return [...failedExit(step), ...findings];
  },
};

export const reinstalls: Contract = {
  id: 'reinstalls',
  promise: 'It can be installed again after remove',
  hint: 'Remove must also clear whatever makes install think that its work is done.',
  judge(trial, state) {
    if (!trial.reinstall) return null;
    const worked = installFindings(trial, trial.install, state).length === 0;
    return worked ? installFindings(trial, trial.reinstall, state) : 'not-reached';
  },
};

export const unsupportedKind: Contract = {
  id: 'unsupported-kind',
  promise: 'It says that the client cannot take this kind, and changes nothing',
  hint: 'Check what the client supports first; then print why not, and exit with an error.',
  judge({ setting, install: step }, state) {
    if (setting.members.length > 0) return null;
    const changed = step.before
      .changes(step.after)
      .filter((path) => step.after.entries.get(path)?.type !== 'dir' && !isState(path, setting, state, true));
    const said = step.code === 0 ? REFUSAL.test(step.output) : step.output !== '';
    const paths = named(
      changed.map((path) => shown(setting, path)),
      '',
    );
    return [
      ...(said ? [] : [{ step, message: 'Install did not say that the client cannot take this kind.' }]),
      ...(paths ? [{ step, message: `Install changed ${paths}.` }] : []),
    ];
  },
};
