import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Target } from '../../agents/target.ts';
import type { Case } from '../../contract/case.ts';
import { LabError } from '../../contract/errors.ts';
import type { Check } from '../../contract/report.ts';
import { prepareTarget } from '../../lab/warm.ts';
import { distinct, lintFeatures, undefinedSteps } from '../../testing/gherkin/lint.ts';
import { loadStepFiles } from '../../testing/gherkin/load.ts';
import { type Feature, type GherkinScenario, readFeature } from '../../testing/gherkin/parse.ts';
import { defineReadySteps, newWorld, WITH_APPROVALS, type World } from '../../testing/gherkin/ready-steps.ts';
import { runScenario, scenarioCheck } from '../../testing/gherkin/run.ts';
import { Steps } from '../../testing/gherkin/steps.ts';
import { NEEDS, type Need } from '../../testing/needs.ts';
import { subjectOf } from '../../testing/subjects.ts';
import { verdicts } from '../../util/checks.ts';
import { displayPath, findUp } from '../../util/paths.ts';
import { didYouMean } from '../../util/spelling.ts';
import { asOperand, digest, plural } from '../../util/text.ts';
import { readUserFile } from '../../util/user-file.ts';
import { search } from './discover.ts';
import { firstLack, identity, judge, openTestLab, placeOf, skipped, type TestRun } from './test-run.ts';

const SPECS = ['docs/spec/behaviour-spec.md', 'docs/behaviour-spec.md', 'behaviour-spec.md'];

export interface FeatureOptions {
  /** What a step file gets, besides the steps' own API, when it imports `crosslab`. */
  library: object;
  spec: string | undefined;
  /** For a file that was named as `FILE:LINE`, its lines. */
  lines: Map<string, number[]>;
}

