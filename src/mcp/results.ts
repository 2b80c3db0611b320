import { runInNewContext } from 'node:vm';
import { createAjv, describeErrors, dialectOf } from '../model/rules/json-schema.ts';
import { isRecord } from '../util/json.ts';
import type { McpTool } from './calls.ts';
import type { Era } from './session.ts';
import { misfit, RESULT_SHAPES } from './shapes.ts';

/** A schema's pattern can take exponential time. */
const VALIDATE_MS = 3000;

/** The text blocks of a tool's result, or without any its structured content. */
export function resultText(result: unknown): string {
  const { content, structuredContent } = isRecord(result) ? result : {};
  const texts = (Array.isArray(content) ? content : []).map((block) => block?.text ?? block?.resource?.text);
  return texts.filter((text) => typeof text === 'string').join('\n') || (JSON.stringify(structuredContent) ?? '');
}

export function needsInput(result: unknown): boolean {
  return isRecord(result) && result.resultType === 'input_required';
}

export function isToolError(result: unknown): boolean {
  return isRecord(result) && result.isError === true;
}

/** How a tool's result breaks the specification or the tool's own outputSchema, as a sentence. */
export function resultFault(result: unknown, tool: McpTool | undefined, era: Era): string | undefined {
  const shape = misfit(RESULT_SHAPES.call[era], result);
  if (shape) return `The result is malformed: ${shape}.`;
  const { structuredContent } = result as Record<string, unknown>;
  if (era === 'legacy' && structuredContent !== undefined && !isRecord(structuredContent))
    return 'Before 2026-07-28, structuredContent must be an object.';
  if (!isRecord(tool?.outputSchema) || isToolError(result)) return undefined;
  if (structuredContent === undefined) return 'The tool has an outputSchema, but its result has no structuredContent.';
  return mismatch(tool.outputSchema, structuredContent);
}

function mismatch({ $async: _, ...schema }: Record<string, unknown>, value: unknown): string | undefined {
  const dialect = dialectOf(schema);
  if (!dialect) return undefined;
  const ajv = createAjv(dialect);
  try {
    const valid = runInNewContext(
      'validate()',
      { validate: () => ajv.validate(schema, value) },
      { timeout: VALIDATE_MS },
    );
    return valid ? undefined : `structuredContent does not match outputSchema: ${describeErrors(ajv.errors)}.`;
  } catch (error) {
    return `structuredContent cannot be validated with outputSchema: ${(error as Error).message}`;
  }
}
