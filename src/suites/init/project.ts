import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { nearestWith, pathWithin } from '../../util/paths.ts';
import { readYamlFile } from '../../util/user-file.ts';
import { type Install, installFor } from './installs.ts';

const names = z.record(z.string(), z.unknown()).default({});
const manifestSchema = z.object({ scripts: names, dependencies: names, devDependencies: names });

/** Where a subject stands in its repository, and how CI comes by crosslab there. Paths are relative to `root`. */
export interface Project {
  root: string;
  subject: string;
  /** The folder of the package.json that lists crosslab, or that should. */
  home: string;
  install: Install;
  /** How that package.json asks for crosslab, if it does. */
  dependency: string | undefined;
  /** Whether the subject's own package.json has a build script. */
  builds: boolean;
}

export async function findProject(dir: string): Promise<Project> {
  const root = nearestWith('.git', dir) ?? (pathWithin('.', dir) ? process.cwd() : dir);
  const subject = pathWithin(root, dir) ?? '.';
  const steps = subject === '.' ? [] : subject.split('/');
  const upwards = [...steps.map((_, index) => steps.slice(0, steps.length - index).join('/')), '.'];
  const packages = [];
  for (const folder of upwards) {
    const file = join(root, folder, 'package.json');
    const { scripts, dependencies, devDependencies } = existsSync(file)
      ? await readYamlFile(file, manifestSchema)
      : manifestSchema.parse({});
    packages.push({ folder, builds: 'build' in scripts, wanted: devDependencies.crosslab ?? dependencies.crosslab });
  }
  const holder = packages.find(({ wanted }) => wanted !== undefined);
  const home = holder?.folder ?? '.';
  return {
    root,
    subject,
    home,
    install: installFor(root, upwards.slice(upwards.indexOf(home))),
    dependency: holder && String(holder.wanted),
    builds: packages[0]?.builds ?? false,
  };
}
