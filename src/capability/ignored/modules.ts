import { asRecord } from '../../util/json.ts';
import { membersOf } from '../repository/workspace.ts';
import { below } from '../tree.ts';
import { upwards } from './disk.ts';
import type { Follower } from './follower.ts';
import type { Selection } from './selection.ts';

/**
 * Brings back the ignored `node_modules` that the followed code can use. All or none: a member's may hold only links
 * into its workspace's.
 */
export function bringModules(selection: Selection, follower: Follower): void {
  const users = new Set([...follower.usingModules].flatMap(upwards));
  const wantsAny = (dir: string) => {
    const fields = follower.fieldsOf(dir);
    const keys = ['dependencies', 'optionalDependencies', 'peerDependencies', 'devDependencies'];
    const names = keys.flatMap((key) => Object.keys(asRecord(fields[key])));
    return fields.workspaces !== undefined || names.some((name) => name !== 'crosslab');
  };
  const manifests = [...users].filter((dir) => selection.disk.isFile(below(dir, 'package.json')));
  if (manifests.length > 0 && !manifests.some(wantsAny)) return;
  // The workspace's own packages are installed as links to their folders.
  const members =
    users.has('') && selection.disk.isDir('node_modules') ? membersOf(selection.root).map(({ dir }) => dir) : [];
  const folders = new Set([...users, ...members].map((dir) => below(dir, 'node_modules')));
  const modules = [...folders].filter((path) => selection.disk.find(path).includes(path));
  for (const dir of members) follower.package(dir, false, ['bin', 'main', 'exports']);
  selection.bringAll(modules);
}
