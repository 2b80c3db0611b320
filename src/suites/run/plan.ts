import { findFramework } from '../../agents/registry.ts';
import { resolveTargets } from '../../agents/target.ts';
import { resolveSubject } from '../../capability/fixtures.ts';
import { loadSubjects } from '../../capability/load.ts';
import type { Case, RequiredProof } from '../../contract/case.ts';
import type { Scope } from '../../install/client-schema.ts';
import type { PlanContext } from '../../sandbox/backend.ts';
import { ladderCases } from './cases.ts';

export interface LadderFlags {
  framework?: string[];
  scope: Scope;
  plugin?: string;
  require?: RequiredProof;
}

/** Turns the arguments of `crosslab run` into cases. */
export async function planRun(paths: string[], flags: LadderFlags, context: PlanContext): Promise<Case[]> {
  const cases: Case[] = [];
  const names = new Set<string>();
  for (const path of new Set(paths)) {
    for (const loaded of await loadSubjects(resolveSubject(path), { plugin: flags.plugin })) {
      const subject = names.has(loaded.name) ? { ...loaded, name: `${loaded.name} (${path})` } : loaded;
      names.add(subject.name);
      const { frameworks, expectedFailures } = subject.config;
      // A misspelt framework would otherwise switch an expectation off in silence.
      for (const { framework } of expectedFailures) if (framework) await findFramework(framework.replace(/@.*/, ''));
      const wanted = flags.framework ?? (frameworks.length > 0 ? frameworks : undefined);
      const targets = await resolveTargets(wanted, context.settings, context.signal);
      cases.push(
        ...ladderCases(subject, targets, {
          backend: await context.backend(),
          scope: flags.scope,
          require: flags.require,
          path,
        }),
      );
    }
  }
  return cases;
}
