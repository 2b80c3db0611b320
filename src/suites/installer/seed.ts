// What is in a home before the installer runs.
import { posix } from 'node:path';
import { groupBy } from '../../util/lists.ts';
import type { Entry } from '../../worker/protocol.ts';
import type { HomeSetup } from './homes.ts';
import { file, markdown, packageFiles, pluginManifests, promptFile } from './package-files.ts';
import type { Place } from './places.ts';
import { configText, usersHooks } from './users-config.ts';

/** The files below the setting's `root`. */
export function seed(setting: HomeSetup): Entry[] {
  const { root, home, project } = setting;
  const entries: Entry[] = [
    { path: home, type: 'dir' },
    { path: project, type: 'dir' },
    ...packageFiles(setting),
    ...(setting.name === 'empty' ? [] : belongings(setting)),
  ];
  return entries.map((entry) => ({ ...entry, path: entry.path.slice(root.length + 1) }));
}

function belongings(setting: HomeSetup): Entry[] {
  const { name, home, project, places, elsewhere, targets } = setting;
  const usual = [...places, ...elsewhere].filter(({ isUsual }) => isUsual);
  const inPlaces = groupBy(usual, ({ path }) => path).flatMap((sharing): Entry[] => {
    const [place] = sharing;
    const names = namesIn(place, setting);
    const isTarget = targets.some(({ path }) => path === place.path);
    const isLinked = name === 'symlink' && isTarget;
    const path = isLinked ? `${home}/dotfiles/${posix.basename(place.path)}` : place.path;
    const files = place.format
      ? [file(path, configText(sharing, names, setting, isTarget ? name : 'lived-in'), 0o600)]
      : usersFiles(place, path, names, setting);
    const target = posix.relative(posix.dirname(place.path), path);
    const scripts =
      place.format && names.length > 0 && sharing.some(({ kind }) => kind === 'hook') ? [usersScript(place)] : [];
    return [...(isLinked ? [{ path: place.path, type: 'link' as const, target }] : []), ...files, ...scripts];
  });
  return [file(`${home}/.profile`, 'export EDITOR=vi\n'), file(`${project}/README.md`, '# My project\n'), ...inPlaces];
}

/** Users keep the scripts of their hooks in a folder `hooks` beside the config, and so do installers. */
function usersScript({ path }: Place): Entry {
  return file(`${posix.dirname(path).replace(/\/hooks$/, '')}/hooks/my-check.sh`, '#!/bin/sh\n', 0o755);
}

/** What the user calls their own things: names close to the package's, and in another client the very same. */
function namesIn({ client, path }: Place, { name, framework, targets, package: { members } }: HomeSetup): string[] {
  if (name === 'settings-only') return [];
  if (client.framework !== framework) return members.map((it) => it.name);
  const kinds = targets.flatMap((it) => (it.path === path ? it.kind : []));
  const near = members.flatMap((it) => (kinds.includes(it.kind) ? [`work-${it.name}`, `${it.name}-2`] : []));
  return ['weather', ...near];
}

function usersFiles(place: Place, path: string, names: string[], setting: HomeSetup): Entry[] {
  const { kind, client } = place;
  const byHand = 'Written by hand.';
  if (kind === 'instructions') return [file(path, '# How I work\n\nAnswer briefly.\nRun the tests first.\n')];
  if (kind === 'skill') return names.map((name) => file(`${path}/${name}/SKILL.md`, markdown(name, byHand)));
  if (kind === 'command' || kind === 'subagent')
    return names.map((name) => promptFile(client, kind, name, byHand)).map((it) => file(`${path}/${it.name}`, it.text));
  if (kind === 'plugin')
    return names.flatMap((name) =>
      pluginManifests(client, name).map((it) => ({ ...it, path: `${path}/${name}/${it.path}` })),
    );
  if (place.hasFunctions) return names.map((name) => file(`${path}/${name}.js`, 'export default async () => ({});\n'));
  const scripts = usersHooks(client, names, setting).flatMap(({ command, written }) =>
    'scriptNames' in written ? { command, script: `${path}/${written.scriptNames[0]}` } : [],
  );
  return groupBy(scripts, ({ script }) => script).map((lines) =>
    file(lines[0].script, `#!/bin/sh\n${lines.map(({ command }) => `${command}\n`).join('')}`, 0o755),
  );
}
