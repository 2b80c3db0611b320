/**
 * A small process that outlives a killed runner. A running sandbox ends by itself when its stdin closes; this removes
 * the ones that cannot: those created but not yet started, and those that run no worker.
 */
import { text } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';

const [kind, runId] = process.argv.slice(2);
if ((await text(process.stdin)) === '') {
  const [{ sweepOf }, { readSettings }] = await Promise.all([import('./choose.ts'), import('./settings.ts')]);
  const sweep = await sweepOf(kind === 'kubernetes' ? kind : 'docker', readSettings());
  await sweep(runId);
  await delay(1000); // A request to create one may have been on its way.
  await sweep(runId);
}
