import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findFramework } from '../agents/registry.ts';
import { resolveTargets } from '../agents/target.ts';
import { resolveSubject } from '../capability/fixtures.ts';
import { loadSubjects } from '../capability/load.ts';
import { readSubjects } from '../capability/read.ts';
import { secretsIn } from '../capability/secrets.ts';
import type { Case } from '../contract/case.ts';
import { LabError, messageOf } from '../contract/errors.ts';
import type { Explanation } from '../contract/explanation.ts';
import { renderExplanation } from '../report/terminal/explanation.ts';
import { runCell } from '../runner/cell.ts';
import { Bench } from '../suites/run/explain/bench.ts';
import { explainSubject } from '../suites/run/explain/explain.ts';
import { applyChanges, changesBetween, diffOf } from '../suites/run/explain/patch.ts';
import { type Variation, varied } from '../suites/run/explain/variation.ts';
import type { LadderFlags } from '../suites/run/plan.ts';
import { defaultIds, expandAll } from '../util/framework-folders.ts';
import { unique } from '../util/lists.ts';
import { inertJson, oneLine, withoutLogCommands } from '../util/printable.ts';
import { Redactor } from '../util/redact.ts';
import { inVariables } from '../util/secrets.ts';
import { createContext } from './context.ts';
import { screenOf } from './display.ts';
import { jobsOf } from './execute.ts';
import type { RunFlags } from './options.ts';

type ExplainFlags = RunFlags & LadderFlags & { fix?: boolean; maxRuns: number };

export async function runExplain(named: string, flags: ExplainFlags): Promise<void> {
  const { plugin, scope, out } = flags;
  const path = resolveSubject(named);
  if (flags.fix && path !== named)
    throw new LabError(`${named} is a bundled fixture.`, 'Copy it, and give --fix the copy.');
  const { whole } = readSubjects(path, { plugin });
  const subjects = (await loadSubjects(path, { plugin })).map((subject) => ({
    ...subject,
    config: { ...subject.config, env: { ...subject.config.env, ...flags.env } },
  }));
  const context = createContext(flags.sandbox);
  const { signal } = context;
  const stated = subjects[0]?.config.frameworks ?? [];
  const usual = stated.length > 0 ? expandAll(stated) : defaultIds();
  const targets = await resolveTargets(flags.framework ?? usual, context.settings, signal);
  const usualIds = await Promise.all(usual.map(async (spec) => (await findFramework(spec)).id));
  const redactor = new Redactor([...inVariables(flags.env), ...subjects.flatMap(secretsIn)]);
  const backend = await context.backend();
  const progress = (text: string) => void process.stderr.write(withoutLogCommands(`${oneLine(redactor.text(text))}\n`));
  const inCell = (testCase: Case) => {
    redactor.add(testCase.secrets ?? []);
    return runCell(testCase, { outDir: out, timeoutMs: flags.timeout && flags.timeout * 1000, signal, redactor });
  };
  const bench = new Bench({ backend, scope, path, whole, jobs: jobsOf(flags), progress, signal, runCell: inCell });

  const found: Pick<Explanation, 'failures' | 'errors'> = { failures: [], errors: [] };
  const repairs: Variation[] = [];
  try {
    progress(`Sandbox: ${backend.description}`);
    for (const subject of subjects) {
      const explained = await explainSubject(
        subject,
        { bench, whole, targets, mostRuns: flags.maxRuns, progress },
        repairs,
      );
      found.failures.push(...explained.failures);
      found.errors.push(...explained.errors);
      repairs.push(...explained.repairs);
    }
  } finally {
    await backend.close();
  }

  const changes = changesBetween(whole.files, varied(whole.files, repairs));
  const fixed = Boolean(flags.fix) && changes.length > 0;
  const explanation = redactor.data<Explanation>({
    schema: 'crosslab.explain.v1',
    frameworks: targets.map(({ label }) => label),
    untried: unique(usualIds).filter((id) => !targets.some(({ framework }) => framework.id === id)),
    ...found,
    patch: changes.map(diffOf).join(''),
    fixed: false,
    runs: bench.runs,
  });
  // What was found is kept, even if the subject cannot be written to.
  save(explanation, out);
  if (fixed) applyChanges(whole.root, changes);
  if (fixed) save(Object.assign(explanation, { fixed }), out);
  process.stdout.write(flags.json ? inertJson(explanation) : renderExplanation(explanation, screenOf(process.stdout)));
  const remains = found.failures.some(({ mended }) => !(mended && fixed));
  process.exitCode = found.errors.length > 0 ? 2 : Number(remains);
}

function save(explanation: Explanation, out: string): void {
  try {
    mkdirSync(out, { recursive: true });
    writeFileSync(join(out, 'explain.json'), inertJson(explanation));
    writeFileSync(join(out, 'explain.patch'), explanation.patch);
  } catch (error) {
    throw new LabError(`Could not write to ${out}: ${messageOf(error)}`, 'Choose another folder with --out.');
  }
}
