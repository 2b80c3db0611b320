// The contracts on what else an installer does to a home.
import { isDeepStrictEqual } from 'node:util';
import { resolvePlace } from '../../install/client-schema.ts';
import { type Contract, failedExit, type InstallerFinding, named } from './finding.ts';
import { COMMENTS, type HomeSetup, shown } from './homes.ts';
import { copiesOf, readConfig } from './reading.ts';
import type { InstallerStep, InstallerTrial } from './trial.ts';

/** Whether a path is in the installer's own records. With `strictly`, a copy of the package kept there is not. */
export function isState(path: string, setting: HomeSetup, state: string[], strictly = false): boolean {
  const { name, members } = setting.package;
  if (strictly && [name, ...members.map((it) => it.name)].some((it) => path.includes(it))) return false;
  return state.some((user) => `${path}/`.startsWith(`${resolvePlace({ user }, 'user', setting)?.replace(/\/$/, '')}/`));
}

/** What the user had and no longer has after a step, each as the rest of a sentence. */
function losses({ setting, seeded }: InstallerTrial, { after }: InstallerStep): string[] {
  const config = setting.configs[0] && seeded.real(setting.configs[0]);
  const harmed = seeded.changes(after).filter((path) => (seeded.entries.get(path)?.type ?? 'dir') !== 'dir');
  const groups = new Map<string, string[]>();
  const note = (verb: string, path: string) => groups.set(verb, [...(groups.get(verb) ?? []), shown(setting, path)]);
  const inConfig: string[] = [];

  for (const path of harmed) {
    const [old, now] = [seeded.entries.get(path), after.entries.get(path)];
    if (!now) note('deleted', path);
    else if (old?.type !== 'file' || now.type !== 'file')
      note(old?.type === 'link' ? 'replaced the link' : 'replaced', path);
    else {
      if (old.mode !== now.mode) note('changed the permissions of', path);
      if (old.data.equals(now.data)) continue;
      if (path !== config) note('changed', path);
      else inConfig.push(...configLosses(setting, path, seeded, after));
    }
  }
  return [...inConfig, ...[...groups].map(([verb, paths]) => `${verb} ${named(paths, '')}`)];
}

function configLosses(setting: HomeSetup, path: string, ...trees: InstallerStep['after'][]): string[] {
  const [old, now] = trees.map((tree) => readConfig(tree, path, setting.framework.mcp));
  if (!old) return ['rewrote a config that it could not have understood'];
  if (!now) return ['left a config that does not parse'];
  const compare = (noun: string, before: Map<string, unknown>, after: Map<string, unknown>) => {
    const gone = [...before.keys()].filter((name) => !after.has(name));
    const changed = [...before.keys()].filter(
      (name) => after.has(name) && !isDeepStrictEqual(before.get(name), after.get(name)),
    );
    return Object.entries({ deleted: gone, changed })
      .filter(([, names]) => names.length > 0)
      .map(([verb, names]) => `${verb} the user's ${noun}${names.length > 1 ? 's' : ''} ${named(names)}`);
  };
  return [
    ...compare('server', new Map(old.servers), new Map(now.servers)),
    ...compare('setting', old.settings, now.settings),
  ];
}

const stepsOf = ({ install, again, remove, reinstall }: InstallerTrial) =>
  [install, again, remove, reinstall].flatMap((it) => it ?? []);

export const keepsUserData: Contract = {
  id: 'keeps-user-data',
  promise: "The user's own servers, skills, settings and files are intact after every step",
  hint: 'Touch only your own entry, by its exact name. If the config does not parse, stop and say so.',
  judge(trial) {
    const findings = new Map<string, InstallerFinding>();
    for (const step of stepsOf(trial)) {
      for (const loss of losses(trial, step)) {
        if (!findings.has(loss)) findings.set(loss, { step, message: `${step.title} ${loss}.` });
      }
    }
    return [...findings.values()];
  },
};

