import * as z from 'zod';
import type { Era } from './session.ts';

/** The fields that the specification's schema.ts requires or types. Any other field is allowed. */

const record = z.looseObject({});
const text = z.string();
const described = { name: text, title: text.optional(), description: text.optional() };
const implementation = z.object({ name: text, version: text });
const capabilities = z.object({
  tools: record.optional(),
  resources: record.optional(),
  prompts: record.optional(),
  logging: record.optional(),
  completions: record.optional(),
});
const hint = z.boolean().optional();
const base64 = text.regex(/^[A-Za-z0-9+/=\s]*$/, 'expected base64, with no "data:" prefix');

const resourceContents = z
  .object({ uri: text, mimeType: text.optional(), text: text.optional(), blob: base64.optional() })
  .refine((contents) => contents.text !== undefined || contents.blob !== undefined, 'expected text or blob');

const contentBlock = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text }),
  z.object({ type: z.literal(['image', 'audio']), data: base64, mimeType: text }),
  z.object({ type: z.literal('resource_link'), uri: text, name: text }),
  z.object({ type: z.literal('resource'), resource: resourceContents }),
]);

export const ITEM_SHAPES = {
  tools: z.object({
    ...described,
    annotations: z
      .object({ readOnlyHint: hint, destructiveHint: hint, idempotentHint: hint, openWorldHint: hint })
      .optional(),
  }),
  resources: z.object({ ...described, uri: text, mimeType: text.optional() }),
  resourceTemplates: z.object({ ...described, uriTemplate: text, mimeType: text.optional() }),
  prompts: z.object({ ...described, arguments: z.array(z.object({ ...described, required: hint })).optional() }),
};

const complete = { resultType: z.literal('complete') };
const cacheable = { ...complete, ttlMs: z.number().min(0), cacheScope: z.enum(['public', 'private']) };
const byEra = (fields: z.ZodRawShape, modern: z.ZodRawShape): Record<Era, z.ZodType> => ({
  legacy: z.object(fields),
  modern: z.object({ ...fields, ...modern }),
});

export const RESULT_SHAPES = {
  hello: {
    legacy: z.object({
      protocolVersion: text,
      capabilities,
      serverInfo: implementation,
      instructions: text.optional(),
    }),
    modern: z.object({ supportedVersions: z.array(text), capabilities, instructions: text.optional(), ...cacheable }),
  },
  page: byEra({ nextCursor: text.optional() }, cacheable),
  call: byEra({ content: z.array(contentBlock), isError: hint }, complete),
  read: byEra({ contents: z.array(resourceContents) }, cacheable),
  prompt: byEra(
    { messages: z.array(z.object({ role: z.enum(['user', 'assistant']), content: contentBlock })) },
    complete,
  ),
};

export const ERROR_SHAPE = z.object({ code: z.int(), message: text });

/** The first way in which `value` misses its shape, such as `content.0.text: expected string, received number`. */
export function misfit(shape: z.ZodType, value: unknown): string | undefined {
  const issue = shape.safeParse(value, { jitless: true, reportInput: true }).error?.issues[0];
  if (!issue) return undefined;
  const place = issue.path.join('.');
  if (place && issue.input === undefined) return `${place} is missing`;
  return `${place && `${place}: `}${issue.message.replace(/^Invalid \w+: /, '')}`;
}