/** For each subject one case that lints its features, then one case for each scenario in each framework. */
export async function featureCases(files: string[], run: TestRun, options: FeatureOptions): Promise<Case[]> {
  const features = await Promise.all(files.map(readFeature));
  const ready = readySteps();
  const loaded = new Map<string | undefined, Steps<World>>([[undefined, ready]]);
  const groups = new Map<string, { features: Feature[]; findings: Check[] }>();
  const cases: Case[] = [];
  for (const feature of features) {
    const { subject, targets, secrets } = await placeOf(feature.file, run);
    const dir = stepsFolder(feature.file);
    const steps = loaded.get(dir) ?? loadSteps(dir ?? '', options.library);
    loaded.set(dir, steps);
    const group = groups.get(subject) ?? { features: [], findings: [] };
    groups.set(subject, group);
    group.features.push(feature);
    for (const scenario of selected(feature, options.lines.get(feature.file))) {
      const missing = scenario.skip ? [] : undefinedSteps(scenario, steps);
      group.findings.push(...missing);
      if (missing.length > 0) continue;
      cases.push(...targets.map((target) => ({ ...scenarioCase(scenario, { steps, subject, target }, run), secrets })));
    }
  }

  const lints = [...groups].map(async ([subject, group]): Promise<Case> => {
    const findings = distinct([
      ...lintFeatures(group.features, { isData: (step) => ready.defines(step) }),
      ...group.findings,
      ...(await traceFindings(subject, group.features, options.spec)),
    ]);
    const clean = verdicts('lint', 'features').pass(`No finding in ${plural(group.features.length, 'feature')}.`);
    return {
      ...identity('gherkin', `${subject}/lint`.replace(/^\.\//, ''), undefined, run),
      subject: basename(resolve(subject)),
      rerun: ['test', ...group.features.map(({ file }) => asOperand(file)), ...run.flags],
      run: async (cell) => cell.check(...(findings.length > 0 ? findings : [clean])),
    };
  });
  return [...(await Promise.all(lints)), ...cases];
}

function scenarioCase(
  scenario: GherkinScenario,
  place: { steps: Steps<World>; subject: string; target: Target },
  run: TestRun,
): Case {
  const { file, line, name, skip } = scenario;
  const { steps, subject, target } = place;
  const base = {
    ...identity('gherkin', `${file}:${line}`, target, run),
    fingerprint: digest(JSON.stringify(scenario.steps)),
  };
  const where = { part: `scenario:${name}`, location: { file, line } };
  const lack = firstLack(target, needsOf(scenario), subject, run);
  if (skip || lack) return skipped(base, where.part, where.location, skip?.reason || lack || 'No reason is given.');
  return {
    ...base,
    async prepare(progress, signal) {
      if (scenario.steps.some(({ text }) => text === 'the subject is installed')) {
        await run.subjects.get(subject, { progress, signal });
      }
      await prepareTarget(run.backend, target, progress, signal);
    },
    run: (cell) =>
      judge(cell, run, where, async (record) => {
        const { lab } = await openTestLab(cell, run, target);
        const result = await runScenario(scenario, steps, newWorld(lab, subject), cell.signal);
        const check = scenarioCheck(scenario, result);
        record(result.error instanceof LabError ? { ...check, status: 'error' } : check);
      }),
  };
}

function selected({ file, scenarios }: Feature, lines: number[] | undefined): GherkinScenario[] {
  const stray = lines?.find((line) => !scenarios.some((scenario) => scenario.line === line));
  if (stray === undefined) return scenarios.filter(({ line }) => lines?.includes(line) ?? true);
  const starts = scenarios.map(({ line }) => line).join(', ');
  throw new LabError(`${file}:${stray}: no scenario starts here.`, `Scenarios start on these lines: ${starts}.`);
}

function needsOf({ file, line, tags, steps }: GherkinScenario): Need[] {
  return tags
    .flatMap((tag) => /^@requires[:=](.*)/i.exec(tag)?.[1]?.toLowerCase().split(',') ?? [])
    .concat(steps.some(({ text }) => text === 'a conversation') ? 'conversation' : [])
    .concat(steps.some(({ text }) => text === WITH_APPROVALS) ? 'approvals' : [])
    .map((name) => {
      const need = NEEDS.find((known) => known === name);
      if (need) return need;
      throw new LabError(
        `${file}:${line}: cannot require "${name}"`,
        `${didYouMean(name, NEEDS)}There are: ${NEEDS.join(', ')}.`,
      );
    });
}

/** The nearest `steps` folder beside the feature or above it, inside its subject. */
function stepsFolder(file: string): string | undefined {
  const top = subjectOf(file);
  const dir = findUp(dirname(file), (at) => existsSync(join(at, 'steps')) || displayPath(at) === top);
  return dir && existsSync(join(dir, 'steps')) ? join(dir, 'steps') : undefined;
}

function readySteps(): Steps<World> {
  const steps = new Steps<World>();
  defineReadySteps(steps.api);
  return steps;
}

function loadSteps(dir: string, library: object): Steps<World> {
  const steps = readySteps();
  const { Given, When, Then, Before, After, defineParameterType } = steps.api;
  const module = { ...library, Given, When, Then, Before, After, defineParameterType };
  const files = search(dir, ['**/*.{ts,mts,cts,js,mjs,cjs}', '!**/*.{d,test,spec}.*']);
  loadStepFiles(files, (specifier) => (specifier === 'crosslab' ? module : undefined));
  return steps;
}

/** A behaviour may be covered by a feature that this run leaves out, so all of the subject's count. */
async function traceFindings(subject: string, chosen: Feature[], named: string | undefined): Promise<Check[]> {
  const file = named ?? SPECS.map((name) => displayPath(join(subject, name))).find(existsSync);
  if (!file) return [];
  const others = search(subject, '**/*.feature').filter((path) => !chosen.some((feature) => feature.file === path));
  const features = [...chosen, ...(await Promise.all(others.map(readFeature)))];
  return lintFeatures(features, { spec: { file, text: await readUserFile(file) } }).filter(({ id }) => id === 'traced');
}
