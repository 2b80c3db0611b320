import { isUtf8 } from 'node:buffer';
import { readFile, stat } from 'node:fs/promises';
import type * as z from 'zod';
import { LabError, messageOf } from '../contract/errors.ts';
import { didYouMean } from './spelling.ts';
import { decode, withLineFeeds } from './text.ts';
import { parseYamlSource, type YamlSource } from './yaml-source.ts';

const SIZE_LIMIT = 4 * 1024 * 1024;

/** Reads a text file that a user wrote. */
export async function readUserFile(file: string, limit = SIZE_LIMIT): Promise<string> {
  const info = await stat(file).catch((error) => {
    throw new LabError(`${file}: ${error.code === 'ENOENT' ? 'no such file' : messageOf(error)}`, 'Check the path.');
  });
  if (!info.isFile()) throw new LabError(`${file}: not a regular file`, 'Check the path.');
  if (info.size > limit) throw new LabError(`${file}: larger than ${limit / 2 ** 20} MB`, 'Make it smaller.');
  const bytes = await readFile(file);
  if (isUtf8(bytes)) return decode(bytes);
  const line =
    decode(bytes)
      .split('\n')
      .findIndex((text) => text.includes('\ufffd')) + 1;
  throw new LabError(`${file}:${line}: not UTF-8 text (it may be UTF-16 or Windows-1252)`, 'Save it as UTF-8.');
}

export async function readYamlFile<T>(file: string, schema: z.ZodType<T>): Promise<T> {
  return parseYaml(await readUserFile(file), file, schema);
}

/** Parses YAML (so JSON too) against a schema. Errors give the line, and for an unknown key the nearest valid one. */
export function parseYaml<T>(text: string, file: string, schema: z.ZodType<T>): T {
  return parseYamlWithLines(text, file, schema).value;
}

/** As `parseYaml`, for a caller that will point at lines later. */
export function parseYamlWithLines<T>(
  text: string,
  file: string,
  schema: z.ZodType<T>,
): { value: T } & Pick<YamlSource, 'lineOf'> {
  if (text.includes('\0')) throw new LabError(`${file}: not UTF-8 text (it may be UTF-16)`, 'Save it as UTF-8.');
  const source = withLineFeeds(text);
  const { document, error, lineOf } = parseYamlSource(source);
  const hintAt = (line: number) => lineHint(source.split('\n')[line - 1] ?? '');
  if (error)
    throw new LabError(`${file}:${error.line}: ${error.message}`, hintAt(error.line) ?? 'Mend the YAML on that line.');

  let value: unknown;
  try {
    value = document.toJS() ?? {};
  } catch (error) {
    throw new LabError(`${file}: ${messageOf(error)}`, 'Write the values out instead of using aliases.');
  }
  const result = schema.safeParse(value);
  if (result.success) return { value: result.data, lineOf };

  const issue = likeliest(result.error.issues);
  if (issue.code === 'unrecognized_keys') {
    const key = String(issue.keys[0]);
    const valid = keysAt(schema, issue.path);
    throw new LabError(
      `${file}:${lineOf([...issue.path, key])}: unknown key "${key}"`,
      `${didYouMean(key, valid)}Valid keys here: ${valid.join(', ')}.`,
    );
  }
  const field = issue.path.join('.') || 'the file';
  const line = lineOf(issue.path);
  const empty = issue.path.length > 0 && document.hasIn(issue.path) && document.getIn(issue.path) == null;
  const hint = empty ? 'It has no value. Give it one, or leave the key out.' : hintAt(line);
  throw new LabError(`${file}:${line}: ${field}: ${issue.message}`, hint ?? 'Correct that value.');
}

/** What a parser's message would not reveal about a line that was pasted from a page. */
function lineHint(line: string): string | undefined {
  if (line.startsWith('```')) return 'Take out the Markdown code fence.';
  return line.includes('\u00a0') ? 'That line has a no-break space. Type an ordinary one.' : undefined;
}

/** A misspelt key also shows as a missing one, so it goes first. In a union, the branch that got furthest speaks. */
function likeliest(issues: z.core.$ZodIssue[]): z.core.$ZodIssue {
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? (issues[0] as z.core.$ZodIssue);
  if (issue.code !== 'invalid_union') return issue;
  const [branch] = issue.errors
    .filter((branch) => !branch.some(({ code, path }) => code === 'invalid_type' && path.length === 0))
    .toSorted((a, b) => a.length - b.length);
  if (!branch) return issue;
  const inner = likeliest(branch);
  return { ...inner, path: [...issue.path, ...inner.path] };
}

function keysAt(schema: z.core.$ZodType, path: PropertyKey[]): string[] {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  if ('innerType' in def) return keysAt(def.innerType, path);
  if (def.type === 'pipe') return [...keysAt(def.in, path), ...keysAt(def.out, path)];
  if (def.type === 'lazy') return keysAt(def.getter(), path);
  if (def.type === 'union') return [...new Set(def.options.flatMap((option) => keysAt(option, path)))];
  if (def.type === 'array') return keysAt(def.element, path.slice(1));
  if (def.type === 'record') return keysAt(def.valueType, path.slice(1));
  if (def.type !== 'object') return [];
  if (path.length === 0) return Object.keys(def.shape);
  const child = def.shape[String(path[0])];
  return child ? keysAt(child, path.slice(1)) : [];
}
