import { posix } from 'node:path';
import { asText, readDocument, sourceOf } from '../document.ts';
import { importsOf } from '../imports.ts';
import { readMarkdown } from '../markdown.ts';
import type { Instructions, SlashCommand, Subagent } from '../subject.ts';
import type { Tree } from '../tree.ts';

/** Whether a name can stand for one file or folder, wherever an agent keeps it. */
export function isPlainName(name: unknown): name is string {
  return typeof name === 'string' && !/^\.{0,2}$|[/\\\p{Cc}]/u.test(name);
}

/** `path` itself if it is a file, else the files below it. Each comes with its name there, less the extension. */
function filesAt(tree: Tree, path: string, extension: string): { file: string; name: string }[] {
  const files = tree.isFile(path) ? [path] : tree.folders(path).flatMap((folder) => tree.list(folder));
  return files
    .filter((file) => file.endsWith(extension) && tree.isFile(file) && !/(^|\/)readme\.md$/i.test(file))
    .map((file) => {
      const relative = file === path ? posix.basename(file) : file.slice(path ? path.length + 1 : 0);
      return { file, name: relative.slice(0, -extension.length).replaceAll('/', ':') };
    });
}

export function commandsAt(tree: Tree, path: string, syntax: SlashCommand['syntax']): SlashCommand[] {
  return filesAt(tree, path, syntax === 'toml' ? '.toml' : '.md').map(({ file, name }) => {
    const markdown = syntax === 'markdown' ? readMarkdown(tree, file) : undefined;
    const fields = (markdown ?? readDocument(tree, file))?.fields ?? {};
    const body = markdown?.body ?? asText(fields.prompt) ?? '';
    const description = asText(fields.description)?.trim();
    return { kind: 'command', id: `command:${name}`, file, formats: [], name, syntax, description, body };
  });
}

export function subagentsAt(tree: Tree, path: string): Subagent[] {
  return filesAt(tree, path, '.md').flatMap(({ file }): Subagent[] => {
    const { fields, body, frontmatter } = readMarkdown(tree, file);
    // Subagents keep their reference texts in subfolders.
    if (frontmatter === 'none' && file !== path && posix.dirname(file) !== path) return [];
    const name = isPlainName(fields.name) ? fields.name : posix.basename(file).replace(/(\.agent)?\.md$/, '');
    const description = asText(fields.description)?.trim();
    return [{ kind: 'subagent', id: `subagent:${name}`, file, formats: [], name, description, body }];
  });
}

export function instructionsAt(tree: Tree, file: string): Instructions[] {
  if (!tree.isFile(file)) return [];
  const imports = importsOf(tree, file).map((path) => ({ file: path, body: sourceOf(tree, path) }));
  return [{ kind: 'instructions', id: `instructions:${file}`, file, formats: [], body: sourceOf(tree, file), imports }];
}
