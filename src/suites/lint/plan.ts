import { completed, joined } from '../../capability/builds/index.ts';
import { resolveSubject } from '../../capability/fixtures.ts';
import { checkRuleNames } from '../../capability/lint/rules.ts';
import { nothingToTest } from '../../capability/nothing.ts';
import { hasConfig, readSubjects } from '../../capability/read.ts';
import type { Case } from '../../contract/case.ts';
import { type LintOptions, lintCases } from './cases.ts';

export interface LintRequest extends LintOptions {
  /** Lints a folder that may hold an Agent Zero plugin. */
  agentZeroCase(path: string): Promise<Case | undefined>;
}

export async function lintPlan(subjects: string[], request: LintRequest): Promise<Case[]> {
  checkRuleNames(request.ignore ?? []);
  const cases: Case[] = [];
  for (const named of new Set(subjects)) cases.push(...(await casesOf(named, request)));
  return cases;
}

/** The schemas and the Python parser are slow to load, so each waits for a file that needs it. */
async function casesOf(named: string, request: LintRequest): Promise<Case[]> {
  const path = resolveSubject(named);
  const plain = readSubjects(path, { plugin: request.plugin });
  const { whole } = plain;
  const written = hasConfig(whole) ? await (await import('../../capability/config.ts')).readConfig(whole.root) : {};
  const config = { ...written, ...joined(written, request) };
  const reading = completed(plain, path, config, request.plugin);
  const cases = lintCases(named, reading, request, config.ignore ?? []);
  if (whole.files.some((entry) => /(^|\/)plugin\.yaml$|^\.devkit\.yml$/.test(entry.path))) {
    const hosted = await request.agentZeroCase(path);
    if (hosted) cases.push(hosted);
  }
  if (cases.length === 0) throw nothingToTest(named, reading.subjects);
  return cases;
}
