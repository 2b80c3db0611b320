// Runs the fixture matrix again and again with no retries, and fails if a verdict changes or is not the expected one.
// Usage: npm run soak -- [ROUNDS] [FIXTURE...] [--framework IDS] [--sandbox KIND] [--scope SCOPE] [--mode interactive]

import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { isDeepStrictEqual, parseArgs } from 'node:util';
import { execa } from 'execa';
import pLimit from 'p-limit';
import type { Report } from '../src/contract/report.ts';
import { packageRoot } from '../src/util/package.ts';
import { agentProcesses } from './agent-processes.ts';
import { compare, fixtures, problemsOf, runsOf } from './fixture-matrix.ts';

const CORES = availableParallelism();
/** A quiet round has one cell for each core. A busy one has up to four, in separate runs that share the cache. */
const LOADS = [
  { name: 'busy', runs: 2 * CORES, jobs: 2 },
  { name: 'quiet', runs: CORES, jobs: 1 },
] as const;

const text = { type: 'string' } as const;
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { framework: text, sandbox: text, scope: text, mode: text },
});
const [rounds = '20', ...names] = positionals;
const selection = {
  frameworks: values.framework?.split(','),
  sandboxes: values.sandbox?.split(','),
  mode: values.mode,
};
const runs = fixtures
  .filter(({ name }) => names.length === 0 || names.includes(name))
  .flatMap((fixture) => runsOf(fixture, selection).map((run) => ({ ...run, fixture })))
  .filter(({ scope }) => scope === (values.scope ?? scope))
  // The long ones first, so that no core idles at the end of a round.
  .sort((a, b) => b.frameworks.length - a.frameworks.length);
if (!(Number(rounds) >= 2) || names.some((name) => !runs.some(({ fixture }) => fixture.name === name))) {
  console.error('Usage: npm run soak -- [ROUNDS, at least 2] [FIXTURE of fixtures.json...]');
  process.exit(2);
}

type Run = (typeof runs)[number];
const firstVerdicts = new Map<Run, Set<string>>();

function faultsOf(run: Run, { cells, problems }: Pick<Report, 'cells' | 'problems'>): string[] {
  const now = new Set(
    cells.flatMap((cell) => cell.checks.map(({ part, id, status }) => `${cell.id} ${part} ${id} ${status}`)),
  );
  const first = firstVerdicts.get(run) ?? now;
  firstVerdicts.set(run, first);
  const unexpected = run.frameworks.filter((id) => {
    const own = cells.filter(({ framework }) => (framework ?? id) === id);
    const { expected, actual } = compare(run.fixture, id, run.scope, own, values.mode);
    return !isDeepStrictEqual(expected, actual);
  });
  return [
    ...(isDeepStrictEqual(problems, problemsOf(run.fixture)) ? [] : [`problems: ${problems.join(' ')}`]),
    ...[...first].filter((verdict) => !now.has(verdict)).map((verdict) => `was: ${verdict}`),
    ...[...now].filter((verdict) => !first.has(verdict)).map((verdict) => `now: ${verdict}`),
    ...unexpected.map((id) => `${id} differs from what is expected of it`),
  ];
}

/** Returns whether the run held. If not, says why and keeps its report. */
async function attempt(run: Run, jobs: number): Promise<boolean> {
  const out = mkdtempSync(join(tmpdir(), 'crosslab-soak-'));
  const argv = [join(packageRoot, 'dist/src/cli/main.js'), ...run.args, '--jobs', `${jobs}`, '--out', out, '--json'];
  const { stdout, stderr } = await execa(process.execPath, argv, { reject: false });
  const faults = stdout ? faultsOf(run, JSON.parse(stdout)) : [stderr];
  if (faults.length === 0) rmSync(out, { recursive: true });
  else console.log(`crosslab ${run.args.join(' ')} wavered; its report is in ${out}\n  ${faults.join('\n  ')}`);
  return faults.length === 0;
}

const idleMs = () => cpus().reduce((sum, { times }) => sum + times.idle, 0) / cpus().length;

let wavered = 0;
for (let round = 1; round <= Number(rounds); round++) {
  const load = LOADS[round % 2 ? 1 : 0];
  const [started, idle] = [performance.now(), idleMs()];
  const others = agentProcesses();
  // A short selection gets more jobs, and a very short one is repeated, or it would leave cores idle.
  const cells = runs.reduce((sum, { frameworks }) => sum + frameworks.length, 0);
  const work = Array.from({ length: Math.ceil(load.runs / cells) }, () => runs).flat();
  const jobs = load.jobs * Math.ceil(load.runs / work.length);
  const held = await pLimit(load.runs).map(work, (run) => attempt(run, jobs));
  wavered += held.filter((it) => !it).length;
  const left = agentProcesses().filter((pid) => !others.includes(pid));
  if (left.length > 0) console.log(`These processes of agents are still running: ${left.join(' ')}`);
  wavered += left.length;
  const wall = performance.now() - started;
  const use = Math.round(100 * (1 - (idleMs() - idle) / wall));
  const verdicts = [...firstVerdicts.values()].reduce((sum, { size }) => sum + size, 0);
  console.log(
    `Round ${round}, ${load.name}: ${work.length} runs, ${verdicts} verdicts, ${Math.round(wall / 1000)} s, cores ${use}% in use; ${wavered} wavered so far`,
  );
}
process.exitCode = wavered > 0 ? 1 : 0;
