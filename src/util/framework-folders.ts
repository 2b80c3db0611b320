/** Which frameworks the package has, from its folders alone. */
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from './package.ts';

export const FRAMEWORKS: string = join(packageRoot, 'frameworks');

export function frameworkIds(): string[] {
  return readdirSync(FRAMEWORKS)
    .filter((id) => existsSync(join(FRAMEWORKS, id, 'framework.yaml')))
    .sort();
}

/** A real framework has a pin and a driver, and runs. Of the others only the files are checked. */
export const isReal = (dir: string): boolean => existsSync(join(dir, 'package.json'));

export function realIds(): string[] {
  return frameworkIds().filter((id) => isReal(join(FRAMEWORKS, id)));
}

/** The agents that run when none is named. A new agent is not among them, so that it turns nobody's CI red. */
export function defaultIds(): string[] {
  return realIds().filter(
    (id) => JSON.parse(readFileSync(join(FRAMEWORKS, id, 'package.json'), 'utf8')).crosslab.default,
  );
}

/** Puts every real agent in the place of `all`. */
export function expandAll(specs: string[]): string[] {
  return specs.flatMap((spec) => (spec.toLowerCase() === 'all' ? realIds().filter((id) => !specs.includes(id)) : spec));
}
