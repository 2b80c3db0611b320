import * as z from 'zod';
import { listOf } from './protocol.ts';

export const SETTINGS_FILE = 'conformance.yaml';

export const scalar = z.union([z.string(), z.number(), z.boolean()], 'is missing, or is not text').transform(String);
export const stringMap = z
  .record(z.string(), scalar)
  .nullish()
  .transform((map) => map ?? {});
const content = z
  .union([z.string(), z.record(z.string(), z.unknown()), z.array(z.unknown())])
  .transform((value) => (typeof value === 'string' ? value : JSON.stringify(value)));
const token = z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/, 'must be one word');

const httpSchema = z.strictObject({
  port: z.union([z.int().min(1).max(65535), z.literal('${port}')], 'must be a port number, or ${port}').optional(),
  method: token.default('POST'),
  path: z
    .string()
    .regex(/^\/[!-~]*$/, 'must start with / and be URL-encoded')
    .default('/'),
  headers: z.record(token, scalar.pipe(z.string().regex(/^[ -~]*$/, 'must be one line of ASCII'))).default({}),
  body: content.default(''),
  sign: z
    .strictObject({
      header: token,
      secret: scalar,
      prefix: z.string().default(''),
      algorithm: z.enum(['sha1', 'sha256', 'sha512']).default('sha256'),
      encoding: z.enum(['hex', 'base64']).default('hex'),
    })
    .optional(),
});
export type HttpStimulus = z.infer<typeof httpSchema>;

const stimulusSchema = z
  .strictObject({
    http: httpSchema.optional(),
    file: z
      .strictObject({
        path: z.string().regex(/^(?!\/|(.*\/)?\.\.(\/|$)).+$/, "must be relative, inside the plugin's working folder"),
        content: content.default(''),
      })
      .optional(),
    command: z.array(scalar).min(1).optional(),
    expect: scalar.optional(),
  })
  .refine((it) => [it.http, it.file, it.command].filter(Boolean).length === 1, 'give one of http, file and command');
export type Stimulus = z.infer<typeof stimulusSchema>;

export const settingsSchema = z.strictObject({
  plugin: z.string().min(1).optional(),
  args: listOf(scalar),
  env: stringMap,
  config: z.record(z.string(), z.unknown()).optional(),
  stimulus: stimulusSchema.optional(),
});
export type PluginSettings = z.infer<typeof settingsSchema>;

/** What `${name}` stands for in one launch. */
export type Placeholders = Record<'port' | 'dir' | 'mock', string>;

/** Fills the placeholders in every string of a JSON value. */
export function fill<Value>(value: Value, values: Placeholders): Value {
  return JSON.parse(JSON.stringify(value), (_, item) =>
    typeof item === 'string' ? item.replace(/\$\{(port|dir|mock)\}/g, (_, name: 'port') => values[name]) : item,
  );
}
