import { existsSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import type * as z from 'zod';
import { LabError } from '../contract/errors.ts';
import { clientSchema } from '../install/client-schema.ts';
import { defaultIds, FRAMEWORKS, frameworkIds, isReal, realIds } from '../util/framework-folders.ts';
import { isFolderSpec, splitVersion } from '../util/framework-spec.ts';
import { displayPath } from '../util/paths.ts';
import { didYouMean } from '../util/spelling.ts';
import { readYamlFile } from '../util/user-file.ts';

export interface Framework extends z.infer<typeof clientSchema> {
  id: string;
  dir: string;
  /** How `--framework` and reports name it: its id, or for a folder outside the package its path. */
  spec: string;
  /** A real framework has a pin and a driver, and runs. Of the others only the files are checked. */
  real: boolean;
}

async function read(id: string, dir: string, spec: string): Promise<Framework> {
  return { ...(await readYamlFile(join(dir, 'framework.yaml'), clientSchema)), id, dir, spec, real: isReal(dir) };
}

const load = (id: string) => read(id, join(FRAMEWORKS, id), id);

function loadOutside(path: string): Promise<Framework> {
  const dir = resolve(path);
  if (!existsSync(join(dir, 'framework.yaml')))
    throw new LabError(`${path} has no framework.yaml.`, "Give an agent's folder, as docs/your-agent.md describes it.");
  const shown = displayPath(dir);
  // The id is part of the names of images.
  const id =
    basename(dir)
      .toLowerCase()
      .match(/[a-z0-9]+/g)
      ?.join('-') ?? 'agent';
  return read(id, dir, isFolderSpec(shown) ? shown : `./${shown}`);
}

export function allFrameworks(): Promise<Framework[]> {
  return Promise.all(frameworkIds().map(load));
}

export function realFrameworks(): Promise<Framework[]> {
  return Promise.all(realIds().map(load));
}

export function defaultFrameworks(): Promise<Framework[]> {
  return Promise.all(defaultIds().map(load));
}

/** Takes an id or an alias in any letter case, or a folder's path. A version after it is passed over. */
export async function findFramework(spec: string): Promise<Framework> {
  const { name } = splitVersion(spec);
  if (isFolderSpec(name)) return loadOutside(name);
  const wanted = name.toLowerCase();
  if (frameworkIds().includes(wanted)) return load(wanted);
  const frameworks = await allFrameworks();
  const found = frameworks.find(({ aliases }) => aliases.includes(wanted));
  if (found) return found;
  const names = frameworks.flatMap(({ id, aliases }) => [id, ...aliases]);
  throw new LabError(
    `Unknown framework "${name}".`,
    existsSync(join(name, 'framework.yaml'))
      ? `For that folder, write ./${name}.`
      : `${didYouMean(wanted, names)}\`crosslab frameworks\` lists them all.`,
  );
}
