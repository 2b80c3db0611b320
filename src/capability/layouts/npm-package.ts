/** An npm package that names its parts in package.json, under the key that some framework.yaml gives as `package`. */
import { posix } from 'node:path';
import { asRecord } from '../../util/json.ts';
import { allReaders, type Reader } from '../builds/readers.ts';
import { asText, asTexts, readDocument } from '../document.ts';
import { listenersAt } from '../parts/listeners.ts';
import { commandsAt, isPlainName } from '../parts/prompts.ts';
import { skillsBelow } from '../parts/skills.ts';
import type { Part } from '../subject.ts';
import { inside, parentOf, type Tree } from '../tree.ts';
import type { Folder, Found, Layout } from './layout.ts';

const GLOB: Record<string, string> = { '**/': '(.*/)?', '**': '.*', '*': '[^/]*', '?': '[^/]' };

function matcher(written: string): (path: string) => boolean {
  const source = (inside('', written) ?? '\0').replace(/\*\*\/?|[^\w/]/g, (it) => GLOB[it] ?? `\\${it}`);
  return (path) => new RegExp(`^${source}$`).test(path);
}

/** An entry is a path or a pattern. One that starts with `!` or `-` takes parts out. */
function listedParts(tree: Tree, entries: string[], read: (path: string) => Part[]): Part[] {
  const all = () => tree.folders('').flatMap((dir) => tree.list(dir));
  const paths = entries
    .filter((entry) => !/^[!+-]/.test(entry))
    .flatMap((entry) => (/[*?]/.test(entry) ? all().filter(matcher(entry)) : (inside('', entry) ?? [])));
  const out = entries.flatMap((entry) => (/^[!-]/.test(entry) ? matcher(entry.slice(1)) : []));
  const namesOf = ({ kind, file }: Part) =>
    [file, ...(kind === 'skill' ? [parentOf(file)] : [])].flatMap((path) => [path, posix.basename(path)]);
  return paths.flatMap(read).filter((part) => !out.some((fits) => namesOf(part).some(fits)));
}

function packageFor({ packaging, events = {} }: Reader, { tree, name }: Folder): Found | undefined {
  const { key, keyword, skills = '', commands = '', scripts = '' } = packaging;
  if (!key) return undefined;
  const { fields = {} } = readDocument(tree, 'package.json') ?? {};
  if (fields[key] === undefined && !asTexts(fields.keywords).includes(keyword ?? '\0')) return undefined;
  const listed = asRecord(fields[key]);
  // A package that lists nothing has its parts in folders of the same names.
  const listsAny = Object.values(listed).some(Array.isArray);
  const under = (field: string, read: (path: string) => Part[]) =>
    field ? listedParts(tree, listsAny ? asTexts(listed[field]) : [field], read) : [];
  const parts = [
    ...under(skills, (path) => skillsBelow(tree, /(^|\/)SKILL\.md$/.test(path) ? parentOf(path) : path, name)),
    // A command is named for its file alone, however deep that lies.
    ...under(commands, (path) =>
      commandsAt(tree, path, 'markdown').flatMap((it) => commandsAt(tree, it.file, 'markdown')),
    ),
    ...under(scripts, (path) => listenersAt(tree, path, events)),
  ];
  const packageName = asText(fields.name)?.replace(/^@[^/]*\//, '');
  const manifest = { name: isPlainName(packageName) ? packageName : name, file: 'package.json' };
  const registers = parts.some(({ kind, file }) => kind === 'hook' && /\.register[A-Z]/.test(tree.text(file)));
  const reason = 'crosslab has no check for the tools and commands that a script registers.';
  const untested = registers ? [{ id: `component:${scripts}`, reason }] : [];
  return parts.length > 0 ? { manifest: { format: 'npm-package', ...manifest }, parts, untested } : undefined;
}

export const npmPackage: Layout = (folder) =>
  folder.tree.isFile('package.json')
    ? allReaders().flatMap((reader) => packageFor(reader, folder) ?? [])[0]
    : undefined;
