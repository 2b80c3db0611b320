import { isUtf8 } from 'node:buffer';
import { asText } from '../document.ts';
import type { Markdown } from '../markdown.ts';
import type { Tree } from '../tree.ts';
import type { Flag, LintFindings } from './finding.ts';
import type { Quirk } from './rules.ts';

export function hasByteOrderMark(bytes: Buffer): boolean {
  return bytes.toString('utf8', 0, 3) === '\ufeff';
}

/** Returns whether the file is text that can be read on. */
export function* lintEncoding(bytes: Buffer, flag: Flag): LintFindings<boolean> {
  if (isUtf8(bytes) && !bytes.includes(0)) return true;
  yield flag('encoding', 1, 'Its file is not UTF-8 text.', 'Save it as UTF-8, without a byte-order mark.');
  return false;
}

/** How a Markdown part is saved. Returns whether there are fields to judge. */
export function* lintFrontmatter(tree: Tree, markdown: Markdown, flag: Flag, required: boolean): LintFindings<boolean> {
  const { file, frontmatter, fault, fields } = markdown;
  const bytes = tree.bytes(file);
  if (!(yield* lintEncoding(bytes, flag))) return false;
  if (hasByteOrderMark(bytes)) {
    yield flag('byte-order-mark', 1, 'Its file starts with a byte-order mark.', 'Save it as UTF-8 without one.');
  }
  if (frontmatter === 'late') {
    yield flag('frontmatter', 1, 'Blank space comes before its frontmatter.', 'Make --- the very first line.');
  } else if (frontmatter === 'unclosed') {
    yield flag('frontmatter', 1, 'Its frontmatter is never closed.', 'Add a line of --- after the last field.');
    return false;
  } else if (frontmatter === 'none') {
    const fix = 'Start the file with name and description, between two lines of ---.';
    if (required) yield flag('frontmatter', 1, 'It has no frontmatter.', fix);
    return false;
  }

  const lines = tree.text(file).split('\n');
  if (fault) {
    const [message, fix, quirk] = explainFault(lines[fault.line - 1] ?? '', fault.message);
    yield { ...flag('frontmatter-yaml', fault.line, message, fix), quirk };
  } else if (/^description:\s+[^\s"'>|#].*\s#\S/.test(lines[markdown.lineOf('description') - 1] ?? '')) {
    const message = 'Its description has an unquoted " #", and YAML reads the rest of the line as a comment.';
    yield flag('description-comment', ['description'], message, 'Put the description in double quotes.');
  }
  if (typeof fields['argument-hint'] === 'object' && fields['argument-hint'] !== null) {
    const message = 'Its argument-hint is in unquoted brackets, so YAML does not read it as text.';
    yield flag('argument-hint', ['argument-hint'], message, 'Put it in quotes: argument-hint: "[file]".');
  }
  return !fault || Object.keys(fields).length > 0;
}

function explainFault(line: string, reason: string): [message: string, fix: string, quirk?: Quirk] {
  const [, key, value = ''] = /^([\w-]+):\s+(.*)/.exec(line) ?? [];
  const fix = `Put the ${key} in double quotes.`;
  if (/^[[{]/.test(value)) return [`Its ${key} starts with an unquoted bracket, which is not valid YAML there.`, fix];
  if (/^[^"'].*:(\s|$)/.test(value))
    return [`Its ${key} has an unquoted colon, which is not valid YAML.`, fix, 'unquoted-colon'];
  if (/alias/i.test(reason)) return [`Its frontmatter cannot be read: ${reason}.`, 'Write the values out, in quotes.'];
  return [`Its frontmatter is not valid YAML: ${reason}.`, 'Mend the YAML on that line.'];
}

/** A field that must be text with something in it. */
export function* requireText({ fields }: Markdown, key: 'name' | 'description', flag: Flag): LintFindings {
  const value = fields[key];
  if (asText(value)?.trim()) return;
  const example = key === 'name' ? 'in lower case, with hyphens' : 'saying what it does and when to use it';
  yield value === undefined || value === null || typeof value === 'string'
    ? flag(`${key}-missing`, [key], `It has no ${key}.`, `Add "${key}:" to the frontmatter, ${example}.`)
    : flag(`${key}-missing`, [key], `YAML does not read its ${key} as text.`, `Put the ${key} in double quotes.`);
}
