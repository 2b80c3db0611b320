import * as z from 'zod';

/** `~/...` is below the home folder; any other path is below the project. */
const place = z.union([z.string(), z.partialRecord(z.enum(['linux', 'darwin', 'win32']), z.string())]);
/** `user` and `project` are where crosslab writes. `also` lists other places, of either scope, that the client reads. */
export const placesSchema = z.strictObject({
  user: place.optional(),
  project: place.optional(),
  also: z.array(place).optional(),
});
export type Places = z.infer<typeof placesSchema>;
export type Scope = 'user' | 'project';

/** A config entry in which `{name}`, `{command}`, `{args}`, `{argv}`, `{env}`, `{cwd}`, `{url}` and `{headers}` stand for values. */
const template = z.record(z.string(), z.unknown());

export const mcpSchema = placesSchema.extend({
  format: z.enum(['json', 'jsonc', 'json5', 'toml', 'yaml']),
  /** The path to the servers inside the file. */
  key: z.array(z.string()),
  /** A key under which the user's file has each project, with servers of its own at `key`. */
  perProject: z.string().optional(),
  /** True where servers are a list of entries with a `name`, not a map. */
  list: z.boolean().default(false),
  /** True where the file holds the client's other settings too. */
  shared: z.boolean().optional(),
  stdio: template,
  http: template.optional(),
  sse: template.optional(),
});
export type McpConfig = z.infer<typeof mcpSchema>;
export type ConfigFormat = McpConfig['format'];

const values = z.record(z.string(), z.unknown());
/** Folders with a file for each part. Default for `endings`: `.md`. */
const foldersSchema = placesSchema.extend({ endings: z.array(z.string()).min(1).optional() });

/** What every framework has, whether or not it can be run. */
export const clientSchema = z.strictObject({
  name: z.string(),
  /** Other names that `--framework` takes. */
  aliases: z.array(z.string()).default([]),
  /** Its id in other tools, by tool. */
  ids: z.record(z.string(), z.string()).default({}),
  sources: z.array(z.string()).default([]),
  skills: placesSchema.optional(),
  mcp: mcpSchema.optional(),
  /** Files with `hooks: { Event: [...] }`. Under `also`, `*.json` stands for each such file of a folder. */
  hooks: placesSchema
    .extend({
      /** True where a handler may stand in an event's list by itself, with no group around it. */
      flat: z.boolean().optional(),
      /** What every such file has beside its hooks. */
      beside: values.optional(),
    })
    .optional(),
  /**
   * Folders of scripts whose functions are hooks. More scripts may be listed under `key` in the `mcp` file. Where scripts
   * register their hooks with `.on(…)`, `events` has all that they can listen to, each with its usual name if it has one.
   */
  scripts: placesSchema
    .extend({ key: z.string().optional(), events: z.record(z.string(), z.string().nullable()).optional() })
    .optional(),
  commands: foldersSchema.optional(),
  subagents: foldersSchema.optional(),
  /** Where a plugin shows once it is installed: as a subfolder, or in a file under `key`, where a user has `sample`. */
  plugins: placesSchema.extend({ key: z.array(z.string()).optional(), sample: z.unknown().optional() }).optional(),
  /** The other files in which users keep settings or a login, each with values that a user might have there. */
  settings: z.array(placesSchema.extend({ sample: values })).optional(),
  /** The file of standing instructions. */
  instructions: placesSchema.optional(),
  /** The file that makes a folder a plugin in this agent's very own format. */
  manifest: z.string().optional(),
  /** For an agent that installs npm packages: its key in package.json, its keyword there, and the lists under that key. */
  package: z
    .strictObject({
      key: z.string(),
      keyword: z.string().optional(),
      skills: z.string().optional(),
      commands: z.string().optional(),
      scripts: z.string().optional(),
    })
    .optional(),
  /** What it is known to have no place for. A kind that is neither described nor listed here is not on record. */
  lacks: z.array(z.enum(['skills', 'mcp'])).optional(),
  /** For the docs: what rests on anything but the vendor's own word. */
  unconfirmed: z.string().optional(),
});

export interface Machine {
  home: string;
  project: string;
  platform: string;
}

/** The absolute path of a place, or undefined where the framework has none for this scope and system. */
export function resolvePlace(places: Places | undefined, scope: Scope, machine: Machine): string | undefined {
  const place = places?.[scope];
  const path = typeof place === 'string' ? place : place?.[machine.platform as 'linux'];
  return path && (path.startsWith('~/') ? `${machine.home}${path.slice(1)}` : `${machine.project}/${path}`);
}

/** Every place that the framework reads in a scope, starting with the one that crosslab writes to. */
export function placesRead(places: Places | undefined, scope: Scope, machine: Machine): string[] {
  const root = scope === 'user' ? machine.home : machine.project;
  return [places?.[scope], ...(places?.also ?? [])]
    .flatMap((place) => resolvePlace({ [scope]: place }, scope, machine) ?? [])
    .filter((path) => path.startsWith(`${root}/`));
}
