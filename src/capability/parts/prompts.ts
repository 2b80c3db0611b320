import { posix } from 'node:path';
import { asRecord } from '../../util/json.ts';
import { asText, asTexts, type Document, readDocument, sourceOf } from '../document.ts';
import { importsOf } from '../imports.ts';
import { readMarkdown } from '../markdown.ts';
import type { Instructions, SlashCommand, Subagent } from '../subject.ts';
import { inside, type Tree } from '../tree.ts';

/** What skills and the command line call a list of tools. In a subagent it shows what its author meant. */
export const ALLOWED_TOOLS: string[] = ['allowed-tools', 'allowedTools', 'allowed_tools'];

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
    const tools = ['tools', ...ALLOWED_TOOLS].map((key) => namesIn(fields[key])).find(Boolean);
    // `Bash(rm *)` takes away some uses of a tool, not the tool.
    const denied = namesIn(asTexts(fields.disallowedTools).map((text) => text.replace(/\w+\([^)]*\)/g, ''))) ?? [];
    // With a memory it is given these, to keep its notes.
    if (fields.memory && tools) tools.push(...['Read', 'Write', 'Edit'].filter((it) => !tools.includes(it)));
    const wants = { tools, denied, skills: namesIn(fields.skills) ?? [], model: asText(fields.model) };
    return [
      {
        kind: 'subagent',
        id: `subagent:${name}`,
        file,
        formats: [],
        name,
        description,
        body,
        wants,
        ...(fields.hooks ? { hasHooks: true } : {}),
      },
    ];
  });
}

/** Subagents in the TOML form, with their prompt under `developer_instructions`. */
export function tomlSubagentsAt(tree: Tree, path: string): Subagent[] {
  return filesAt(tree, path, '.toml').map(({ file }) => {
    const { fields = {} } = readDocument(tree, file) ?? {};
    const name = isPlainName(fields.name) ? fields.name : posix.basename(file, '.toml');
    const [description, body = ''] = [asText(fields.description)?.trim(), asText(fields.developer_instructions)];
    return { kind: 'subagent', id: `subagent:${name}`, file, formats: [], name, description, body };
  });
}

/** A list, or one text such as `Read, Bash(git diff:*)`. Undefined for anything else. */
function namesIn(value: unknown): string[] | undefined {
  if (typeof value !== 'string' && !Array.isArray(value)) return undefined;
  return asTexts(value).flatMap((text) => text.replace(/\([^)]*\)/g, '').match(/[^\s,[\]"']+/g) ?? []);
}

/** Commands that a manifest gives by name, each with a `source` file or its `content`. */
export function namedCommands(tree: Tree, manifest: Document): SlashCommand[] {
  return Object.entries(asRecord(manifest.fields.commands)).flatMap(([name, entry]): SlashCommand[] => {
    const { source, content, description } = asRecord(entry);
    const named = { id: `command:${name}`, name };
    if (typeof content !== 'string') {
      const file = inside('', asText(source) ?? '') ?? '';
      return tree.isFile(file) ? commandsAt(tree, file, 'markdown').map((command) => ({ ...command, ...named })) : [];
    }
    const place = { file: manifest.file, line: manifest.lineOf('commands', name), formats: [] };
    const body = content.replace(/^---\n[\s\S]*?\n---\n/, '');
    return [
      { kind: 'command', ...named, ...place, syntax: 'markdown', inline: true, description: asText(description), body },
    ];
  });
}

export function instructionsAt(tree: Tree, file: string): Instructions[] {
  if (!tree.isFile(file)) return [];
  const imports = importsOf(tree, file).map((path) => ({ file: path, body: sourceOf(tree, path) }));
  return [{ kind: 'instructions', id: `instructions:${file}`, file, formats: [], body: sourceOf(tree, file), imports }];
}
