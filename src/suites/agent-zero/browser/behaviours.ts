import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { glob } from 'tinyglobby';
import { LabError, messageOf } from '../../../contract/errors.ts';
import type { Check } from '../../../contract/report.ts';
import type { Settings } from '../../../sandbox/settings.ts';
import { distinct, lintFeatures, undefinedSteps } from '../../../testing/gherkin/lint.ts';
import { loadStepFiles } from '../../../testing/gherkin/load.ts';
import { type GherkinScenario, readFeature } from '../../../testing/gherkin/parse.ts';
import { Steps } from '../../../testing/gherkin/steps.ts';
import { displayPath } from '../../../util/paths.ts';
import { readUserFile } from '../../../util/user-file.ts';
import type { World } from './page.ts';
import { findChromium, loadPlaywright, type Playwright } from './playwright.ts';
import { swallowedErrors } from './swallowed.ts';

export type BehaviourFiles = Record<'specs' | 'features' | 'steps', string[]>;

/** One test of the plugin. A spec file is a scenario of one step. */
export interface Behaviour {
  kind: 'spec' | 'scenario';
  scenario: GherkinScenario;
  steps: Steps<World>;
}

export interface Suite {
  playwright: Playwright;
  chromium: string;
  behaviours: Behaviour[];
  /** The definitions and hooks of the features. */
  steps: Steps<World>;
  /** What is wrong with the features as they are written. */
  findings: Check[];
}

export async function findBehaviourFiles(root: string): Promise<BehaviourFiles> {
  const cwd = join(root, 'tests/e2e');
  const find = async (...patterns: string[]) =>
    (await glob(patterns, { cwd, ignore: ['**/node_modules', '**/*.d.ts'] })).sort().map((path) => join(cwd, path));
  return {
    specs: await find('behaviour.mjs', 'specs/*.mjs'),
    features: await find('features/**/*.feature'),
    steps: await find('steps/**/*.{ts,mts,js,mjs}'),
  };
}

/** Loads all that the browser tests need, so that a mistake in them shows before the host is started. */
export async function loadBehaviours(
  files: BehaviourFiles,
  root: string,
  options: { chromium?: string | undefined },
  settings: Settings,
): Promise<Suite> {
  const playwright = loadPlaywright(root);
  const chromium = findChromium(playwright, options.chromium, settings);
  const features = await Promise.all(files.features.map((file) => readFeature(displayPath(file))));
  const steps = new Steps<World>();
  const stepFiles = features.length > 0 ? files.steps.map(displayPath) : [];
  const swallowed = await Promise.all(stepFiles.map(async (file) => swallowedErrors(file, await readUserFile(file))));
  loadStepFiles(stepFiles, (specifier) => {
    if (specifier === '@playwright/test') return playwright;
    // The devkit is a submodule, which need not be checked out.
    if (/(^|\/)bdd-fixtures(\.[jt]s)?$/.test(specifier)) return steps.api;
    return specifier === 'playwright-bdd' ? { createBdd: () => steps.api } : undefined;
  });

  const specFile = displayPath(join(root, 'docs/spec/behaviour-spec.md'));
  const spec = features.length > 0 && existsSync(specFile) && { file: specFile, text: await readUserFile(specFile) };
  const scenarios = features.flatMap((feature) => feature.scenarios);
  // A behaviour that the browser cannot see, such as a prompt's text, is rightly tested elsewhere.
  const written = lintFeatures(features, { spec: spec || undefined }).map(
    (check): Check => (check.id === 'traced' ? { ...check, status: 'warn' } : check),
  );
  const unbound = scenarios.flatMap((scenario) => (scenario.skip ? [] : undefinedSteps(scenario, steps)));
  return {
    playwright,
    chromium,
    steps,
    findings: [...written, ...distinct(unbound), ...swallowed.flat()],
    behaviours: [
      ...(await Promise.all(files.specs.map(loadSpec))),
      ...scenarios.map((scenario): Behaviour => ({ kind: 'scenario', scenario, steps })),
    ],
  };
}

async function loadSpec(path: string): Promise<Behaviour> {
  const file = displayPath(path);
  const { default: run } = await import(pathToFileURL(path).href).catch((error) => {
    throw new LabError(`${file}: ${messageOf(error)}`, 'Mend the spec, or install what it imports.');
  });
  if (typeof run !== 'function') {
    throw new LabError(`${file}: its default export is not a function`, 'Export `async ({ page, expect }) => { … }`.');
  }
  const steps = new Steps<World>();
  steps.api.Step(/^.*$/, (world) => run(world));
  const name = basename(file);
  const step = { keyword: 'Run', asserts: true, text: name, line: 1 };
  return { kind: 'spec', scenario: { file, line: 1, name, tags: [], notes: [], steps: [step] }, steps };
}
