import type { Case } from '../../../contract/case.ts';
import { prepareTarget } from '../../../lab/warm.ts';
import { digest } from '../../../util/text.ts';
import { readUserFile } from '../../../util/user-file.ts';
import { identity, placeOf, type TestRun } from '../test-run.ts';
import { runMochaFile } from './run.ts';

const TIMEOUT_MS = 10 * 60_000;

/** A file that calls `frameworks()` gets a cell for each framework. One that names its own gets a single cell. */
export async function mochaCases(file: string, run: TestRun): Promise<Case[]> {
  const source = await readUserFile(file);
  const { targets, secrets } = await placeOf(file, run);
  const real = targets.filter(({ agent }) => agent);
  return (/\bframeworks\(/.test(source) ? real : [undefined]).map((target) => ({
    ...identity('mocha', file, target, run),
    fingerprint: digest(source.replaceAll('\r', '')),
    secrets,
    timeoutMs: TIMEOUT_MS,
    prepare: (progress, signal) => prepareTarget(run.backend, target, progress, signal),
    run(cell) {
      const env = {
        CROSSLAB_FRAMEWORK: (target ? [target] : real).map(({ label }) => label).join(','),
        CROSSLAB_SANDBOX: run.backend.kind,
        CROSSLAB_SCOPE: run.scope ?? '',
        CROSSLAB_RED_PROOF: run.redProof ? '1' : '',
        CROSSLAB_TEST_ENV: JSON.stringify(run.env),
      };
      return runMochaFile(file, cell, {
        settings: run.backend.settings,
        env,
        redProof: run.redProof,
        framework: target?.label,
      });
    },
  }));
}
