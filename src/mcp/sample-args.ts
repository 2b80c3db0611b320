import { asRecord } from '../util/json.ts';

const MAX_DEPTH = 8;
const MAX_ITEMS = 20;
/** By a string's format, or else a word in its name. Nothing listens on the discard port. */
const TEXTS: [RegExp, string][] = [
  [/^date-time$/, '2024-01-02T03:04:05Z'],
  [/^date$/, '2024-01-02'],
  [/^uuid$/, '00000000-0000-4000-8000-000000000000'],
  [/email/i, 'someone@example.com'],
  [/url|uri/i, 'http://127.0.0.1:9/'],
  [/path|dir/i, '.'],
];

/** The least that a JSON Schema asks for, from its defaults, examples and enums where it has any. */
export function sampleOf(root: unknown): unknown {
  let budget = 1000;
  function sample(schema: unknown, name: string, depth: number): unknown {
    const { type, required, properties, items, anyOf, oneOf, allOf, $ref, ...rest } = asRecord(schema);
    const [given] = [rest.const, rest.default, ...[rest.examples, rest.enum].flat()].filter(
      (it) => it !== undefined && it !== null,
    );
    if (given !== undefined || depth > MAX_DEPTH || --budget < 0) return given;
    const branch =
      typeof $ref === 'string'
        ? pointedAt($ref, root)
        : [anyOf, oneOf, allOf].flat().find((it) => it && asRecord(it).type !== 'null');
    if (!type && branch) return sample(branch, name, depth + 1);
    const count = (least: unknown) => Math.min(MAX_ITEMS, Math.max(1, Number(least) || 1));
    // Gemini writes types in capitals.
    switch (String([type ?? (properties ? 'object' : '')].flat().find((it) => it !== 'null')).toLowerCase()) {
      case 'object': {
        const keys = (Array.isArray(required) ? required : []).map(String);
        return Object.fromEntries(keys.map((key) => [key, sample(asRecord(properties)[key], key, depth + 1)]));
      }
      case 'array':
        return Array.from({ length: count(rest.minItems) }, () => sample(items, name, depth + 1));
      case 'number':
      case 'integer':
        return numberIn(rest);
      case 'boolean':
        return false;
      default: {
        const text = [String(rest.format), name]
          .map((it) => TEXTS.find(([pattern]) => pattern.test(it))?.[1])
          .find(Boolean);
        return (text ?? 'hello').padEnd(count(rest.minLength), 'o').slice(0, Number(rest.maxLength) || undefined);
      }
    }
  }
  return sample(root, '', 0);
}

function pointedAt(reference: string, root: unknown): unknown {
  return reference
    .split('/')
    .slice(1)
    .reduce((inner, key) => asRecord(inner)[key], root);
}

/** 1, or the nearest number to it that the bounds allow. */
function numberIn({ minimum, exclusiveMinimum, maximum, exclusiveMaximum }: Record<string, unknown>): number {
  const bound = (closed: unknown, open: unknown, step: number) =>
    typeof open === 'number' ? open + step : typeof closed === 'number' ? closed : -step * Infinity;
  return Math.min(Math.max(1, bound(minimum, exclusiveMinimum, 1)), bound(maximum, exclusiveMaximum, -1));
}
