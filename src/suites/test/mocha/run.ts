import { createRequire } from 'node:module';
import { basename, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { CellContext } from '../../../contract/case.ts';
import type { Check } from '../../../contract/report.ts';
import { openHost } from '../../../sandbox/host.ts';
import type { Settings } from '../../../sandbox/settings.ts';
import { redProof } from '../../../testing/red-proof.ts';
import { evidence, verdicts } from '../../../util/checks.ts';
import { packageRoot } from '../../../util/package.ts';
import type { MochaOutcome } from './child.ts';

export interface MochaRun {
  settings: Settings;
  /** What the library reads in the child: the framework, the sandbox and so on. */
  env: Record<string, string>;
  redProof: boolean;
  framework: string | undefined;
}

/** The test file is the author's own code, so it runs on the host. The labs that it opens are sandboxes. */
export async function runMochaFile(file: string, cell: CellContext, run: MochaRun): Promise<void> {
  const host = await openHost(run.settings, resolve('.'), cell.signal);
  host.serve(cell);
  cell.facts.notes.push('The agents that this file started ran in sandboxes.');
  const log = `${host.paths.tmp}/mocha.jsonl`;
  const loader = pathToFileURL(createRequire(import.meta.url).resolve('tsx')).href;
  const main = join(packageRoot, 'dist/src/suites/test/mocha/main.js');
  const result = await host.run({
    argv: [host.system.node, '--import', loader, main, resolve(file), log],
    env: run.env,
  });
  cell.facts.evidence.push(
    ...evidence('text', 'Output', result.stdout),
    ...evidence('stderr', 'stderr', result.stderr),
  );

  const lines = String((await host.read(log)) ?? '').split('\n');
  const outcomes: MochaOutcome[] = lines.filter(Boolean).map((line) => JSON.parse(line));
  for (const outcome of outcomes) {
    cell.check(...checksOf({ ...outcome, title: sharedTitle(outcome.title, run.framework) }, file, run.redProof));
  }
  const whole = verdicts('test', `file:${file}`, { file });
  if (outcomes.at(-1)?.status !== 'end') {
    const hint = 'Look for process.exit, or a promise that never settles.';
    cell.check(whole.fail(`The process ended, with ${result.signal ?? result.code}, before the tests did.`, { hint }));
  } else if (outcomes.length === 1) cell.check(whole.fail('The file holds no test.', { hint: 'Add one with it().' }));
}

/** A title without the framework's name, so that a test is one row of the report for all frameworks. */
function sharedTitle(title: string, framework: string | undefined): string {
  if (!framework) return title;
  return ` ${title} `.replace(` in ${framework} `, ' ').replace(` ${framework} `, ' ').trim() || title;
}

function checksOf(
  { status, title, message, hint, stack = '', comparison = '' }: MochaOutcome,
  file: string,
  red: boolean,
): Check[] {
  if (status === 'end') return [];
  const line = Number(/^\d+/.exec(stack.split(`${basename(file)}:`)[1] ?? '')?.[0]);
  const location = { file, ...(line && { line }) };
  const check = verdicts('test', `test:${title}`, location)[status](
    message ?? (status === 'skip' ? 'Skipped.' : title),
    {
      ...(hint && { hint }),
      evidence: [...evidence('diff', 'Values', comparison), ...(hint ? [] : evidence('text', 'Stack', stack))],
    },
  );
  return red ? redProof([check], check.part, location) : [check];
}
