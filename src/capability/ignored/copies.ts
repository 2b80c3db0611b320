/** Copies of a folder that are not read for parts: what git has, and the ignored files that the copy's purpose calls for. */
import type { SourceEntry } from '../../util/content.ts';
import { relocated } from '../command.ts';
import { readTree } from '../read-tree.ts';
import { derivedServer } from '../repository/derived-server.ts';
import type { NpmPackage } from '../repository/release.ts';
import { sourcesIn } from '../repository/source-signs.ts';
import { below, Tree } from '../tree.ts';
import { Follower } from './follower.ts';
import { bringModules } from './modules.ts';
import { followConfig, followParts } from './needs.ts';
import { isModules, OWN_PACKAGE, Selection } from './selection.ts';

export interface Copy {
  files: SourceEntry[];
  notes: string[];
}

/** Reads what git has, lets `follow` say what else is needed, and reads again if that is anything. */
export function readCopy(
  root: string,
  read: (skips: (path: string) => boolean) => SourceEntry[],
  follow: (follower: Follower, selection: Selection, files: SourceEntry[]) => void,
): Copy {
  const selection = new Selection(root);
  const links: string[] = [];
  const files = read((path) => {
    if (selection.skips(path)) return true;
    if (selection.ignored.entries.size > 0) links.push(selection.disk.target(path) ?? '');
    return false;
  });
  selection.count(files);
  if (selection.ignored.entries.size > 0) follow(new Follower(selection), selection, files);
  for (const target of new Set(links)) selection.bring(target);
  return { files: selection.revision > 0 ? read((path) => selection.skips(path)) : files, notes: selection.notes() };
}

/** The folder in which the user's command starts. */
export function readForCommand(root: string, label: string, argv: string[], env: Record<string, string> = {}): Copy {
  const inCopy = (word: string) => relocated(word, root, '.').replaceAll(`${root}/`, './');
  const [command, ...args] = argv.map(inCopy);
  const variables = Object.fromEntries(Object.entries(env).map(([name, value]) => [name, inCopy(value)]));
  const parts = [derivedServer('', '.', { command, args, env: variables })];
  return readCopy(
    root,
    (skips) => readTree(root, label, (path) => OWN_PACKAGE.test(path) || skips(path)).files,
    (follower, selection, files) => {
      followConfig(selection, follower, '');
      followParts(selection, follower, { parts, manifests: [], files }, '');
      bringModules(selection, follower);
    },
  );
}

/** The checkout in which `packages` are built and packed. `subjectDir` holds the crosslab.yaml. */
export function readForPack(root: string, label: string, packages: NpmPackage[], subjectDir: string): Copy {
  return readCopy(
    root,
    (skips) => readTree(root, label, (path) => isModules(path) || skips(path)).files,
    (follower, selection, files) => {
      const tree = new Tree(files);
      followConfig(selection, follower, subjectDir);
      for (const { dir } of packages) {
        selection.bring(below(dir, 'package.json'));
        // npm packs what `files` lists, whether or not git ignores it.
        follower.package(dir, false, ['bin', 'main', 'exports', 'files']);
        for (const source of sourcesIn(tree, dir)) follower.file(source, 'script');
      }
    },
  );
}
