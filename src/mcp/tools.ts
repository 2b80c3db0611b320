import { repeats } from '../model/rules/conditions.ts';
import { dialectOf, invalidity } from '../model/rules/json-schema.ts';
import { danglingRef } from '../model/rules/schema-walk.ts';
import { isRecord } from '../util/json.ts';
import type { McpTool } from './calls.ts';
import type { Era } from './session.ts';
import { ITEM_SHAPES, misfit } from './shapes.ts';

/** What breaks the MCP specification in a tool list, each as a sentence. */
export function toolFaults(tools: McpTool[]): { tool: string; message: string }[] {
  return [
    ...tools.flatMap((tool) => definitionFaults(tool, 'legacy').map((message) => ({ tool: tool.name, message }))),
    ...repeats(tools, ({ name }) => name).map(([{ name }, n]) => ({
      tool: name,
      message: `${n} tools have this name.`,
    })),
  ];
}

export function definitionFaults(tool: McpTool, era: Era): string[] {
  const shape = misfit(ITEM_SHAPES.tools, tool);
  return [
    shape && `The definition is malformed: ${shape}.`,
    schemaFault('inputSchema', tool.inputSchema, true),
    // From 2026-07-28 a tool may return any JSON value.
    tool.outputSchema !== undefined && schemaFault('outputSchema', tool.outputSchema, era === 'legacy'),
  ].filter((fault) => typeof fault === 'string');
}

function schemaFault(field: string, schema: unknown, needsObjectRoot: boolean): string | undefined {
  if (!isRecord(schema)) return `${field} is ${schema === undefined ? 'missing' : 'no JSON object'}.`;
  if (needsObjectRoot && schema.type !== 'object') {
    const found = schema.type === undefined ? 'it has no type' : `it has ${JSON.stringify(schema.type)}`;
    return `The root of ${field} must have type "object", and ${found}.`;
  }
  const dialect = dialectOf(schema);
  const invalid = dialect && invalidity(schema, dialect);
  if (invalid) return `${field} is not valid JSON Schema ${dialect}: ${invalid}.`;
  const dangling = danglingRef(schema);
  return dangling && `In ${field}, ${dangling}.`;
}
