import { isRecord } from '../../util/json.ts';
import type { RuleTool, Test } from './rule.ts';
import { hasType, placeOf, propertyNames, type Schema, subschemas } from './schema-walk.ts';

/** The tests that the providers' rules are built from. */

export const isStrict = (tool: RuleTool): boolean => tool.strict === true;

export function nameMatches(pattern: RegExp): Test<RuleTool> {
  return ({ name, namespace }) => {
    if (!pattern.test(name)) return `the name is ${JSON.stringify(name)}`;
    if (namespace !== undefined && !pattern.test(namespace)) return `the namespace is ${JSON.stringify(namespace)}`;
    return undefined;
  };
}

export function nameAtMost(limit: number): Test<RuleTool> {
  return ({ name }) => (name.length > limit ? `the name has ${name.length} characters` : undefined);
}

export function keysMatch(pattern: RegExp): Test<RuleTool> {
  return ({ schema }) => {
    const key = propertyNames(schema).find((name) => !pattern.test(name));
    return key === undefined ? undefined : `a key is ${JSON.stringify(key)}`;
  };
}

export const rootIsObject: Test<RuleTool> = ({ schema }) => {
  if (!isRecord(schema)) return 'the schema is missing, or is no JSON object';
  if (schema.type === undefined) return 'the root has no type';
  return schema.type === 'object' ? undefined : `the root has type ${JSON.stringify(schema.type)}`;
};

export function rootLacks(...keywords: string[]): Test<RuleTool> {
  return ({ schema }) => {
    const keyword = keywords.find((name) => isRecord(schema) && name in schema);
    return keyword && `the root has ${keyword}`;
  };
}

/** Applies `test` at every depth. What it says follows the place: "properties.tags " + "has no items". */
export function everywhere(test: Test<Schema>): Test<RuleTool> {
  return ({ schema }) => {
    for (const node of subschemas(schema)) {
      const finding = test(node.schema);
      if (finding) return `${placeOf(node)} ${finding}`;
    }
    return undefined;
  };
}

export function lacks(isBanned: (keyword: string) => boolean): Test<Schema> {
  return (schema) => {
    const banned = Object.keys(schema).filter(isBanned);
    return banned.length > 0 ? `has ${banned.join(', ')}` : undefined;
  };
}

export const arraysHaveItems = everywhere((schema) =>
  hasType(schema, 'array') && schema.items === undefined ? 'is an array without items' : undefined,
);

export const objectsAreClosed = everywhere((schema) =>
  hasType(schema, 'object') && schema.additionalProperties !== false ? 'lacks additionalProperties: false' : undefined,
);

/** Sums `count` over every schema of the tools. */
export function total(tools: RuleTool[], count: (schema: Schema) => number): number {
  return tools.flatMap((tool) => subschemas(tool.schema)).reduce((sum, { schema }) => sum + count(schema), 0);
}

export function atMost(limit: number, count: number, things: string): string | undefined {
  return count > limit ? `there are ${count.toLocaleString('en')} ${things}` : undefined;
}

export function optionalProperties(schema: Schema): string[] {
  const required = new Set(Array.isArray(schema.required) ? schema.required : []);
  return propertyNames(schema).filter((name) => !required.has(name));
}

/** The first item of each key that occurs more than once, with how often it does. */
export function repeats<Item>(items: Item[], keyOf: (item: Item) => unknown): [Item, number][] {
  const seen = new Map<unknown, [Item, number]>();
  for (const item of items) {
    const [first, count] = seen.get(keyOf(item)) ?? [item, 0];
    seen.set(keyOf(item), [first, count + 1]);
  }
  return [...seen.values()].filter(([, count]) => count > 1);
}
