import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { resolveTargets, type Target } from '../../agents/target.ts';
import { resolveSubject } from '../../capability/fixtures.ts';
import type { Case } from '../../contract/case.ts';
import { LabError, messageOf } from '../../contract/errors.ts';
import type { Scope } from '../../install/client-schema.ts';
import type { PlanContext } from '../../sandbox/backend.ts';
import * as library from '../../testing/api.ts';
import { Subjects } from '../../testing/subjects.ts';
import { displayPath } from '../../util/paths.ts';
import { asOperand, flagsOf } from '../../util/text.ts';
import { discover, type Found } from './discover.ts';
import { featureCases } from './feature-cases.ts';
import { mochaCases } from './mocha/cases.ts';
import { scenarioCases } from './scenario-cases.ts';
import { harnessCase } from './stages/cases.ts';
import { findStages, requireKnown, selectStages } from './stages/harness.ts';
import type { TestRun } from './test-run.ts';

export interface TestFlags {
  sandbox?: string;
  framework?: string[];
  env?: Record<string, string>;
  subject?: string;
  scope?: Scope;
  spec?: string;
  redProof?: boolean;
  category?: string[];
  source?: string[];
  setup?: string;
  root?: string;
  idempotent?: boolean;
  cleanup: boolean;
}

const STAGE_FLAGS = ['source', 'setup', 'root', 'idempotent'] as const;

/** Turns the arguments of `crosslab test` into cases. */
export async function planTests(args: string[], flags: TestFlags, context: PlanContext): Promise<Case[]> {
  const { paths, names, lines } = readArguments(args);
  const found = discover(paths);
  const hasStages = found.harnesses.size > 0;
  if (names[0] && !hasStages) throw new LabError(`${names[0]}: no such file or folder.`, 'Check the path.');
  const stray = STAGE_FLAGS.find((name) => flags[name]) ?? (flags.cleanup ? undefined : 'no-cleanup');
  if (stray && !hasStages) throw new LabError(`--${stray} is for shell stages, and none was found.`, 'Leave it out.');

  const onlyStages = names.length > 0 || flags.category !== undefined;
  const hasOthers = !onlyStages && found.scenarios.length + found.features.length + found.mocha.length > 0;
  if (flags.redProof && !hasOthers) {
    throw new LabError('--red-proof does not apply to shell stages: they install no subject.', 'Leave it out.');
  }
  return [
    ...(hasOthers ? await agentCases(found, lines, flags, context) : []),
    ...(flags.redProof ? [] : await stageCases(found, names, flags, context)),
  ];
}

/** Step files run in this process, where a rejection that nobody awaits would end it with no report. */
export function strayRejection(reason: unknown): LabError {
  return new LabError(`A step lacks an \`await\`: a promise that nobody awaited failed. ${messageOf(reason)}`);
}

/** An argument is a path, a feature's `FILE:LINE`, or else the name of a shell stage. */
function readArguments(args: string[]) {
  const paths: string[] = [];
  const names: string[] = [];
  const lines = new Map<string, number[]>();
  const stagesOfFirst = args.length > 1 ? findStages(args[0] ?? '').map(({ name }) => name) : [];
  for (const arg of args) {
    const [, path = arg, line] = /^(.*\.feature):(\d+)$/i.exec(arg) ?? [];
    if (paths.length > 0 && stagesOfFirst.includes(arg)) names.push(arg);
    else if (existsSync(path)) paths.push(path);
    else if (/[/\\]|\.(ya?ml|feature|[cm]?[jt]s)$/i.test(path) || (args.length === 1 && !existsSync('tests'))) {
      throw new LabError(`${path}: no such file or folder.`, 'Check the path.');
    } else names.push(arg);
    if (line) lines.set(displayPath(path), [...(lines.get(displayPath(path)) ?? []), Number(line)]);
  }
  return { paths: paths.length > 0 ? paths : ['.'], names, lines };
}

async function agentCases(found: Found, lines: Map<string, number[]>, flags: TestFlags, context: PlanContext) {
  const { framework, scope, spec, env = {}, redProof = false } = flags;
  const subject = flags.subject && displayPath(resolveSubject(flags.subject));
  const backend = await context.backend();
  const resolved = new Map<string, Promise<Target[]>>();
  const run: TestRun = {
    ...{ backend, subject, scope, env, redProof },
    subjects: new Subjects(backend),
    targets(preferred) {
      const specs = framework ?? (preferred.length > 0 ? preferred : undefined);
      const targets = resolved.get(String(specs)) ?? resolveTargets(specs, context.settings, context.signal);
      resolved.set(String(specs), targets);
      return targets;
    },
    // Variables go by name alone: their values may be secrets.
    flags: flagsOf({ sandbox: flags.sandbox, subject, scope, spec, env: Object.keys(env), 'red-proof': redProof }),
  };
  const cases = await Promise.all([
    ...found.scenarios.map((file) => scenarioCases(file, run)),
    featureCases(found.features, run, { library, spec, lines }),
    ...found.mocha.map((file) => mochaCases(file, run)),
  ]);
  return cases.flat();
}

async function stageCases(
  { harnesses }: Found,
  names: string[],
  flags: TestFlags,
  context: PlanContext,
): Promise<Case[]> {
  const { category: categories = [], source = [], env = {}, setup, root } = flags;
  const all = [...harnesses.values()].flat();
  requireKnown(all, 'category', categories);
  requireKnown(selectStages(all, categories, []), 'name', names);
  const { sandbox, idempotent } = flags;
  const rerun = flagsOf({ sandbox, category: categories, source, setup, root, env: Object.keys(env), idempotent });
  const cases: Case[] = [];
  for (const [harness, stages] of harnesses) {
    const selected = selectStages(stages, categories, names);
    if (selected.length === 0) continue;
    const own = names.filter((name) => selected.some((stage) => stage.name === name));
    cases.push(
      harnessCase(harness, selected, {
        ...{ root, setup, env, idempotent: flags.idempotent ?? false },
        sources: source.map((file) => findSource(file, harness)),
        backend: await context.backend(),
        onKept: flags.cleanup ? undefined : (dir) => process.stderr.write(`$SANDBOX is kept at ${dir}\n`),
        rerun: ['test', asOperand(harness), ...own, ...rerun],
      }),
    );
  }
  return cases;
}

function findSource(file: string, harness: string): string {
  const found = [file, join(harness, file)].find((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
  if (found) return found;
  throw new LabError(`--source ${file}: no such file.`, 'Give its path from this folder, or from the harness.');
}
