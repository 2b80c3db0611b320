import type { Check } from '../../../contract/report.ts';
import { redProof } from '../../../testing/red-proof.ts';
import { verdicts } from '../../../util/checks.ts';

/** A pass this close to the cap might, without the plugin, have been cut off just before it passed. */
const SAFE_SHARE = 0.8;

export interface Attempt {
  check: Check;
  durationMs: number;
  timedOut: boolean;
}

/** Whether a test needs the plugin: `red` is its run without the plugin, capped at `capMs`, and `real` the one with. */
export function proofOf(red: Attempt, real: Attempt, capMs: number): Check[] {
  const { part, location } = real.check;
  const verdict = verdicts('red-proof', part, location);
  if (red.check.status === 'fail' && real.check.status !== 'pass') {
    return [verdict.skip('It does not pass with the plugin, so failing without it shows nothing.')];
  }
  if (!red.timedOut || real.durationMs <= capMs * SAFE_SHARE) return redProof([red.check], part, location);
  const [cap, took] = [capMs, real.durationMs].map((ms) => (ms / 1000).toFixed(1));
  return [
    verdict.fail(`Without the plugin it was cut off at ${cap} s, but it needs ${took} s to pass with it.`, {
      cause: 'cap-too-low',
      hint: 'Raise RED_PROOF_TIMEOUT_MS, or make the test quicker.',
    }),
  ];
}
