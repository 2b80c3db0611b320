/** The shapes of the Animus plugin protocol. Optional fields may be null, and unknown ones are allowed. */
import * as z from 'zod';

export const PROTOCOL_VERSION = '1.0.0';
export const METHOD_NOT_FOUND = -32601;
export const NOT_SUPPORTED = -32001;
export const CANCELLED = -32002;

/** Each kind as `--kind` takes it, and as a plugin announces it. */
export const KINDS = {
  provider: 'provider',
  subject: 'subject_backend',
  transport: 'transport_backend',
  trigger: 'trigger_backend',
  'log-storage': 'log_storage_backend',
} as const;
export type PluginKind = keyof typeof KINDS;

export const listOf = <Item extends z.ZodType>(item: Item) =>
  z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);

export const helloSchema = z.object({
  protocol_version: z.string(),
  plugin_info: z.object({
    name: z.string(),
    version: z.string(),
    plugin_kind: z.string(),
    plugin_kinds: listOf(z.string()),
  }),
  capabilities: z.object({ methods: listOf(z.string()), subject_kinds: listOf(z.string()) }),
});
export type Hello = z.infer<typeof helloSchema>;

export const settingsNeededSchema = z.object({
  env_required: listOf(z.object({ name: z.string(), required: z.boolean().nullish() })),
});

export const manifestSchema = settingsNeededSchema.extend({
  name: z.string(),
  version: z.string(),
  plugin_kind: z.string(),
  description: z.string(),
  protocol_version: z.string(),
  capabilities: z.array(z.string()),
});

export const healthSchema = z.object({ status: z.enum(['healthy', 'degraded', 'unhealthy']) });

export function announcedKinds({ plugin_info }: Hello): string[] {
  return [plugin_info.plugin_kind, ...plugin_info.plugin_kinds];
}

export function advertises(hello: Hello, method: string): boolean {
  return hello.capabilities.methods.includes(method);
}
