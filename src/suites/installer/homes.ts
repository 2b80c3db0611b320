import { posix } from 'node:path';
import JSON5 from 'json5';
import * as toml from 'smol-toml';
import * as yaml from 'yaml';
import type { Framework } from '../../agents/registry.ts';
import { type Machine, type McpConfig, placesRead, type Scope } from '../../install/client-schema.ts';
import { serverEntry } from '../../install/servers.ts';
import { nest } from '../../install/splice.ts';
import type { Entry } from '../../worker/protocol.ts';
import {
  file,
  type Package,
  type PackageMember,
  packageFiles,
  SERVER_FILE,
  serverProgram,
  skillText,
} from './packages.ts';

export const HOMES = ['empty', 'lived-in', 'comments', 'bom', 'symlink', 'spaces', 'other-client', 'invalid'] as const;
export type Home = (typeof HOMES)[number];

const ABOUT_THE_CONFIG: Home[] = ['comments', 'bom', 'invalid'];
/** How a config is saved makes no difference between a server and a bundle's server. */
const FOR_BUNDLES: Home[] = ['empty', 'lived-in', 'other-client'];
export const COMMENTS = ['Kept in my dotfiles.', 'Ask Sam before removing this one.'];

/** One package, one client and one home. Paths are absolute, in the sandbox. */
export interface HomeSetup extends Machine {
  name: Home;
  /** Holds all of the following, and is what is compared. */
  root: string;
  source: string;
  /** The server as a program of its own: a path with no space in it, which needs no arguments. */
  command: string;
  framework: Framework;
  scope: Scope;
  package: Package;
  /** The package's members that this client has a place for. */
  members: PackageMember[];
  /** Every config file and skills folder that the client reads in this scope. The usual one is first. */
  configs: string[];
  skillDirs: string[];
}

export function settingOf(
  name: Home,
  site: { root: string } & Pick<Machine, 'platform'> & Partial<Machine>,
  given: Pick<HomeSetup, 'framework' | 'scope' | 'package'>,
): HomeSetup {
  const [home, project, downloads] =
    name === 'spaces' ? ['Jo Doe', 'my project', 'my downloads'] : ['home', 'project', 'downloads'];
  const { root } = site;
  const machine = { home: `${root}/${home}`, project: `${root}/${project}`, ...site };
  const configs = placesRead(given.framework.mcp, given.scope, machine);
  const skillDirs = placesRead(given.framework.skills, given.scope, machine);
  const members = given.package.members.filter(({ kind }) => (kind === 'mcp' ? configs : skillDirs).length > 0);
  const [source, command] = [`${root}/${downloads}/${given.package.name}`, `${root}/servers/${SERVER_FILE}`];
  return { ...given, ...machine, name, source, command, members, configs, skillDirs };
}

export function applies({ name, members, framework, package: { kind } }: HomeSetup): boolean {
  if (kind === 'bundle') return FOR_BUNDLES.includes(name);
  if (name === 'comments' && framework.mcp?.format === 'json') return false;
  return !ABOUT_THE_CONFIG.includes(name) || members.some(({ kind }) => kind === 'mcp');
}

/** A path as its user would write it. A time stamp in it becomes `*`, so that every run tells the same. */
export function shown({ home, project, root }: HomeSetup, absolute: string): string {
  const path = root + absolute.slice(root.length).replace(/\d[\dT_-]{6,}\d/g, '*');
  if (path.startsWith(`${home}/`)) return `~${path.slice(home.length)}`;
  return path.startsWith(`${project}/`) ? `.${path.slice(project.length)}` : posix.relative(root, path);
}

/** The files before the installer runs, below `root`. `others` are the clients that the user might have besides. */
export function seed(setting: HomeSetup, others: Framework[]): Entry[] {
  const { root, home, project, source, command } = setting;
  const entries: Entry[] = [
    { path: home, type: 'dir' },
    { path: project, type: 'dir' },
    serverProgram(command),
    ...packageFiles(setting.package).map((entry) => ({ ...entry, path: `${source}/${entry.path}` })),
    ...(setting.name === 'empty' ? [] : belongings(setting)),
    ...(setting.name === 'other-client' ? namesakes(setting, others) : []),
  ];
  return entries.map((entry) => ({ ...entry, path: entry.path.slice(root.length + 1) }));
}

