import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import * as z from 'zod';
import { LabError } from '../../contract/errors.ts';
import { displayPath } from '../../util/paths.ts';
import { readYamlFile } from '../../util/user-file.ts';

export const MANIFEST = 'plugin.yaml';
const DEVKIT_FILE = '.devkit.yml';

const text = z
  .string()
  .nullish()
  .transform((value) => value?.trim() || undefined);
const variable = z.string().regex(/^[^=\s]+$/, 'not the name of a variable');
const assignments = z
  .string()
  .regex(/^\s*([^=\s]+=\S*(\s+|$))*$/, 'write it as "A=1 B=2", or as a map if a value has spaces')
  .transform((line) => Object.fromEntries([...line.matchAll(/([^=\s]+)=(\S*)/g)].map((match) => match.slice(1))));

/** The file belongs to the plugin devkit, so keys that mean nothing here are let through. */
const devkitSchema = z.object({
  plugin_dir: text,
  display_name: text,
  a0_image: text,
  build: text,
  e2e_pod_env: z
    .union([assignments, z.record(variable, z.union([z.string(), z.number(), z.boolean()]).transform(String))])
    .nullish()
    .transform((env): Record<string, string> => env ?? {}),
});
export type Devkit = z.infer<typeof devkitSchema>;

export interface Repository {
  /** Holds `.devkit.yml` and `tests/e2e/`. */
  root: string;
  /** The folders that hold a manifest. */
  plugins: [string, ...string[]];
  devkit: Devkit;
}

/** `path` is a repository, a plugin's folder or its manifest. Undefined if it holds no plugin. */
export async function findRepository(path: string): Promise<Repository | undefined> {
  const dir = basename(path) === MANIFEST ? dirname(resolve(path)) : resolve(path);
  if (!existsSync(dir) || !statSync(dir).isDirectory()) return undefined;
  if (isPlugin(dir) && isUnderUserPlugins(dir) && !existsSync(join(dir, DEVKIT_FILE))) {
    const above = resolve(dir, '../../..');
    const root = isHostSource(above) ? dir : above;
    return { root, plugins: [dir], devkit: await readDevkit(root) };
  }

  const devkit = await readDevkit(dir);
  if (devkit.plugin_dir) {
    const named = resolve(dir, devkit.plugin_dir);
    if (isPlugin(named)) return { root: dir, plugins: [named], devkit };
    throw new LabError(
      `${displayPath(join(dir, DEVKIT_FILE))}: plugin_dir: there is no ${MANIFEST} in ${devkit.plugin_dir}`,
      'Name the folder that holds it, relative to this file.',
    );
  }
  const parent = join(dir, 'usr/plugins');
  const nested = existsSync(parent) ? readdirSync(parent).sort() : [];
  const [first, ...others] = [...nested.map((name) => join(parent, name)), dir].filter(isPlugin);
  return first ? { root: dir, plugins: [first, ...others], devkit } : undefined;
}

export function isUnderUserPlugins(dir: string): boolean {
  return dirname(dir).endsWith(`${sep}usr${sep}plugins`);
}

export function isHostSource(dir: string): boolean {
  return existsSync(join(dir, 'agent.py')) && !isPlugin(dir);
}

function isPlugin(dir: string): boolean {
  return existsSync(join(dir, MANIFEST));
}

async function readDevkit(root: string): Promise<Devkit> {
  const file = join(root, DEVKIT_FILE);
  return existsSync(file) ? readYamlFile(displayPath(file), devkitSchema) : devkitSchema.parse({});
}
