import type { Target } from '../../agents/target.ts';
import { readConfig } from '../../capability/config.ts';
import type { Case, CellContext } from '../../contract/case.ts';
import type { Check } from '../../contract/report.ts';
import type { Scope } from '../../install/client-schema.ts';
import { labForCell } from '../../lab/cell.ts';
import type { Backend } from '../../sandbox/backend.ts';
import { Lab } from '../../testing/lab.ts';
import type { Need } from '../../testing/needs.ts';
import { lackOf } from '../../testing/needs.ts';
import { redProof } from '../../testing/red-proof.ts';
import { type Subjects, subjectOf } from '../../testing/subjects.ts';
import { verdicts } from '../../util/checks.ts';
import { inFields } from '../../util/secrets.ts';
import { asOperand } from '../../util/text.ts';

/** What the scenarios, features and mocha files of one run share. */
export interface TestRun {
  backend: Backend;
  subjects: Subjects;
  /** The frameworks of `--framework`, or else these, or else every real one. */
  targets(preferred: string[]): Promise<Target[]>;
  /** Overrides the subject that a test would find for itself. */
  subject: string | undefined;
  scope: Scope | undefined;
  env: Record<string, string>;
  redProof: boolean;
  /** The flags that a rerun needs. */
  flags: string[];
}

/** A test's subject, and the frameworks to run it in. */
export async function placeOf(
  file: string,
  run: TestRun,
  named?: string,
): Promise<{ subject: string; targets: Target[]; secrets: string[] }> {
  const subject = run.subject ?? named ?? subjectOf(file);
  const { frameworks, env } = await readConfig(subject);
  const secrets = [...run.subjects.secretsOf(subject), ...inFields(env)];
  return { subject, targets: await run.targets(frameworks), secrets };
}

/** `place` is a file, or a file and a line: both its name in reports and the argument that selects it. */
export function identity(suite: string, place: string, target: Target | undefined, run: TestRun) {
  return {
    id: [suite, place, target?.label, run.redProof && 'red-proof'].filter(Boolean).join('/'),
    suite,
    subject: place,
    framework: target?.label ?? null,
    rerun: ['test', asOperand(place), ...(target ? ['--framework', target.label] : []), ...run.flags],
  };
}

export function firstLack(target: Target, needs: Need[], subject: string, run: TestRun): string | undefined {
  if (!target.agent) return lackOf(target, 'skills');
  return needs.map((need) => lackOf(target, need, run.subjects.contentsOf(subject))).find(Boolean);
}

export function skipped(base: Omit<Case, 'run'>, part: string, location: Check['location'], reason: string): Case {
  return { ...base, run: async (cell) => cell.check(verdicts('scenario', part, location).skip(reason)) };
}

export async function openTestLab(cell: CellContext, run: TestRun, target: Target, env: Record<string, string> = {}) {
  const lab = await labForCell(cell, { backend: run.backend, target, scope: run.scope });
  const subjectAt = (path: string, plugin?: string) => run.subjects.get(path, { plugin });
  return {
    sandbox: lab.sandbox,
    lab: new Lab(lab, { subjectAt, redProof: run.redProof, env: { ...env, ...run.env } }),
  };
}

/** Runs a test, and records its checks, or under `--red-proof` the verdict on them. */
export async function judge(
  cell: CellContext,
  run: TestRun,
  where: { part: string; location: Check['location'] },
  test: (record: (check: Check) => void) => Promise<void>,
): Promise<void> {
  if (!run.redProof) return test((check) => cell.check(check));
  const checks: Check[] = [];
  await test((check) => checks.push(check));
  cell.check(...redProof(checks, where.part, where.location));
}
