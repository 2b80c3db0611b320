import { posix } from 'node:path';
import { distance } from 'fastest-levenshtein';
import { isRecord } from '../../util/json.ts';
import { grouped } from '../../util/text.ts';
import { type Markdown, readMarkdown } from '../markdown.ts';
import { partsOf, type Skill } from '../subject.ts';
import { type Flag, flagger, type LintFindings, type LintScope } from './finding.ts';
import { lintFrontmatter, requireText } from './frontmatter.ts';
import { lintAmounts } from './placeholders.ts';
import { lintReferences } from './references.ts';

const MAX = { name: 64, description: 1024, compatibility: 500, lines: 500, listing: 15_000 };
const NAME = /^[\p{Ll}\p{Lo}\p{N}]+(-[\p{Ll}\p{Lo}\p{N}]+)*$/u;
const FIELDS = [
  ...['name', 'description', 'license', 'compatibility', 'metadata', 'allowed-tools'],
  ...['argument-hint', 'disable-model-invocation', 'user-invocable'],
];

const lengthOf = (text: string) => [...text].length;

export function* lintSkills({ subject, tree }: LintScope): LintFindings {
  const named = new Map<string, Skill>();
  let listing = 0;
  for (const skill of partsOf(subject.parts, 'skill')) {
    const markdown = readMarkdown(tree, skill.file);
    const flag = flagger(markdown, skill.id);
    const fileName = posix.basename(skill.file);
    if (fileName !== 'SKILL.md')
      yield flag('skill-file-name', 1, `Its file is named ${fileName}.`, 'Rename it SKILL.md.');
    if (tree.isLink(skill.file)) {
      yield flag(
        'skill-file-link',
        1,
        'Its SKILL.md is a symbolic link.',
        'Make it a regular file, or link the folder.',
      );
    }
    if (
      subject.manifests.some(({ format }) => format !== 'opencode-plugin') &&
      skill.formats.length === 0 &&
      !skill.place
    ) {
      const fix = 'Move its folder directly under skills/, or list it under "skills" in the manifest.';
      yield {
        ...flag('skill-unlisted', 1, 'No manifest of the plugin includes it.', fix),
        formats: subject.manifests.map(({ format }) => format),
      };
    }
    if (yield* lintFrontmatter(tree, markdown, flag, true)) {
      yield* lintName(skill, markdown, flag);
      yield* lintFields(skill, markdown, flag);
    }
    yield* lintBody(markdown, flag);
    yield* lintAmounts(markdown, flag);
    yield* lintReferences(tree, skill, markdown, flag);

    const twin = named.get(skill.name ?? '');
    if (twin && twin.id !== skill.id) {
      yield flag('name-duplicate', ['name'], `It has the same name as ${twin.file}.`, 'Give each skill its own name.');
    } else if (skill.name) named.set(skill.name, skill);

    const before = listing;
    if (!skill.hidden) listing += lengthOf(skill.folder + (skill.description ?? ''));
    if (before <= MAX.listing && listing > MAX.listing && before > 0) {
      const message = `With it, the skills' names and descriptions pass ${grouped(MAX.listing)} characters, where agents start to leave some out.`;
      yield flag('skill-budget', ['description'], message, 'Shorten the descriptions, or split the collection.');
    }
  }
}

function* lintName({ name, folder }: Skill, markdown: Markdown, flag: Flag): LintFindings {
  yield* requireText(markdown, 'name', flag);
  if (!name?.trim()) return;
  const normal = name.normalize('NFKC');
  if (lengthOf(normal) > MAX.name) {
    yield flag(
      'name-format',
      ['name'],
      `Its name is over ${MAX.name} characters (${lengthOf(normal)}).`,
      'Shorten it.',
    );
  } else if (!NAME.test(normal)) {
    const slug =
      normal
        .toLowerCase()
        .match(/[\p{L}\p{N}]+/gu)
        ?.join('-') ?? 'my-skill';
    const message = `Its name, "${name}", is not lower-case letters and digits joined by single hyphens.`;
    yield flag('name-format', ['name'], message, `Name it ${slug}.`);
  } else if (normal !== folder.normalize('NFKC')) {
    const message = `Its name, "${name}", differs from its folder's, "${folder}", and agents disagree on which to use.`;
    yield flag('name-folder', ['name'], message, 'Rename one to match the other.');
  }
}

function* lintFields({ description = '' }: Skill, markdown: Markdown, flag: Flag): LintFindings {
  yield* requireText(markdown, 'description', flag);
  if (lengthOf(description) > MAX.description) {
    const message = `Its description is over ${grouped(MAX.description)} characters (${grouped(lengthOf(description))}).`;
    yield flag('description-length', ['description'], message, 'Shorten it, and move the detail into the body.');
  }
  for (const key of Object.keys(markdown.fields).filter((each) => !FIELDS.includes(each))) {
    const meant = FIELDS.find((field) => distance(field, key.toLowerCase()) <= Math.min(2, field.length / 5));
    if (meant)
      yield flag('field-misspelt', [key], `Its frontmatter has "${key}", which no agent reads.`, `Write "${meant}".`);
  }
  // Frontmatter that is not YAML has no types.
  if (markdown.fault) return;
  const isText = (value: unknown) => typeof value === 'string';
  const types: [string, (value: unknown) => boolean, string][] = [
    ['license', isText, 'text'],
    ['allowed-tools', isText, 'one string, with spaces between the tools'],
    [
      'metadata',
      (value) => isRecord(value) && Object.values(value).every(isText),
      'a map whose values are all strings',
    ],
    [
      'compatibility',
      (value) => isText(value) && value !== '' && lengthOf(value) <= MAX.compatibility,
      `text of 1 to ${MAX.compatibility} characters`,
    ],
  ];
  for (const [key, holds, wanted] of types) {
    if (!(key in markdown.fields) || holds(markdown.fields[key])) continue;
    yield flag('field-type', [key], `Its ${key} is not what Agent Skills specifies.`, `Write it as ${wanted}.`);
  }
}

function* lintBody({ body, bodyLine }: Markdown, flag: Flag): LintFindings {
  const lines = bodyLine - 1 + body.trimEnd().split('\n').length;
  if (!body.trim())
    yield flag('body-empty', bodyLine - 1 || 1, 'It has no instructions.', 'Write them below the frontmatter.');
  else if (lines > MAX.lines) {
    const message = `Its SKILL.md is over ${MAX.lines} lines, all of which go into the context when it is used.`;
    yield flag('skill-length', MAX.lines + 1, message, 'Move detail into files that it links to.');
  }
}
