import { resolveSubject } from '../../capability/fixtures.ts';
import { RULES } from '../../capability/lint/rules.ts';
import { nothingToTest } from '../../capability/nothing.ts';
import { hasConfig, readSubjects } from '../../capability/read.ts';
import type { Case } from '../../contract/case.ts';
import { LabError } from '../../contract/errors.ts';
import { didYouMean } from '../../util/spelling.ts';
import { type LintOptions, lintCases } from './cases.ts';

export interface LintRequest extends LintOptions {
  /** Lints a folder that may hold an Agent Zero plugin. */
  agentZeroCase(path: string): Promise<Case | undefined>;
}

export async function lintPlan(subjects: string[], request: LintRequest): Promise<Case[]> {
  const unknown = request.ignore?.find((rule) => !Object.hasOwn(RULES, rule));
  if (unknown) {
    throw new LabError(`No rule is named "${unknown}".`, `${didYouMean(unknown, Object.keys(RULES))}See docs/lint.md.`);
  }
  const cases: Case[] = [];
  for (const named of new Set(subjects)) cases.push(...(await casesOf(named, request)));
  return cases;
}

/** The schemas and the Python parser are slow to load, so each waits for a file that needs it. */
async function casesOf(named: string, request: LintRequest): Promise<Case[]> {
  const path = resolveSubject(named);
  const reading = readSubjects(path, { plugin: request.plugin });
  const { whole } = reading;
  if (hasConfig(whole)) await (await import('../../capability/config.ts')).readConfig(whole.root);
  const cases = lintCases(named, reading, request);
  if (whole.files.some((entry) => /(^|\/)plugin\.yaml$|^\.devkit\.yml$/.test(entry.path))) {
    const hosted = await request.agentZeroCase(path);
    if (hosted) cases.push(hosted);
  }
  if (cases.length === 0) throw nothingToTest(named, reading.subjects);
  return cases;
}
