import { join } from 'node:path';
import type * as z from 'zod';
import { LabError } from '../contract/errors.ts';
import { clientSchema } from '../install/client-schema.ts';
import { defaultIds, FRAMEWORKS, frameworkIds, isReal, realIds } from '../util/framework-folders.ts';
import { didYouMean } from '../util/spelling.ts';
import { readYamlFile } from '../util/user-file.ts';

export interface Framework extends z.infer<typeof clientSchema> {
  id: string;
  dir: string;
  /** A real framework has a pin and a driver, and runs. Of the others only the files are checked. */
  real: boolean;
}

async function load(id: string): Promise<Framework> {
  const dir = join(FRAMEWORKS, id);
  return { ...(await readYamlFile(join(dir, 'framework.yaml'), clientSchema)), id, dir, real: isReal(dir) };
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

/** Takes an id or an alias, in any letter case. */
export async function findFramework(name: string): Promise<Framework> {
  const wanted = name.toLowerCase();
  if (frameworkIds().includes(wanted)) return load(wanted);
  const frameworks = await allFrameworks();
  const found = frameworks.find(({ aliases }) => aliases.includes(wanted));
  if (found) return found;
  const names = frameworks.flatMap(({ id, aliases }) => [id, ...aliases]);
  throw new LabError(
    `Unknown framework "${name}".`,
    `${didYouMean(wanted, names)}\`crosslab frameworks\` lists them all.`,
  );
}
