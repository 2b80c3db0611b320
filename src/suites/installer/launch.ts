import * as z from 'zod';
import type { McpConfig } from '../../install/client-schema.ts';
import type { ServerSpec } from '../../install/servers.ts';
import { isRecord } from '../../util/json.ts';
import { VARIABLE } from './packages.ts';

const strings = z.array(z.string());
const SLOTS: Record<string, { schema: z.ZodType; wanted: string }> = {
  '{name}': { schema: z.string(), wanted: 'its name' },
  '{command}': { schema: z.string(), wanted: 'the program' },
  '{argv}': { schema: strings.min(1), wanted: 'a list of the program and its arguments' },
  '{args}': { schema: strings.optional(), wanted: 'a list of strings' },
  '{env}': { schema: z.record(z.string(), z.string()).optional(), wanted: 'a map of strings' },
  '{cwd}': { schema: z.string().optional(), wanted: 'a folder' },
};

type Slots = { command?: string; argv?: string[]; args?: string[]; env?: Record<string, string>; cwd?: string };

/** What the client would start for an entry, found by reading its template backwards; or why it would start nothing. */
export function launchOf(name: string, entry: unknown, mcp: McpConfig): ServerSpec | string {
  if (!isRecord(entry)) return 'is not a map';
  if (entry.disabled === true || entry.enabled === false) return 'is switched off';
  const found: Record<string, unknown> = {};
  for (const [key, template] of Object.entries(mcp.stdio)) {
    const slot = SLOTS[`${template}`];
    const fits = slot ? slot.schema.safeParse(entry[key]).success : entry[key] === template;
    if (!fits) return `needs "${key}" to be ${slot?.wanted ?? JSON.stringify(template)}`;
    if (slot) found[`${template}`.slice(1, -1)] = entry[key];
  }
  const { command, argv, args = [], env = {}, cwd }: Slots = found;
  if (JSON.stringify(entry).includes(VARIABLE.name) && env[VARIABLE.name] === undefined) {
    const key = Object.keys(mcp.stdio).find((it) => mcp.stdio[it] === '{env}');
    return `has its variables where the client does not look; they belong in "${key}"`;
  }
  const [program = '', ...rest] = argv ?? [command, ...args];
  return { name, transport: 'stdio', command: program, args: rest as string[], env, headers: {}, ...(cwd && { cwd }) };
}