export const removeAbsent: Contract = {
  id: 'remove-absent',
  promise: 'Removing what is not installed succeeds and harms nothing',
  hint: 'When there is nothing of that exact name, change nothing and exit with 0.',
  judge(trial, state) {
    const { absent: step, setting } = trial;
    if (!step) return null;
    const made = newFiles(step, setting, state).map((path) => shown(setting, path));
    const refused = trial.install.code !== 0 && ['bom', 'comments'].includes(setting.name);
    return [
      ...losses(trial, step).map((loss) => ({ step, message: `${step.title} ${loss}.` })),
      ...(refused ? [] : failedExit(step)),
      ...(made.length > 0 ? [{ step, warning: true, message: `${step.title} made ${named(made, '')}.` }] : []),
    ];
  },
};

export const keepsFormatting: Contract = {
  id: 'keeps-formatting',
  promise: 'Comments and layout survive, and after remove the config is byte for byte what it was',
  hint: 'Edit the text in place instead of writing the parsed data back.',
  judge(trial) {
    const { setting, seeded, install, remove } = trial;
    const [path = ''] = setting.configs;
    const original = seeded.text(path);
    const edits = setting.members.some(({ kind }) => kind === 'mcp');
    if (!edits || original === undefined || !remove || setting.name === 'invalid') return null;
    const installed = install.after.text(path) ?? '';
    if (installed === original) return 'not-reached';

    const warn = (step: InstallerStep, what: string) => [{ step, warning: true, message: `${step.title} ${what}.` }];
    if (COMMENTS.some((it) => original.includes(it) && !installed.includes(it)))
      return warn(install, 'dropped comments');
    const [before, after] = [seeded, remove.after].map((tree) => readConfig(tree, path, setting.framework.mcp));
    // Where the data differs, another contract says so.
    if (!isDeepStrictEqual(before, after)) return 'not-reached';
    if (remove.after.text(path) === original) return [];
    return warn({ ...remove, before: seeded }, 'left the config laid out differently from how the user had it');
  },
};

function newFiles({ before, after }: InstallerStep, setting: HomeSetup, state: string[]): string[] {
  return before
    .changes(after)
    .filter((path) => !before.entries.has(path) && after.entries.get(path)?.type !== 'dir')
    .filter((path) => !isState(path, setting, state, true));
}

export const noResidue: Contract = {
  id: 'no-residue',
  promise: 'Nothing of it is left after remove',
  hint: "Delete what install made. List the installer's own records under `state` in its file.",
  judge(trial, state) {
    const { setting, seeded, remove } = trial;
    if (!remove) return null;
    const step = { ...remove, before: seeded };
    const { after } = step;
    const finding = (what: string, names: string[], warning = false) =>
      names.length > 0 ? [{ step, warning, message: `Remove left ${what}${named(names, '')}.` }] : [];

    // What `removes` reports is not told twice.
    const copies = setting.members.flatMap((member) => copiesOf(member, after, seeded, setting));
    const configs = setting.configs.filter((path) => readConfig(after, path, setting.framework.mcp));
    const extras = configs.flatMap((path) => {
      const [old, now] = [seeded, after].map((tree) => {
        const { servers = [], settings = [] } = readConfig(tree, path, setting.framework.mcp) ?? {};
        return [...servers, ...settings].map(([name]) => name);
      });
      if (setting.name === 'invalid') return [];
      return (
        now?.filter((name) => name !== '$schema' && !old?.includes(name) && !copies.some((it) => it.name === name)) ??
        []
      );
    });
    const files = newFiles(step, setting, state).filter(
      (path) =>
        !configs.includes(path) &&
        !copies.some(({ place, name }) => `${path}/`.startsWith(`${after.real(place)}/${name}/`)),
    );
    const empties = seeded
      .changes(after)
      .filter((path) => !seeded.entries.has(path) && !isState(path, setting, state))
      .filter(
        (path) => configs.includes(path) || (after.entries.get(path)?.type === 'dir' && after.list(path).length === 0),
      );

    const show = (paths: string[]) => paths.map((path) => shown(setting, path));
    const faults = [
      ...finding('', show(files)),
      ...finding(
        'in the config ',
        extras.map((name) => `"${name}"`),
      ),
    ];
    return faults.length > 0 || copies.length > 0 ? faults : finding('empty: ', show(empties), true);
  },
};
