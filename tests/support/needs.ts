import { connectEngine } from '../../src/sandbox/engine.ts';
import { readSettings } from '../../src/sandbox/settings.ts';

export const settings = readSettings();

/** Skips a test or suite and says why. Where CROSSLAB_TEST_NO_SKIP is set, as in CI, it fails instead. */
export function skipBecause(context, reason) {
  if (process.env.CROSSLAB_TEST_NO_SKIP) throw new Error(`Would be skipped: ${reason}`);
  console.log(`      skipped: ${reason}`);
  context.skip();
}

/** Returns the engine, or skips. Call it in `before(async function () { ... })` with `this`. */
export async function needDocker(context) {
  return connectEngine(settings).catch((error) => skipBecause(context, error.message));
}
