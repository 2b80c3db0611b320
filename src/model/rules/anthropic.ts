import { isRecord } from '../../util/json.ts';
import * as is from './conditions.ts';
import { invalidity } from './json-schema.ts';
import type { ProviderRule } from './rule.ts';
import { isRecursive } from './schema-walk.ts';

const TOOLS_PAGE = 'https://platform.claude.com/docs/agents-and-tools/tool-use/define-tools';
const STRICT_GUIDE = 'https://github.com/anthropics/skills/blob/main/skills/claude-api/shared/tool-use-concepts.md';
const STRICT_PAGE = 'https://platform.claude.com/docs/en/build-with-claude/structured-outputs';
const BOUNDS = /^(minimum|maximum|exclusiveMinimum|exclusiveMaximum|multipleOf|minLength|maxLength)$/;

export const anthropicRules: ProviderRule[] = [
  {
    id: 'name-characters',
    demand: 'takes only letters, digits, _ and - in a tool name',
    severity: 'fail',
    source: TOOLS_PAGE,
    date: '2026-12',
    tool: is.nameMatches(/^[\w-]+$/),
  },
  {
    id: 'name-length',
    demand: 'takes tool names of at most 128 characters',
    severity: 'fail',
    source: TOOLS_PAGE,
    date: '2026-12',
    tool: is.nameAtMost(128),
  },
  {
    id: 'name-unique',
    demand: 'takes each tool name once',
    severity: 'fail',
    source: 'https://github.com/anthropics/claude-code/issues/10687',
    date: '2026-12',
    among: (tools) => is.repeats(tools, ({ name }) => name).map(([tool, n]) => [tool, `${n} tools have this name`]),
  },
  {
    id: 'reference-length',
    demand: 'takes at most 64 characters in the name of a tool found by tool search',
    severity: 'warn',
    source: 'https://github.com/anthropics/claude-code/issues/23149',
    date: '2026-12',
    only: (tool) => tool.referenced === true,
    tool: is.nameAtMost(64),
  },
  {
    id: 'root-object',
    demand: 'needs a schema whose root has type "object"',
    severity: 'fail',
    source: '@anthropic-ai/sdk 1.25.0, resources/messages/messages.d.ts',
    date: '2026-12',
    tool: is.rootIsObject,
  },
  {
    id: 'root-combinator',
    demand: 'takes no oneOf, anyOf or allOf at the root of a schema',
    severity: 'fail',
    source: 'https://github.com/makenotion/notion-mcp-server/issues/341',
    date: '2026-12',
    tool: is.rootLacks('oneOf', 'anyOf', 'allOf'),
  },
  {
    id: 'property-key',
    demand: 'takes only 1 to 64 letters, digits, _, . and - in a top-level property key',
    severity: 'fail',
    source: 'https://github.com/freee/freee-mcp/issues/15',
    date: '2026-12',
    tool: is.keysMatch(/^[\w.-]{1,64}$/),
  },
  {
    id: 'schema-valid',
    demand: 'needs a schema that is valid JSON Schema 2020-12',
    severity: 'fail',
    source: 'https://github.com/modelcontextprotocol/typescript-sdk/issues/745',
    date: '2026-12',
    only: ({ schema }) => isRecord(schema),
    tool: ({ schema }) => invalidity(schema, '2020-12'),
  },
  {
    id: 'strict-closed',
    demand: 'needs closed objects in a strict tool',
    severity: 'fail',
    source: STRICT_GUIDE,
    date: '2026-12',
    only: is.isStrict,
    tool: is.objectsAreClosed,
  },
  {
    id: 'strict-recursion',
    demand: 'takes no recursive schema in a strict tool',
    severity: 'fail',
    source: STRICT_GUIDE,
    date: '2026-12',
    only: is.isStrict,
    tool: ({ schema }) => (isRecursive(schema) ? 'a $ref leads back to itself' : undefined),
  },
  {
    id: 'strict-bounds',
    demand: 'takes no bounds on numbers or string lengths in a strict tool',
    severity: 'fail',
    source: STRICT_GUIDE,
    date: '2026-12',
    only: is.isStrict,
    tool: is.everywhere(is.lacks((keyword) => BOUNDS.test(keyword))),
  },
  {
    id: 'strict-size',
    demand: 'takes at most 24 optional and 16 union-typed parameters in the strict tools of a request',
    severity: 'warn',
    source: `${STRICT_PAGE}, as quoted by others`,
    date: '2026-12',
    only: is.isStrict,
    list(tools) {
      const optional = is.total(tools, (schema) => is.optionalProperties(schema).length);
      const unions = is.total(tools, (schema) => Number('anyOf' in schema || Array.isArray(schema.type)));
      return is.atMost(24, optional, 'optional ones') ?? is.atMost(16, unions, 'unions');
    },
  },
];
