import * as is from './conditions.ts';
import type { ProviderRule, RuleTool } from './rule.ts';
import { danglingRef, hasType } from './schema-walk.ts';

const SDK_TYPES = '@google/genai 3.6.1, dist/genai.d.ts';
const TYPE_REPORT = 'https://github.com/nanbingxyz/5ire/issues/218';

/** The fields of the SDK's `Schema`, the type of `parameters`. */
const SCHEMA_FIELDS = new Set(
  `anyOf default description enum example format items maxItems maxLength maxProperties maximum minItems minLength
  minProperties minimum nullable pattern properties propertyOrdering required title type`.split(/\s+/),
);
const BESIDE_REF = /^(\$.*|description|default)$/;

const inParameters = (tool: RuleTool) => tool.schemaField === 'parameters';

export const geminiRules: ProviderRule[] = [
  {
    id: 'name-characters',
    demand: 'takes a tool name that starts with a letter or _ and goes on with letters, digits, _, ., : and -',
    severity: 'fail',
    source: SDK_TYPES,
    date: '2026-12',
    tool: is.nameMatches(/^[a-zA-Z_][\w.:-]*$/),
  },
  {
    id: 'name-length',
    demand: 'takes tool names of at most 128 characters',
    severity: 'fail',
    source: SDK_TYPES,
    date: '2026-12',
    tool: is.nameAtMost(128),
  },
  {
    id: 'tool-count',
    demand: "takes at most 512 tools, the agent's own included",
    severity: 'fail',
    source: SDK_TYPES,
    date: '2026-12',
    list: (tools) => is.atMost(512, tools.length, 'tools'),
  },
  {
    id: 'root-object',
    demand: 'needs a parametersJsonSchema whose root has type "object"',
    severity: 'fail',
    source: SDK_TYPES,
    date: '2026-12',
    only: (tool) => !inParameters(tool) && tool.schema !== undefined,
    tool: is.rootIsObject,
  },
  {
    id: 'array-items',
    demand: 'needs items on every array',
    severity: 'warn',
    source: 'https://github.com/DEEIX-AI/DEEIX-Chat/issues/546',
    date: '2026-12',
    tool: is.arraysHaveItems,
  },
  {
    id: 'ref-resolves',
    demand: 'needs every $ref to resolve',
    severity: 'fail',
    source: 'https://github.com/google-gemini/gemini-cli/issues/13326',
    date: '2026-12',
    tool: ({ schema }) => danglingRef(schema),
  },
  {
    id: 'ref-siblings',
    demand: 'takes only description and default beside a $ref',
    severity: 'fail',
    source: 'https://github.com/anomalyco/opencode/issues/12295',
    date: '2026-12',
    tool: is.everywhere((schema) => ('$ref' in schema ? is.lacks((key) => !BESIDE_REF.test(key))(schema) : undefined)),
  },
  {
    id: 'parameters-fields',
    demand: 'takes only the fields of its own Schema type in parameters',
    severity: 'fail',
    source: SDK_TYPES,
    date: '2026-12',
    only: inParameters,
    tool: is.everywhere(is.lacks((keyword) => !SCHEMA_FIELDS.has(keyword))),
  },
  {
    id: 'parameters-key',
    demand: 'takes in parameters only names of at most 64 letters, digits and _ that start with no digit',
    severity: 'warn',
    source: SDK_TYPES,
    date: '2026-12',
    only: inParameters,
    tool: is.keysMatch(/^[a-zA-Z_]\w{0,63}$/),
  },
  {
    id: 'parameters-type',
    demand: 'takes one type, not a list, in parameters',
    severity: 'fail',
    source: SDK_TYPES,
    date: '2026-12',
    only: inParameters,
    tool: is.everywhere(({ type }) => (Array.isArray(type) ? `has type ${JSON.stringify(type)}` : undefined)),
  },
  {
    id: 'parameters-enum',
    demand: 'takes in parameters only enums of strings, on a string or an integer',
    severity: 'warn',
    source: TYPE_REPORT,
    date: '2026-12',
    only: inParameters,
    tool: is.everywhere((schema) => {
      if (!Array.isArray(schema.enum)) return undefined;
      if (schema.enum.some((value) => typeof value !== 'string')) return 'has an enum value that is no string';
      return hasType(schema, 'string') || hasType(schema, 'integer') ? undefined : 'has an enum on another type';
    }),
  },
];
