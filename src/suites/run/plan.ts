import type { RunMode } from '../../agents/modes.ts';
import { findFramework } from '../../agents/registry.ts';
import { resolveTargets, type Target } from '../../agents/target.ts';
import type { Overrides } from '../../capability/builds/index.ts';
import { resolveSubject } from '../../capability/fixtures.ts';
import { checkRuleNames } from '../../capability/lint/rules.ts';
import { loadCommand, loadSubjects } from '../../capability/load.ts';
import type { Subject } from '../../capability/subject.ts';
import type { Case, RequiredProof } from '../../contract/case.ts';
import { LabError } from '../../contract/errors.ts';
import type { Scope } from '../../install/client-schema.ts';
import type { PlanContext } from '../../sandbox/backend.ts';
import { withHostPaths } from '../../sandbox/host-paths.ts';
import { isFolderSpec } from '../../util/framework-spec.ts';
import { flagsOf } from '../../util/text.ts';
import { ladderCases } from './cases.ts';

export interface LadderFlags extends Overrides {
  framework?: string[];
  scope: Scope;
  plugin?: string;
  env?: Record<string, string>;
  require?: RequiredProof;
  mode?: RunMode;
  /** For a command that plans these cases for targets of its own, and reads their requests. */
  targets?: Target[];
  attachRequests?: boolean;
}

/** Turns the subjects of `crosslab run` into cases. */
export async function planRun(paths: string[], flags: LadderFlags, context: PlanContext): Promise<Case[]> {
  const cases: Case[] = [];
  const names = new Set<string>();
  const { plugin, exclude, ignore } = flags;
  checkRuleNames(ignore ?? []);
  for (const path of new Set(paths)) {
    for (const loaded of await loadSubjects(resolveSubject(path), { plugin, exclude, ignore })) {
      const name = names.has(loaded.name) ? `${loaded.name} (${path})` : loaded.name;
      const config = { ...loaded.config, env: { ...loaded.config.env, ...flags.env } };
      names.add(name);
      cases.push(...(await casesOf({ ...loaded, name, config }, path, flags, context)));
    }
  }
  return cases;
}

/** The cases of `crosslab run -- COMMAND`, in the current folder. */
export async function planCommand(argv: string[], flags: LadderFlags, context: PlanContext): Promise<Case[]> {
  if (flags.plugin !== undefined) throw new LabError('--plugin does not apply to a command.', 'Leave it out.');
  const cases = await casesOf(await loadCommand(argv, process.cwd(), flags.env ?? {}), '.', flags, context);
  return cases.map((each) => ({ ...each, rerun: ['run', ...each.rerun.slice(2), '--', ...argv] }));
}

async function casesOf(subject: Subject, path: string, flags: LadderFlags, context: PlanContext): Promise<Case[]> {
  const { frameworks, expectedFailures } = subject.config;
  // A misspelt framework would otherwise switch an expectation off in silence.
  for (const { framework } of expectedFailures)
    if (framework && !isFolderSpec(framework)) await findFramework(framework);
  const wanted = flags.framework ?? (frameworks.length > 0 ? frameworks : undefined);
  const targets = flags.targets ?? (await resolveTargets(wanted, context.settings, context.signal));
  const cases = ladderCases(subject, targets, {
    backend: withHostPaths(await context.backend(), subject.hostPaths),
    scope: flags.scope,
    require: flags.require,
    mode: flags.mode,
    path,
    leftOut: flags,
    attachRequests: flags.attachRequests,
  });
  // A command line in a report holds only the names of variables.
  const variables = flagsOf({ env: Object.keys(flags.env ?? {}) });
  return cases.map((each) => ({ ...each, rerun: [...each.rerun, ...variables] }));
}
