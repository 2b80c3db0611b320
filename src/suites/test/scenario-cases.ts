import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { findFramework } from '../../agents/registry.ts';
import type { Target } from '../../agents/target.ts';
import type { Case, CellContext } from '../../contract/case.ts';
import { LabError } from '../../contract/errors.ts';
import { prepareTarget } from '../../lab/warm.ts';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import { playScenario, type ScenarioContext } from '../../testing/scenario/play.ts';
import { readScenario, type ScenarioFile } from '../../testing/scenario/read.ts';
import { answersServer, flatSteps, usesApprovals } from '../../testing/scenario/schema.ts';
import { Workspace } from '../../testing/workspace.ts';
import { displayPath } from '../../util/paths.ts';
import { inFields } from '../../util/secrets.ts';
import { digest } from '../../util/text.ts';
import { firstLack, identity, judge, openTestLab, placeOf, skipped, type TestRun } from './test-run.ts';

/** One case for each framework, or a single one if the scenario only runs commands. */
export async function scenarioCases(file: string, run: TestRun): Promise<Case[]> {
  const read = await readScenario(file);
  const { scenario } = read;
  const { subject, targets, secrets } = await placeOf(file, run, namedSubject(read));
  const allowed = await frameworksOf(read);
  const steps = flatSteps(scenario.steps);
  const asks = steps.some(({ prompt }) => prompt !== undefined);
  const needs = [
    ...(scenario.requires ?? []),
    ...(scenario.steps.some((step) => 'conversation' in step && step.conversation) ? (['conversation'] as const) : []),
    ...(steps.some(usesApprovals) ? (['approvals'] as const) : []),
    ...(steps.some(answersServer) ? (['elicitation'] as const) : []),
  ];
  const installs = asks && scenario.install;
  const where = { part: `scenario:${read.name}`, location: { file } };

  return (asks ? targets : [undefined]).map((target): Case => {
    const base = { ...identity('scenario', file, target, run), fingerprint: digest(read.text.replaceAll('\r', '')) };
    const excluded = target && allowed && !allowed.includes(target.framework.id);
    const lack = excluded ? `It is only for ${allowed.join(', ')}.` : target && firstLack(target, needs, subject, run);
    if (lack) return skipped(base, where.part, where.location, lack);
    return {
      ...base,
      secrets: [...secrets, ...inFields(scenario.env)],
      ...(scenario.timeout && { timeoutMs: scenario.timeout * 1000 }),
      async prepare(progress, signal) {
        await run.subjects.get(subject, { plain: !installs, progress, signal });
        await prepareTarget(run.backend, target, progress, signal);
      },
      async run(cell) {
        const { sandbox, workspace, lab } = await openStage(cell, run, target, scenario.env ?? {});
        // In a red-proof it leads nowhere. Left empty, it would turn "$SUBJECT/bin/sh" into a real program.
        workspace.env.SUBJECT = `${sandbox.paths.lab}/no-subject`;
        const copy = async () => {
          const prepared = await run.subjects.get(subject, { plain: true });
          Object.assign(workspace.env, { ...prepared.subject.config.env, ...workspace.env });
          if (!run.redProof) workspace.env.SUBJECT = await prepared.stage(sandbox);
        };
        const bringSubject = () => (installs && lab ? lab.install(subject) : copy());
        await judge(cell, run, where, (record) => playScenario(read, { workspace, lab, bringSubject, record }));
      },
    };
  });
}

async function openStage(
  cell: CellContext,
  run: TestRun,
  target: Target | undefined,
  env: Record<string, string>,
): Promise<Pick<ScenarioContext, 'workspace' | 'lab'> & { sandbox: Sandbox }> {
  if (target) {
    const { sandbox, lab } = await openTestLab(cell, run, target, env);
    return { sandbox, lab, workspace: lab };
  }
  const sandbox = await run.backend.open({ signal: cell.signal });
  sandbox.serve(cell);
  return { sandbox, workspace: new Workspace(sandbox, { ...env, ...run.env }) };
}

function namedSubject({ file, scenario, lineOf }: ScenarioFile): string | undefined {
  if (scenario.subject === undefined) return undefined;
  const path = displayPath(resolve(dirname(file), scenario.subject));
  if (existsSync(path)) return path;
  throw new LabError(
    `${file}:${lineOf(['subject'])}: there is no ${path}`,
    "The path counts from the scenario's folder.",
  );
}

async function frameworksOf({ file, scenario, lineOf }: ScenarioFile): Promise<string[] | undefined> {
  try {
    return scenario.frameworks && (await Promise.all(scenario.frameworks.map(findFramework))).map(({ id }) => id);
  } catch (error) {
    if (!(error instanceof LabError)) throw error;
    throw new LabError(`${file}:${lineOf(['frameworks'])}: ${error.message}`, error.hint);
  }
}
