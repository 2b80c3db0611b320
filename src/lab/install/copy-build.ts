/** Puts a build in as its users would: its folders are copied whole, to where the agent reads them. */
import { posix } from 'node:path';
import type { Subject } from '../../capability/subject.ts';
import { Tree } from '../../capability/tree.ts';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import { shellQuote } from '../../util/text.ts';
import type { Entry, FileCopy } from '../../worker/protocol.ts';
import type { Changes } from './changes.ts';

/** A place, as `~/…` or from the project, in a sandbox. */
export function pathOfPlace(place: string, { paths }: Sandbox): string {
  return place.startsWith('~/') ? paths.home + place.slice(1) : `${paths.project}/${place}`;
}

/** What copies a folder within the sandbox. A link that leaves the folder keeps leading to the same file. */
export async function copyOfFolder(sandbox: Sandbox, source: string): Promise<(Entry | FileCopy)[]> {
  return (await sandbox.list(source)).flatMap(({ path, type, mode, target = '' }): (Entry | FileCopy)[] => {
    if (type === 'file') return [{ path, type: 'copy', mode, from: `${source}/${path}` }];
    if (type !== 'link') return type === 'dir' ? [{ path, type }] : [];
    const absolute = posix.resolve(source, posix.dirname(path), target);
    return [{ path, type, target: absolute.startsWith(`${source}/`) ? target : absolute }];
  });
}

export async function copyBuild({ copies = [], files }: Subject, root: string, sandbox: Sandbox, changes: Changes) {
  const tree = new Tree(copies.length > 0 ? files : []);
  for (const { from, to } of copies) {
    const [entry, path] = [tree.get(from), pathOfPlace(to, sandbox)];
    if (entry?.type === 'file') {
      await changes.addFile(path, entry.data, entry.mode);
      continue;
    }
    // What is there already is the lab's or the user's, and stays.
    const entries = await copyOfFolder(sandbox, posix.join(root, entry?.path ?? from));
    const links = entries.flatMap((it) => (it.type === 'link' ? `${it.path}/` : []));
    const there = (await sandbox.readTree(path)).filter((it) => !links.some((link) => `${it.path}/`.startsWith(link)));
    await changes.addTree(path, [...entries, ...there]);
  }
  const modules = `${root}/node_modules`;
  if (!copies.some(({ along }) => along) || (await sandbox.run({ argv: ['test', '-d', modules] })).code !== 0) return;
  await sandbox.writeTree(sandbox.paths.project, [{ type: 'link', path: 'node_modules', target: modules }]);
  changes.added.push(pathOfPlace('node_modules', sandbox));
}

/** As `npm install --global` would. */
export async function linkPrograms({ programs = {} }: Subject, root: string, sandbox: Sandbox): Promise<void> {
  for (const [name, file] of Object.entries(programs)) {
    const program = shellQuote([`${root}/${file}`]);
    await sandbox.write(
      `${sandbox.paths.lab}/bin/${name}`,
      `#!/bin/sh\nchmod +x ${program} && exec ${program} "$@"\n`,
      0o755,
    );
  }
}
