import { existsSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import * as z from 'zod';
import { LabError } from '../../contract/errors.ts';
import { packageRoot } from '../../util/package.ts';
import { didYouMean } from '../../util/spelling.ts';
import { readYamlFile } from '../../util/user-file.ts';
import { PACKAGES } from './packages.ts';

export const ASSETS: string = join(packageRoot, 'assets/installer');
export const BUILTIN = 'builtin';
const PRESETS = ['skills', 'add-mcp', 'cap'];

/** `${...}` belongs to whatever program gets the argument. */
export const PLACEHOLDER = /(?<!\$)\{([a-z]+)\}/gi;
const OF_EVERY_KIND = ['name', 'framework', 'source', 'scope', 'files', 'home', 'project'];
const OF_SERVERS = [...OF_EVERY_KIND, 'command', 'env'];
const OF_HOOKS = [...OF_EVERY_KIND, 'command', 'event'];

const word = (placeholders: string[]) =>
  z
    .union([z.string(), z.number(), z.boolean()], 'must be text; put a {placeholder} in quotes')
    .transform(String)
    .superRefine((text, context) => {
      for (const [, name = ''] of text.matchAll(PLACEHOLDER)) {
        const known = placeholders.map((it) => `{${it}}`).join(', ');
        if (!placeholders.includes(name)) context.addIssue(`{${name}} is no placeholder here; there are ${known}`);
      }
    });
const argv = (placeholders: string[]) =>
  z.array(word(placeholders), 'must be a list: the program, then each argument. No shell is involved').min(1);
const commands = (placeholders: string[]) =>
  z.strictObject({ install: argv(placeholders), remove: argv(placeholders) }).optional();
/** A key with nothing under it, as when its items are commented out, has its default. */
const orElse = <Schema extends z.ZodType>(schema: Schema, fallback: z.output<Schema>) =>
  schema.nullish().transform((value) => value ?? fallback);
const scopeArguments = z.array(word(['home', 'project']));

const specSchema = z
  .strictObject({
    name: z.string().min(1),
    files: z.string().optional(),
    prepare: orElse(z.array(argv(['files'])), []),
    env: orElse(z.record(z.string(), word(['files', 'home', 'project'])), {}),
    frameworks: orElse(z.record(z.string(), z.string()), {}),
    scopes: orElse(z.strictObject({ user: scopeArguments, project: scopeArguments }), {
      user: ['user'],
      project: ['project'],
    }),
    state: orElse(z.array(z.string()), []),
    usesAgent: orElse(z.boolean('must be true or false'), false),
    mcp: commands(OF_SERVERS),
    skill: commands(OF_EVERY_KIND),
    bundle: commands(OF_SERVERS),
    hooks: commands(OF_HOOKS),
    commands: commands(OF_EVERY_KIND),
    subagents: commands(OF_EVERY_KIND),
    plugin: commands(OF_EVERY_KIND),
    expectedFailures: orElse(
      z.array(
        z.strictObject({
          reason: z.string().min(1),
          framework: z.string().optional(),
          part: z.string().optional(),
          check: z.string().optional(),
        }),
      ),
      [],
    ),
  })
  .refine(
    (spec) => PACKAGES.some(({ kind }) => spec[kind]),
    'needs at least one of mcp, skill and bundle, or of hooks, commands, subagents and plugin',
  );

/** `files` is absolute. */
export type InstallerSpec = z.infer<typeof specSchema>;

/** Reads a preset by its name, or else a file. `files` takes the place of the folder that it names. */
export async function readSpec(nameOrFile: string, files?: string): Promise<InstallerSpec> {
  const preset = PRESETS.find((name) => name === nameOrFile.toLowerCase());
  const file = preset ? join(ASSETS, `${preset}.yaml`) : nameOrFile;
  if (!existsSync(file)) {
    const names = [BUILTIN, ...PRESETS];
    throw new LabError(
      `"${nameOrFile}" is neither a known installer nor a file.`,
      `${didYouMean(nameOrFile, names)}Give one of ${names.join(', ')}, or the path of a YAML file.`,
    );
  }
  const spec = await readYamlFile(file, specSchema);
  const folder = files ? resolve(files) : spec.files && resolve(dirname(file), spec.files);
  if (folder && !statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new LabError(
      `${files ? '--files' : `${file}: files`}: ${folder} is not a folder`,
      'Build the installer first, or correct the path.',
    );
  }
  if (!folder && spec.prepare.length === 0 && JSON.stringify(spec).includes('{files}')) {
    throw new LabError(
      `${spec.name} runs from {files}, but no folder is given.`,
      `Name the folder that holds it with --files${preset ? ', such as a checkout of its source' : ' or `files`'}.`,
    );
  }
  return { ...spec, files: folder };
}