function belongings(setting: HomeSetup): Entry[] {
  const { name, home, project, framework, configs, skillDirs } = setting;
  const names = ['weather', ...setting.package.members.flatMap((it) => [`work-${it.name}`, `${it.name}-2`])];
  const entries = [file(`${home}/.profile`, 'export EDITOR=vi\n'), file(`${project}/README.md`, '# My project\n')];
  const place = (path: string) => {
    if (name !== 'symlink') return path;
    const target = `${home}/dotfiles/${posix.basename(path)}`;
    entries.push({ path, type: 'link', target: posix.relative(posix.dirname(path), target) });
    return target;
  };
  const [[config], [skills]] = [configs, skillDirs];
  if (config && framework.mcp) {
    const path = place(config);
    entries.push(file(path, configText(framework.mcp, names, name), 0o600));
  }
  const dir = skills && place(skills);
  return dir ? [...entries, ...names.map((it) => usersSkill(dir, it))] : entries;
}

/** Another client, in which the user has things of their own under the very names that are being installed. */
function namesakes(setting: HomeSetup, others: Framework[]): Entry[] {
  const names = setting.package.members.map(({ name }) => name);
  for (const { mcp, skills } of others) {
    const [[config], [dir]] = [placesRead(mcp, setting.scope, setting), placesRead(skills, setting.scope, setting)];
    if (!mcp || !config || !dir || setting.configs.includes(config) || setting.skillDirs.includes(dir)) continue;
    return [file(config, configText(mcp, names, 'lived-in')), ...names.map((name) => usersSkill(dir, name))];
  }
  return [];
}

function usersSkill(dir: string, name: string): Entry {
  return file(`${dir}/${name}/SKILL.md`, skillText(name, 'Written by hand.'));
}

function configText(mcp: McpConfig, names: string[], home: Home): string {
  const entries = names.map((name) => {
    const launch = { command: 'node', args: [`/opt/${name}/main.js`], env: { REGION: 'eu' }, headers: {} };
    return [name, serverEntry(mcp, { name, transport: 'stdio', ...launch })] as const;
  });
  const servers = nest(mcp.key, mcp.list ? entries.map(([, entry]) => entry) : Object.fromEntries(entries)) as object;
  const data = {
    theme: 'Rosé Pine',
    ...servers,
    editor: { tabSize: 4, rulers: [80, 120] },
    recent: [{ path: '/srv/app' }],
  };
  const text = WRITERS[mcp.format](data);

  if (home === 'bom') return `\uFEFF${text.replaceAll('\n', '\r\n')}`;
  // Cut off inside a list, as by a full disk.
  if (home === 'invalid')
    return `${text.slice(0, text.indexOf('rulers'))}rulers${mcp.format === 'toml' ? ' =' : ':'} [80,\n`;
  if (home !== 'comments') return text;
  const mark = mcp.format.startsWith('json') ? '//' : '#';
  return `${mark} ${COMMENTS[0]}\n${text.replace(/^( *).*work-/m, `$1${mark} ${COMMENTS[1]}\n$&`)}`;
}

const json = (data: object) => `${JSON.stringify(data, null, 4)}\n`;
const WRITERS: Record<McpConfig['format'], (data: object) => string> = {
  json,
  jsonc: json,
  json5: (data) => `${JSON5.stringify(data, null, 4)}\n`,
  // People write a small table on one line, and other keys after it.
  toml: (data) => toml.stringify(data).replace(/\n+\[.*\.env\]\n(.*)/g, '\nenv = { $1 }\nstartup_timeout_sec = 20'),
  yaml: (data) => yaml.stringify(data, { indent: 4 }),
};
