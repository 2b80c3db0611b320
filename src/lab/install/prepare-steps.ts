/** What has to be fetched or built before a subject can start. Only the author's own commands run code with the network. */

import { posix } from 'node:path';
import { IN_PROJECT } from '../../capability/repository/release.ts';
import { type Part, partsOf, type Server, type Subject } from '../../capability/subject.ts';
import { expandServer } from '../../install/placeholders.ts';
import { bytesOf } from '../../util/content.ts';
import { decode } from '../../util/text.ts';

export interface PrepareStep {
  argv: string[];
  /** Relative to the subject's root. */
  dir: string;
  network: boolean;
}

/** The subject's files that a server's command line names, relative to the root, whether or not they exist. */
export function namedFiles(server: Server): string[] {
  const { command = '', args, cwd = '.' } = expandServer(server, { root: '\0', data: '/data', env: {} });
  return [command, ...args].flatMap((word) => {
    if (word.startsWith('\0/')) return [posix.normalize(word.slice(2))];
    const relative = word.startsWith('./') || /^(?![-/@$])[^:=]*\.([cm]?[jt]s|py|sh)$/.test(word);
    return relative && !/^(npx|uvx|bunx)$/.test(command) ? [posix.join(cwd.replace('\0', '.'), word)] : [];
  });
}

/** The packages that `npx` or `uvx` would fetch. */
function fetchStep({ command: own = '', args: given, cwd, start }: Server): PrepareStep[] {
  const [command, ...args] = start?.slice(start.findIndex((word) => /^(npx|uvx)$/.test(word))) ?? [own, ...given];
  // In the subject's folder, npx would take a package.json of the same name for the package, and fetch nothing.
  const dir = cwd === IN_PROJECT ? '..' : '.';
  const valuesOf = (...flags: string[]) =>
    args.flatMap((word, index) => {
      const [flag = '', value = args[index + 1]] = word.split(/=(.*)/s);
      return flags.includes(flag) && value ? [value] : [];
    });
  const valued = /^(-p|--package|--python|--with|--from)$/;
  const first = args.find((word, index) => !word.startsWith('-') && !valued.test(args[index - 1] ?? ''));
  if (!first || first.includes('${')) return [];
  if (command === 'npx') {
    const named = valuesOf('-p', '--package').filter((name) => args.indexOf(name) < args.indexOf(first));
    const packages = (named.length > 0 ? named : [first]).map((name) => `--package=${name}`);
    return [{ dir, network: true, argv: ['npm', 'exec', '--yes', '--ignore-scripts', ...packages, '--call', 'true'] }];
  }
  if (command !== 'uvx') return [];
  const extras = ['--with', '--python'].flatMap((flag) => valuesOf(flag).flatMap((value) => [flag, value]));
  return [
    { dir, network: true, argv: ['uvx', ...extras, '--from', valuesOf('--from')[0] ?? first, 'python', '-c', ''] },
  ];
}

/** Installs and builds the npm project that each script belongs to, if that has not been done. */
function buildSteps(scripts: string[], { files }: Subject): PrepareStep[] {
  const find = (path: string) => files.find((entry) => entry.path === posix.normalize(path));
  return scripts.flatMap((script) => {
    let dir = posix.dirname(script);
    while (dir !== '.' && !find(`${dir}/package.json`)) dir = posix.dirname(dir);
    const manifest = find(`${dir}/package.json`);
    if (manifest?.type !== 'file' || !/\.[cm]?[jt]s$/.test(script)) return [];
    const text = decode(bytesOf(manifest.data));
    const build = !find(script) && /"build"\s*:/.test(text);
    const install = !find(`${dir}/node_modules`) && (build || /"dependencies"\s*:\s*\{\s*"/.test(text));
    // It keeps to a lock file, and unlike `npm ci` also accepts one that was made on another system.
    const fetch = ['npm', 'install', '--ignore-scripts'];
    return [
      ...(install ? [{ dir, network: true, argv: fetch }] : []),
      ...(build ? [{ dir, network: false, argv: ['npm', 'run', 'build'] }] : []),
    ];
  });
}

export function prepareSteps(subject: Subject): PrepareStep[] {
  // A release is built apart, by the author's commands too.
  const servers = partsOf(subject.parts, 'server').filter(({ release }) => !release);
  const isPacked = (part: Part) => part.kind === 'server' && part.release?.kind === 'npm';
  if (subject.parts.length > 0 && subject.parts.every(isPacked)) return [];
  const own = subject.config.prepare.map((argv) => ({ argv, dir: '.', network: true }));
  const { programs = {}, installer } = subject;
  const ofInstaller = (installer?.install.flat() ?? []).filter((word) => /^[\w.][\w./-]*$/.test(word));
  const scripts = [...servers.flatMap(namedFiles), ...Object.values(programs), ...ofInstaller];
  const builds = own.length > 0 ? [] : buildSteps(scripts, subject);
  const automatic = [...builds, ...servers.flatMap(fetchStep)];
  return [...own, ...new Map(automatic.map((step) => [JSON.stringify(step), step])).values()];
}
