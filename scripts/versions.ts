// Runs hello-skill and hello-mcp on the oldest release of each driver's range, and on the first of each of the last six
// months, and writes the table in docs/versions.md. With framework ids as arguments, it only prints their rows.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { defaultFrameworks } from '../src/agents/registry.ts';
import { realAgent, resolveTargets, type Target } from '../src/agents/target.ts';
import { createContext } from '../src/cli/context.ts';
import { execute } from '../src/cli/execute.ts';
import { readPublished, releasesOf } from '../src/sandbox/published.ts';
import { Installs } from '../src/suites/bisect/installs.ts';
import { planRun } from '../src/suites/run/plan.ts';
import { packageRoot } from '../src/util/package.ts';

const SUBJECTS = ['hello-skill', 'hello-mcp'];
const PAGE = join(packageRoot, 'docs/versions.md');
const TABLE = /(?<=<!-- npm run versions -->\n).*(?=\n<!-- end -->)/s;

const today = new Date();
const months = [5, 4, 3, 2, 1, 0].map((back) =>
  new Date(Date.UTC(today.getUTCFullYear(), today.getUTCMonth() - back)).toISOString().slice(0, 7),
);
const context = createContext('local');
let allPassed = true;

async function tryRelease(target: Target): Promise<'✓' | '✗' | 'cannot be installed'> {
  const flags = { out: join('crosslab-report', 'versions', target.label), jobs: 1 };
  const cases = await planRun(SUBJECTS, { scope: 'user', require: 'works', targets: [target] }, context);
  const { exitCode } = await execute(cases, flags, context, { quiet: true });
  context.signal.throwIfAborted();
  if (realAgent(target).pin.fault) return 'cannot be installed';
  return exitCode === 0 ? '✓' : '✗';
}

async function rowOf(pinned: Target): Promise<string[]> {
  const { pin, driver } = realAgent(pinned);
  const published = await readPublished(pin, context.settings, context.signal);
  const installs = new Installs(pin.id, context, console.error);
  /** Goes on to the next only while they cannot be installed. */
  const firstOf = async (versions: string[]) => {
    const results: string[] = [];
    for (const version of versions) {
      const result = await tryRelease(await installs.target(version)).finally(() => installs.keepOnly([]));
      console.error(`${pin.id}@${version} ${result}`);
      results.push(`${version} ${result}`);
      if (result !== 'cannot be installed') break;
    }
    allPassed &&= results.at(-1)?.endsWith('✓') ?? true;
    return results.join('; ') || 'no release';
  };
  const row = [pinned.framework.name, await firstOf([driver.versions?.oldest ?? pin.version])];
  for (const month of months)
    row.push(await firstOf(releasesOf(published).filter((it) => String(published.times[it]).startsWith(month))));
  return [...row, await firstOf([pin.version])];
}

const chosen = process.argv.slice(2);
const ids = chosen.length > 0 ? chosen : (await defaultFrameworks()).map(({ id }) => id);
const heading = ['Agent', 'Oldest', ...months, 'Pinned'];
const rows = [heading, heading.map(() => '---')];
for (const target of await resolveTargets(ids, context.settings)) rows.push(await rowOf(target));

const table = [
  ...rows.map((row) => `| ${row.join(' | ')} |`),
  `\nRun on ${today.toISOString().slice(0, 10)}: ${process.platform} ${process.arch}, Node ${process.version}, the local sandbox.`,
].join('\n');
console.log(table);
if (chosen.length === 0)
  writeFileSync(
    PAGE,
    readFileSync(PAGE, 'utf8').replace(TABLE, () => table),
  );
process.exitCode = allPassed ? 0 : 1;
