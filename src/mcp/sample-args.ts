import { asRecord } from '../util/json.ts';

const MAX_DEPTH = 6;
/** By a word in a property's name. Nothing listens on the discard port. */
const TEXTS: [RegExp, string][] = [
  [/url|uri/i, 'http://127.0.0.1:9/'],
  [/path|dir/i, '.'],
];

/** The least that a JSON Schema asks for, from its defaults, examples and enums where it has any. */
export function sampleOf(schema: unknown, name = '', depth = 0): unknown {
  const { type, required, properties, items, anyOf, oneOf, minimum, ...rest } = asRecord(schema);
  const [given] = [rest.const, rest.default, ...[rest.examples, rest.enum].flat()].filter((it) => it !== undefined);
  if (given !== undefined || depth > MAX_DEPTH) return given;
  const [branch] = [anyOf, oneOf].flat().filter(Boolean);
  if (!type && branch) return sampleOf(branch, name, depth + 1);
  // Gemini writes types in capitals.
  switch (String([type].flat()[0]).toLowerCase()) {
    case 'object':
      return Object.fromEntries(
        [required ?? []]
          .flat()
          .map((key) => [key, sampleOf(asRecord(properties)[String(key)], String(key), depth + 1)]),
      );
    case 'array':
      return [sampleOf(items, name, depth + 1)];
    case 'number':
    case 'integer':
      return minimum ?? 1;
    case 'boolean':
      return false;
    default:
      return TEXTS.find(([pattern]) => pattern.test(name))?.[1] ?? 'hello';
  }
}
