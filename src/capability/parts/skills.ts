import { posix } from 'node:path';
import { asText, asTexts } from '../document.ts';
import { readMarkdown } from '../markdown.ts';
import type { Skill } from '../subject.ts';
import type { Tree } from '../tree.ts';

/** A folder's SKILL.md, in whatever letter case it was saved. */
export function skillFile(tree: Tree, dir: string): string | undefined {
  return tree.list(dir).find((path) => /(^|\/)skill\.md$/i.test(path) && tree.isFile(path));
}

/** The skill that `dir` is, if it is one. `rootName` is the name of the tree's own folder. */
export function skillAt(tree: Tree, dir: string, rootName: string): Skill[] {
  const file = skillFile(tree, dir);
  if (!file) return [];
  const { fields, body } = readMarkdown(tree, file);
  const folder = dir ? posix.basename(dir) : rootName;
  return [
    {
      kind: 'skill',
      id: `skill:${folder}`,
      file,
      formats: [],
      folder,
      dir,
      name: asText(fields.name),
      description: asText(fields.description)?.trim() || undefined,
      body,
      hidden: /^(true|yes|on|1)$/i.test(asTexts(fields['disable-model-invocation'])[0] ?? ''),
      keys: Object.keys(fields),
      conditional: fields.paths !== undefined,
    },
  ];
}

/** `dir` if it is a skill, else the skills directly in it. */
export function skillsIn(tree: Tree, dir: string, rootName: string): Skill[] {
  const dirs = skillFile(tree, dir) ? [dir] : tree.list(dir);
  return dirs.flatMap((each) => skillAt(tree, each, rootName));
}

/** The skills at any depth. Nothing inside a skill is another skill. */
export function skillsBelow(tree: Tree, dir: string, rootName: string): Skill[] {
  return tree
    .folders(dir, (folder) => skillFile(tree, folder) !== undefined)
    .flatMap((folder) => skillAt(tree, folder, rootName));
}
