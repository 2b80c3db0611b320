/** How CI installs a package's dependencies, and where crosslab then is. Paths are relative to the repository. */
import { existsSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { membersOf, PNPM_WORKSPACE } from '../../capability/repository/workspace.ts';

const MANAGERS = {
  npm: { lock: 'package-lock.json', exact: 'npm ci' },
  pnpm: { lock: 'pnpm-lock.yaml', exact: 'pnpm install --frozen-lockfile' },
  yarn: { lock: 'yarn.lock', exact: 'yarn install --frozen-lockfile' },
};
type Manager = keyof typeof MANAGERS;
const NAMES = Object.keys(MANAGERS) as Manager[];

export interface Install {
  commands: string[];
  /** Where they run. */
  dir: string;
  /** The installed package, which is also the action. */
  crosslab: string;
}

/** `above` are the folders from the package that lists crosslab up to the root. */
export function installFor(root: string, above: string[]): Install {
  const [home = '.'] = above;
  const has = (dir: string, name: string) => existsSync(join(root, dir, name));
  const text = (dir: string, name: string) => (has(dir, name) ? readFileSync(join(root, dir, name), 'utf8') : '');
  const isMemberOf = (dir: string) => membersOf(join(root, dir)).some((it) => posix.join(dir, it.dir) === home);
  const workspace = above.slice(1).find(isMemberOf) ?? home;
  // pnpm can keep a lock file in each member.
  const dir = [workspace, home].find((each) => NAMES.some((name) => has(each, MANAGERS[name].lock))) ?? workspace;
  const locked = NAMES.filter((name) => has(dir, MANAGERS[name].lock));
  const declared =
    NAMES.find((name) => new RegExp(`"packageManager"\\s*:\\s*"${name}@`).test(text(workspace, 'package.json'))) ??
    (has(workspace, PNPM_WORKSPACE) ? 'pnpm' : undefined);
  const manager = locked.find((name) => name === declared) ?? locked[0] ?? declared ?? 'npm';
  const settings = ['.npmrc', '.yarnrc.yml', PNPM_WORKSPACE].map((name) => text(workspace, name)).join('\n');
  const holder =
    [home, workspace].find((each) => has(each, 'node_modules/crosslab')) ??
    (hoists(manager, settings) ? workspace : home);
  return {
    commands: [
      ...(manager === 'npm' ? [] : ['corepack enable']),
      locked.length > 0 ? MANAGERS[manager].exact : `${manager} install`,
    ],
    dir,
    crosslab: posix.join(holder, 'node_modules/crosslab'),
  };
}

/** Whether a member's dependencies go to the root of its workspace. */
function hoists(manager: Manager, settings: string): boolean {
  if (manager === 'pnpm') return /^(node-linker|nodeLinker)\W+hoisted/m.test(settings);
  if (manager === 'npm') return !/^install-strategy\W+(nested|shallow|linked)/m.test(settings);
  return !/^(nodeLinker\W+pnpm|nmHoistingLimits\W+(workspaces|dependencies))/m.test(settings);
}
