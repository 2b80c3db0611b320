import { posix } from 'node:path';
import { isOptional } from '../python/module.ts';
import { type Hosted, nearestNames, type StaticFinding, type StaticRule } from './finding.ts';
import { pointsOf } from './points.ts';

/** A file below `extensions/`, in the plugin itself or in one of its agent profiles. */
const EXTENSION = /^(?:agents\/[^/]+\/)?extensions\/(?!.*__pycache__)/;
const CODE = /(?<!\/__init__)\.(py|m?js|x?html?)$/;

interface Folder {
  /** `python`, `webui`, or a mistake. */
  side: string;
  point: string;
  /** Its files, those with code first. */
  paths: [string, ...string[]];
}

interface ExtensionKind {
  side: string;
  label: string;
  cause: string;
  names: Set<string>;
  loads: RegExp;
  suffix: string;
}

export const extensionPoints: StaticRule<Hosted> = {
  id: 'extension-points',
  holds: 'Every extension is at a point that the host calls.',
  find(plugin) {
    const own = pointsOf(plugin.source);
    const names = (key: keyof typeof own) => new Set([...plugin.host.points[key], ...own[key]]);
    const [surfaces, scripts, python] = [names('surfaces'), names('scripts'), names('python')];
    const kinds: ExtensionKind[] = [
      {
        side: 'webui',
        label: 'HTML surface',
        cause: 'html_surface',
        names: surfaces,
        loads: /\.x?html?$/,
        suffix: '.html',
      },
      { side: 'webui', label: 'JS hook', cause: 'js_hook', names: scripts, loads: /\.m?js$/, suffix: '.js' },
      { side: 'python', label: 'Python point', cause: 'python', names: python, loads: /\.py$/, suffix: '.py' },
    ];
    return foldersOf(plugin.source.paths).flatMap((folder) => {
      const real = kinds.filter(({ side, names }) => side === folder.side && names.has(folder.point));
      return real.length > 0 ? withoutContribution(folder, real) : unknown(folder, kinds, plugin);
    });
  },
};

function foldersOf(paths: string[]): Folder[] {
  const folders = new Map<string, Folder>();
  for (const path of [true, false].flatMap((isCode) => paths.filter((path) => CODE.test(path) === isCode))) {
    const base = EXTENSION.exec(path)?.[0];
    if (!base) continue;
    const [side = '', ...rest] = posix.dirname(path.slice(base.length)).split('/');
    // Below a point's own folder a plugin may keep what it likes; only `_functions` nests.
    const point = rest[0] === '_functions' ? rest.join('/').replace(/(\/(?:start|end))\/.*/, '$1') : (rest[0] ?? '');
    const isScaffolding = !CODE.test(path) && (!point || point.startsWith('_functions') || point === '__pycache__');
    if (isScaffolding || side === '.') continue;
    const key = `${base}${side}/${point}`;
    if (!folders.get(key)?.paths.push(path)) folders.set(key, { side, point, paths: [path] });
  }
  return [...folders.values()];
}

function withoutContribution({ point, paths }: Folder, kinds: ExtensionKind[]): StaticFinding[] {
  const direct = paths.filter((path) => posix.dirname(path).endsWith(`/${point}`));
  if (kinds.some(({ loads }) => direct.some((path) => loads.test(path)))) return [];
  return kinds.map(({ label, cause, suffix }) => ({
    status: 'warn',
    cause: `extension_points.${cause}.empty`,
    file: paths[0],
    line: 1,
    message: `The ${label} "${point}" loads only ${suffix} files, and this folder has none.`,
    hint: 'Add one directly in the folder, or remove the folder.',
  }));
}

function unknown(folder: Folder, kinds: ExtensionKind[], plugin: Hosted): StaticFinding[] {
  const { side, point, paths } = folder;
  const finding = (status: StaticFinding['status'], cause: string, message: string, hint: string): StaticFinding[] => [
    { status, cause: `extension_points.${cause}`, file: paths[0], line: 1, message, hint },
  ];
  const candidates = kinds.flatMap((kind) => (kind.side === side ? [...kind.names] : []));
  const elsewhere = kinds.find(({ names }) => names.has(point) || names.has(side));
  if (elsewhere || !point || !kinds.some((kind) => kind.side === side)) {
    const home = elsewhere && `extensions/${elsewhere.side}/${elsewhere.names.has(point) ? point : side}/`;
    const hint = `Move it to ${home ?? 'extensions/python/<point>/ or extensions/webui/<point>/'}.`;
    return finding('fail', 'misplaced', `The host loads nothing from ${posix.dirname(paths[0])}/.`, hint);
  }
  const message = `The host has no extension point "${point}", so this never runs.`;
  if (point.startsWith('_') && candidates.includes(point.slice(1))) {
    return finding('warn', 'switched_off', message, 'Take the leading _ away to switch it on.');
  }
  if (isForAnotherHost(folder, plugin)) {
    const hint = 'The file expects that: it guards its import of that module. Lint against a host that has it, too.';
    return finding('warn', 'optional', message, hint);
  }
  return finding('fail', 'unknown', message, `${nearestNames(point, candidates)}Rename the folder or remove it.`);
}

/** It extends a module that this host lacks, and is written to do without it. */
function isForAnotherHost({ point, paths }: Folder, { source, modules }: Hosted): boolean {
  return paths
    .flatMap((path) => (path.endsWith('.py') ? source.python(path).imports : []))
    .filter((found) => isOptional(found) && !modules.has(found.module))
    .some(({ module }) => point.startsWith(`_functions/${module.join('/')}/`));
}
