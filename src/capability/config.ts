import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import * as z from 'zod';
import { isFolderSpec, ONLY_BY_FLAG } from '../util/framework-spec.ts';
import { didYouMean } from '../util/spelling.ts';
import { readYamlFile } from '../util/user-file.ts';
import { allReaders, readerNamed } from './builds/readers.ts';
import { evalsSchema } from './evals.ts';
import { RULES } from './lint/rules.ts';

export const CONFIG_FILES: string[] = ['crosslab.yaml', 'crosslab.yml'];

const scalar = z.union([z.string(), z.number(), z.boolean()]).transform(String);
const argv = z.array(scalar).min(1).describe('A program and its arguments. No shell is involved.');
/** A key with nothing under it, as when its items are commented out, is an empty list. */
const list = <Item extends z.ZodType>(item: Item) =>
  z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);

const fileAction = z.strictObject({
  path: z
    .string()
    .regex(
      /^(?![/\\])(?!(.*\/)?\.\.(\/|$)).*[^/]$/,
      'give the path of a file inside the project, or one that starts with ~/',
    ),
  content: scalar.optional().describe('The text that is read, written or put in. Default: a harmless line.'),
  blocked: z.boolean().default(false).describe('Whether a hook must block it.'),
});

const HOST = /^[a-zA-Z0-9-]+(\.[a-zA-Z0-9-]+)*\.[a-zA-Z][a-zA-Z0-9-]*$/;
const HOST_HINT = "give a host's name alone, such as api.example.com";
const reply = z
  .strictObject({
    method: z.string().optional().describe('Default: any.'),
    path: z
      .string()
      .regex(/^[/*]/, 'start it with /')
      .default('*')
      .describe('* stands for anything. It may have a query.'),
    status: z.int().min(200).max(599).default(200),
    headers: z
      .record(z.string().regex(/^[\w-]+$/), scalar.pipe(z.string().regex(/^[ -~]*$/, 'use plain ASCII on one line')))
      .optional(),
    json: z.unknown().optional(),
    body: scalar.optional(),
  })
  .refine(({ json, body }) => json === undefined || body === undefined, 'give "json" or "body", not both');

const commands = z
  .union([argv, z.array(argv).min(1)], 'give a program and its arguments as a list, such as [node, install.js]')
  .transform((given) => (given.every(Array.isArray) ? given : [given]) as string[][]);
const build = z
  .strictObject({
    source: z.string().min(1).optional().describe('The folder, or the one file, that this framework gets.'),
    install: commands.optional().describe('Your own install command, or a list of them. It runs in the sandbox.'),
    remove: commands.optional().describe('Your own command that takes it out again.'),
    cwd: z.enum(['subject', 'project']).default('subject').describe('Where those commands run.'),
  })
  .refine(({ source, install }) => !source !== !install, 'give either "source" or "install"')
  .refine(({ install, remove }) => install || !remove, '"remove" goes with "install"');
const builds = z
  .record(z.string(), build)
  .nullish()
  .superRefine((given, context) => {
    for (const name of Object.keys(given ?? {}).filter((it) => !readerNamed(it))) {
      const guess = didYouMean(
        name,
        allReaders().map(({ id }) => id),
      );
      context.addIssue({ code: 'custom', path: [name], message: `no framework has this name. ${guess}`.trim() });
    }
  });
const rule = z.string().refine((name) => Object.hasOwn(RULES, name), {
  error: ({ input }) => `no lint rule has this name. ${didYouMean(String(input), Object.keys(RULES))}`.trim(),
});

export const configSchema = z
  .strictObject({
    $schema: z.string().optional(),
    frameworks: list(z.string().refine((spec) => !isFolderSpec(spec), ONLY_BY_FLAG)).describe(
      'The frameworks to run when --framework is not given.',
    ),
    builds: builds.describe('By framework: what its users install, where crosslab cannot tell by itself.'),
    exclude: z
      .array(z.string().min(1))
      .nullish()
      .describe('Paths to leave untested and unlinted, as patterns of a .gitignore file.'),
    ignore: z.array(rule).nullish().describe('Lint rules to leave out.'),
    prepare: list(argv).describe("Commands that build the subject, run once in its folder's copy, with the network."),
    env: z
      .record(z.string(), scalar)
      .nullish()
      .transform((env) => env ?? {})
      .describe('Variables for the agent, servers and hooks. Use dummy values: cells have no network.'),
    start: z
      .record(z.string(), argv)
      .optional()
      .describe(
        "Commands to start inside the sandbox. One under an HTTP server's name is that server, and any other a mock.",
      ),
    hosts: z
      .record(z.string().regex(HOST), list(reply), {
        error: ({ code }) => (code === 'invalid_key' ? HOST_HINT : undefined),
      })
      .nullish()
      .transform((hosts) => hosts ?? {})
      .describe('By host name: canned replies to HTTP and HTTPS requests from inside the sandbox.'),
    calls: list(
      z.strictObject({
        tool: z.string().describe('The tool, as "name" or "server/name".'),
        args: z.record(z.string(), z.unknown()).default({}),
        expect: scalar.optional().describe('Text that the result must contain.'),
        error: z.boolean().optional().describe('Whether the server must answer with an error.'),
        blocked: z.boolean().optional().describe('Whether a hook must block the call.'),
      }),
    ).describe('Tool calls for the `used` check.'),
    shell: list(
      z.strictObject({
        run: z.string().min(1),
        blocked: z.boolean().default(false).describe('Whether a hook must block it.'),
      }),
    ).describe('Shell commands that the model runs, to trigger hooks.'),
    read: list(fileAction).describe('Files that the model reads, to trigger hooks. Each is made first.'),
    write: list(fileAction).describe('Files that the model writes, to trigger hooks.'),
    edit: list(fileAction).describe('Files that the model edits, to trigger hooks. Each is made first.'),
    userConfig: z
      .record(z.string(), scalar)
      .nullish()
      .transform((values) => values ?? {})
      .describe("What a user would enter for the settings under `userConfig` in a Claude plugin's manifest."),
    expectedFailures: list(
      z.strictObject({
        reason: z.string().min(1),
        framework: z.string().optional().describe('An id, or id@version. Default: every framework.'),
        plugin: z.string().optional().describe('A marketplace entry. Default: every one.'),
        part: z.string().optional().describe('Such as skill:pdf, or hook:*. Default: every part.'),
        check: z.string().optional().describe('Such as advertised; * stands for anything. Default: every check.'),
      }),
    ).describe('Failures that do not fail the run. One that no longer happens does.'),
    evals: evalsSchema.optional(),
  })
  .meta({ title: 'crosslab.yaml' });

export type Config = z.infer<typeof configSchema>;

/** The optional `crosslab.yaml` in a subject's folder. */
export async function readConfig(dir: string): Promise<Config> {
  const file = CONFIG_FILES.map((name) => join(dir, name)).find(existsSync);
  return file ? readYamlFile(relative('.', file), configSchema) : configSchema.parse({});
}
