import { isRecord } from '../../util/json.ts';
import * as is from './conditions.ts';
import type { ProviderRule, RuleTool } from './rule.ts';
import { propertyNames, type Schema, subschemas } from './schema-walk.ts';

const SDK_TYPES = 'openai 7.79.0, resources/shared.d.ts';
const SDK_STRICT = 'openai 7.79.0, lib/transform.js';
const STRICT_PAGE = 'https://platform.openai.com/docs/guides/structured-outputs';
const COUNT_REPORT = 'https://github.com/zed-industries/zed/issues/32946';
const ROOT_REPORT = 'https://github.com/langchain-ai/langchainjs/issues/9804';

/** A function may be declared with no parameters at all. */
const hasSchema = ({ schema }: RuleTool) => schema !== undefined && schema !== null;
const enumOf = (schema: Schema): unknown[] => (Array.isArray(schema.enum) ? schema.enum : []);

const nameLength = {
  id: 'name-length',
  demand: 'takes tool names of at most 64 characters',
  source: SDK_TYPES,
  date: '2026-12',
  tool: is.nameAtMost(64),
};
const toolCount = {
  id: 'tool-count',
  demand: "takes at most 128 tools, the agent's own included",
  source: COUNT_REPORT,
  date: '2026-12',
  list: (tools: RuleTool[]) => is.atMost(128, tools.length, 'tools'),
};

export const openaiRules: ProviderRule[] = [
  {
    id: 'name-characters',
    demand: 'takes only letters, digits, _ and - in a tool name',
    severity: 'fail',
    source: SDK_TYPES,
    date: '2026-12',
    tool: is.nameMatches(/^[\w-]+$/),
  },
  // Both limits are known for Chat Completions, and unconfirmed for Responses.
  { ...nameLength, api: 'chat', severity: 'fail' },
  { ...nameLength, api: 'responses', severity: 'warn' },
  { ...toolCount, api: 'chat', severity: 'fail' },
  { ...toolCount, api: 'responses', severity: 'warn' },
  {
    id: 'root-object',
    demand: 'needs a schema whose root has type "object"',
    severity: 'fail',
    source: ROOT_REPORT,
    date: '2026-12',
    only: hasSchema,
    tool: is.rootIsObject,
  },
  {
    id: 'root-combinator',
    demand: 'takes no oneOf, anyOf, allOf, enum or not at the root of a schema',
    severity: 'fail',
    source: ROOT_REPORT,
    date: '2026-12',
    tool: is.rootLacks('oneOf', 'anyOf', 'allOf', 'enum', 'not'),
  },
  {
    id: 'root-properties',
    demand: 'needs properties, even empty, on a root object',
    severity: 'fail',
    source: 'https://github.com/openai/openai-agents-python/pull/454',
    date: '2026-12',
    tool: ({ schema }) =>
      isRecord(schema) && schema.type === 'object' && !schema.properties ? 'the root has no properties' : undefined,
  },
  {
    id: 'array-items',
    demand: 'needs items on every array',
    severity: 'fail',
    source: 'https://github.com/anomalyco/opencode/issues/20273',
    date: '2026-12',
    tool: is.arraysHaveItems,
  },
  {
    id: 'strict-closed',
    demand: 'needs closed objects in a strict tool',
    severity: 'fail',
    source: SDK_STRICT,
    date: '2026-12',
    only: is.isStrict,
    tool: is.objectsAreClosed,
  },
  {
    id: 'strict-required',
    demand: 'needs every property of a strict tool to be required',
    severity: 'fail',
    source: SDK_STRICT,
    date: '2026-12',
    only: is.isStrict,
    tool: is.everywhere((schema) => {
      const [name] = is.optionalProperties(schema);
      return name === undefined ? undefined : `does not require ${JSON.stringify(name)}`;
    }),
  },
  {
    id: 'strict-keywords',
    demand: 'takes no tuples or external references in a strict tool',
    severity: 'fail',
    source: SDK_STRICT,
    date: '2026-12',
    only: is.isStrict,
    tool: is.everywhere(({ items, prefixItems, $ref }) => {
      if (Array.isArray(items) || prefixItems) return 'is a tuple';
      return typeof $ref === 'string' && !$ref.startsWith('#') ? `refers to ${$ref}` : undefined;
    }),
  },
  {
    id: 'strict-size',
    demand:
      'takes at most 5,000 properties, 10 levels, 1,000 enum values and 120,000 characters of names and values in a strict tool',
    severity: 'warn',
    source: `${STRICT_PAGE}, as quoted by others`,
    date: '2026-12',
    only: is.isStrict,
    tool(tool) {
      const properties = is.total([tool], (schema) => propertyNames(schema).length);
      const levels = subschemas(tool.schema).reduce((most, { level }) => Math.max(most, level), 0);
      const values = is.total([tool], (schema) => enumOf(schema).length);
      const characters = is.total(
        [tool],
        (schema) =>
          [...propertyNames(schema), ...enumOf(schema).filter((value) => typeof value === 'string')].join('').length,
      );
      return (
        is.atMost(5000, properties, 'properties') ??
        is.atMost(10, levels, 'levels') ??
        is.atMost(1000, values, 'enum values') ??
        is.atMost(120_000, characters, 'characters')
      );
    },
  },
];
