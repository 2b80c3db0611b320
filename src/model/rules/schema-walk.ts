import { unescape as unescapeUri } from 'node:querystring';
import { isRecord } from '../../util/json.ts';

export type Schema = Record<string, unknown>;

export interface Subschema {
  schema: Schema;
  /** The keyword that holds it, and its name or index there. Empty for the root. */
  steps: string[];
  parent?: Subschema;
  /** How many `properties` lead to it. */
  level: number;
}

const BY_NAME = new Set(['properties', 'patternProperties', 'dependentSchemas', '$defs', 'definitions']);
const IN_PLACE = new Set(
  `items prefixItems additionalItems unevaluatedItems contains additionalProperties unevaluatedProperties propertyNames
  anyOf oneOf allOf not if then else`.split(/\s+/),
);

/** A schema and every schema in it, parents first. Values such as `default` and `enum` are data, and are not entered. */
export function subschemas(root: unknown): Subschema[] {
  const found: Subschema[] = isRecord(root) ? [{ schema: root, steps: [], level: 0 }] : [];
  for (const parent of found) {
    for (const [keyword, value] of Object.entries(parent.schema)) {
      const level = parent.level + (keyword === 'properties' ? 1 : 0);
      const add = (schema: unknown, ...rest: string[]) =>
        isRecord(schema) && found.push({ schema, steps: [keyword, ...rest], parent, level });
      const many = BY_NAME.has(keyword) ? isRecord(value) : IN_PLACE.has(keyword) && Array.isArray(value);
      if (many) for (const [name, schema] of Object.entries(value as object)) add(schema, name);
      else if (IN_PLACE.has(keyword)) add(value);
    }
  }
  return found;
}

export function pathOf(node: Subschema): string[] {
  const reversed: string[] = [];
  for (let at: Subschema | undefined = node; at; at = at.parent) reversed.push(...at.steps.toReversed());
  return reversed.reverse();
}

/** For messages: `properties.tags.items`, or `the root`. */
export function placeOf(node: Subschema): string {
  return pathOf(node).join('.') || 'the root';
}

export function hasType(schema: Schema, type: string): boolean {
  return [schema.type].flat().some((it) => typeof it === 'string' && it.toLowerCase() === type);
}

export function propertyNames(schema: unknown): string[] {
  return isRecord(schema) && isRecord(schema.properties) ? Object.keys(schema.properties) : [];
}

/** What a `$ref` of the form `#/a/b` points at; undefined if nothing. */
export function resolvePointer(root: unknown, ref: string): unknown {
  let at = root;
  for (const step of ref.split('/').slice(1)) {
    const key = unescapeUri(step).replaceAll('~1', '/').replaceAll('~0', '~');
    if (typeof at !== 'object' || at === null || !Object.hasOwn(at, key)) return undefined;
    at = (at as Schema)[key];
  }
  return at;
}

export function isPointer(ref: unknown): ref is string {
  return typeof ref === 'string' && (ref === '#' || ref.startsWith('#/'));
}

/** Describes the first `$ref` that points at nothing in its own schema. */
export function danglingRef(root: unknown): string | undefined {
  const nodes = subschemas(root);
  // An inner `$id` moves the base of the pointers below it.
  if (nodes.some(({ schema, parent }) => parent && typeof schema.$id === 'string')) return undefined;
  const node = nodes.find(({ schema: { $ref } }) => isPointer($ref) && resolvePointer(root, $ref) === undefined);
  return node && `${placeOf(node)} refers to ${node.schema.$ref}, which is not there`;
}

/** Whether following `$ref`s can lead back to a schema that is being read. */
export function isRecursive(root: unknown): boolean {
  const nodes = subschemas(root);
  const next = new Map<unknown, unknown[]>(nodes.map(({ schema }) => [schema, []]));
  for (const { schema, parent, steps } of nodes) {
    if (parent && steps[0] !== '$defs' && steps[0] !== 'definitions') next.get(parent.schema)?.push(schema);
    if (isPointer(schema.$ref)) next.get(schema)?.push(resolvePointer(root, schema.$ref));
  }
  // Take away the schemas that nothing leads to, again and again: only cycles and what they reach are left.
  const incoming = new Map<unknown, number>();
  for (const target of [...next.values()].flat()) incoming.set(target, (incoming.get(target) ?? 0) + 1);
  const free = [...next.keys()].filter((schema) => !incoming.has(schema));
  for (const schema of free) {
    for (const target of next.get(schema) ?? []) {
      const left = (incoming.get(target) ?? 0) - 1;
      incoming.set(target, left);
      if (left === 0) free.push(target);
    }
  }
  return [...incoming.values()].some((count) => count > 0);
}
