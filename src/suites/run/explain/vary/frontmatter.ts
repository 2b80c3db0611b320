/** Each field of a Markdown part's frontmatter: written another way, cut short, or left out. */
import { posix } from 'node:path';
import { rewriting, type Suspect, type Variation } from '../variation.ts';

const FRONTMATTER = /^(\ufeff?\s*---[ \t]*\r?\n)([\s\S]*?\n)(?=---)/;
/** A key, with the lines that are indented under it. */
const FIELD = /^([\w-]+):[ \t]*(.*?)\r?\n((?:[ \t-].*\r?\n|\r?\n)*)/gm;
const SHORT = 200;

export function changingField(file: string, key: string, change: (end: string) => string): Variation['apply'] {
  return rewriting(file, (text) =>
    text.replace(FRONTMATTER, (_, opening: string, fields: string) => {
      const end = opening.endsWith('\r\n') ? '\r\n' : '\n';
      const isThere = [...fields.matchAll(FIELD)].some(([, name]) => name === key);
      const rest = fields.replace(FIELD, (whole, name) => (name === key ? change(end) : whole));
      return opening + (isThere ? '' : change(end)) + rest;
    }),
  );
}

export function* varyFrontmatter({ part, tree, pathOf }: Suspect): Generator<Variation> {
  const file = tree.get(pathOf(part.file))?.path ?? '';
  if (!/\.md$/i.test(file) || part.kind === 'instructions') return;
  const text = tree.text(file);
  const [, opening = '', source = ''] = FRONTMATTER.exec(text) ?? [];
  const fields = [...source.matchAll(FIELD)].map(({ 1: key = '', 2: value = '', 3: rest = '', index }) => {
    const line = (opening + source.slice(0, index)).split('\n').length;
    return { key, value: value.trim(), isOneLine: rest.trim() === '', line };
  });
  const vary = (
    key: string,
    cause: string,
    change: string,
    value: string | undefined,
    keepsMeaning: boolean,
  ): Variation => ({
    ...{ cause, change, file, keepsMeaning },
    line: fields.find((field) => field.key === key)?.line ?? 1,
    apply: changingField(file, key, (end) => (value === undefined ? '' : `${key}: ${value}${end}`)),
  });
  const name = part.kind === 'skill' ? part.folder : posix.basename(file).replace(/(\.agent)?\.md$/, '');

  if (!opening) {
    const fields = `---\nname: ${name}\ndescription: What ${name} is for.\n---\n`;
    const cause = 'that the file has no frontmatter';
    yield {
      cause,
      change: 'giving it some',
      file,
      line: 1,
      keepsMeaning: false,
      apply: rewriting(file, (it) => fields + it),
    };
    return;
  }
  for (const { key, value, isOneLine } of fields) {
    if (!isOneLine || /^["'|>]|^[\w ./-]*$/.test(value)) continue;
    // Quotes around a list of tools would make it one tool.
    const isText = !/^[[{]/.test(value) || /description|hint/.test(key);
    // What follows ` #` may be a comment.
    const isSame = isText && !/\s#/.test(value);
    yield vary(key, `the unquoted value of \`${key}\``, 'putting it in quotes', JSON.stringify(value), isSame);
    if (/tools|skills/i.test(key) && /^[^[{(]*,[^(]*$/.test(value))
      yield vary(key, `that \`${key}\` is one text, and no list`, 'writing it as a list', `[${value}]`, true);
  }
  const named = fields.find(({ key }) => key === 'name');
  if (part.kind !== 'command' && named?.value !== name)
    yield vary('name', named ? 'the value of `name`' : 'that it has no `name`', `setting it to ${name}`, name, !named);
  if (part.kind !== 'command' && !fields.some(({ key }) => key === 'description'))
    yield vary('description', 'that it has no `description`', 'giving it one', `What ${name} is for.`, false);
  const { description = '' } = 'description' in part ? part : {};
  if (description.length > SHORT) {
    const cause = `the length of \`description\`, ${description.length} characters`;
    yield vary('description', cause, `cutting it to ${SHORT}`, JSON.stringify(description.slice(0, SHORT)), false);
  }
  for (const { key } of fields.filter(({ key }) => key !== 'name' && key !== 'description'))
    yield vary(key, `the field \`${key}\``, 'leaving it out', undefined, false);
  if (description)
    yield vary('description', 'the text of `description`', 'putting plain words in its place', 'A part.', false);
}
