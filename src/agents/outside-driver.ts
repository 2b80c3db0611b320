/** Loads the driver of a folder outside the package. */

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type BuildFailure, build, type Plugin } from 'esbuild';
import * as z from 'zod';
import { LabError, messageOf } from '../contract/errors.ts';
import { dialects } from '../model/dialects/index.ts';
import { isRecord } from '../util/json.ts';
import { packageRoot } from '../util/package.ts';
import { displayPath } from '../util/paths.ts';
import { digest } from '../util/text.ts';
import type { Driver } from './driver.ts';

const FILES = ['driver.ts', 'driver.mts', 'driver.mjs', 'driver.js'];
const SEE = 'docs/your-agent.md, in the crosslab package, describes each field.';

/** The helpers are those of the crosslab that runs, whether or not the folder lies in a project that has it. */
const ownHelpers: Plugin = {
  name: 'crosslab/driver',
  setup(bundler) {
    const path = pathToFileURL(join(packageRoot, 'dist/src/agents/public.js')).href;
    bundler.onResolve({ filter: /^crosslab\/driver$/ }, () => ({ path, external: true }));
  },
};

const aFunction = z.custom((value) => typeof value === 'function', 'must be a function');
const object = (shape: z.ZodRawShape) => z.looseObject(shape, 'must be an object');
const orLacks = (what: string, ...shapes: z.ZodRawShape[]) =>
  z.union([{ lacks: z.string() }, ...shapes].map(object), `must have ${what}, or else say why the agent \`lacks\` it`);
const plan = orLacks(
  '`resume`, or `protocol` and `argv`',
  { resume: aFunction },
  { protocol: object({}), argv: aFunction },
);

/** What every run reads. The compiler can check the rest. */
const shape = object({
  dialect: z.enum(Object.keys(dialects)),
  setup: aFunction,
  launch: aFunction,
  conversation: plan,
  approvals: plan,
  overrides: z.array(z.string(), 'must be a list of sentences'),
  quirks: z.array(z.string(), 'must be a list, which may be empty'),
  shell: aFunction,
  files: object({ read: aFunction, write: aFunction, edit: aFunction }),
  skills: object({ listed: aFunction, use: aFunction }),
  hooks: orLacks('`timeoutUnit`', { timeoutUnit: z.enum(['seconds', 'milliseconds']) }),
  commands: orLacks('`syntax`, `placeholder` and `prompt`', {
    syntax: z.string(),
    placeholder: z.string(),
    prompt: aFunction,
  }),
  subagents: orLacks('`listed` and `spawn`', { listed: aFunction, spawn: aFunction }),
}).refine(({ hooks, hookBehaviour }) => !isRecord(hooks) || 'lacks' in hooks || isRecord(hookBehaviour), {
  path: ['hookBehaviour'],
  message: 'is needed for an agent that has hooks',
});

export async function loadOutsideDriver(dir: string): Promise<Driver> {
  const path = FILES.map((name) => join(dir, name)).find(existsSync);
  if (!path) throw new LabError(`${displayPath(dir)} has a package.json, and no driver.ts.`, SEE);
  const file = displayPath(path);
  const source = await compile(path);
  const { default: driver } = await import(`data:text/javascript,${encodeURIComponent(source)}`).catch((error) => {
    throw new LabError(`${file}: ${messageOf(error).replace(/data:text\S+/g, file)}`, SEE);
  });
  const [issue] = shape.safeParse(driver).error?.issues ?? [];
  if (issue) throw new LabError(`${file}: ${issue.path.join('.') || 'its default export'}: ${issue.message}`, SEE);
  // Its functions are wrapped, so only this tells one version of it from another.
  return Object.assign(blamingDriver(driver, file, []), { sourceDigest: digest(source) });
}

async function compile(path: string): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [path],
    ...{ bundle: true, write: false, format: 'esm', platform: 'node', target: 'node20', logLevel: 'silent' },
    plugins: [ownHelpers],
    banner: { js: `const require = process.getBuiltinModule('module').createRequire(${JSON.stringify(path)});` },
  }).catch(({ errors: [first] = [], message }: BuildFailure) => {
    const place = first?.location ? `${first.location.file}:${first.location.line}` : displayPath(path);
    throw new LabError(`${place}: ${first?.text ?? message}`, SEE);
  });
  return outputFiles[0]?.text ?? '';
}

/** A copy whose functions say where they failed, so that their faults are not taken for crosslab's. */
function blamingDriver<Value>(value: Value, file: string, path: string[]): Value {
  const blame = (error: unknown) => {
    throw error instanceof LabError
      ? error
      : new LabError(`${file}: ${path.join('.')}() failed: ${messageOf(error)}`, SEE);
  };
  if (typeof value === 'function') {
    return function (this: unknown, ...args: unknown[]) {
      try {
        const result = value.apply(this, args);
        return result instanceof Promise ? result.catch(blame) : result;
      } catch (error) {
        return blame(error);
      }
    } as Value;
  }
  if (!isRecord(value) || value instanceof RegExp) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, it]) => [key, blamingDriver(it, file, [...path, key])]),
  ) as Value;
}
