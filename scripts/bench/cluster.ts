import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import type { Report } from '../../src/contract/report.ts';
import { packageRoot } from '../../src/util/package.ts';
import { eventually } from '../../src/util/waiting.ts';
import { CLI, folder } from '../../tests/support/cli.ts';
import { medians, OwnTime, printRatio } from '../measure.ts';

const FAKE = join(packageRoot, 'scripts/fake-agent');
const IN_FLIGHT = 200;
/** Long enough for a small cluster to start all the pods that it has room for. */
const HOLD_MS = 180_000;
/** Makes a process print what it used as it ends. */
const USAGE = 'data:text/javascript,process.on("exit",()=>console.log(JSON.stringify(process.resourceUsage())))';

function skills(count: number): string[] {
  const text = (index: number) =>
    `---\nname: skill-${index}\ndescription: Handles task ${index}.\n---\nFor task ${index}, count backwards.\n`;
  const dir = folder(
    Object.fromEntries(Array.from({ length: count }, (_, index) => [`skill-${index}/SKILL.md`, text(index)])),
  );
  return Array.from({ length: count }, (_, index) => join(dir, `skill-${index}`));
}

async function run(args: string[], env = {}) {
  const out = folder();
  const { stdout } = await execa(process.execPath, ['--import', USAGE, CLI, 'run', '--out', out, ...args], { env });
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stdout.split('\n').at(-1) ?? '');
  const report: Report = JSON.parse(readFileSync(join(out, 'report.json'), 'utf8'));
  return { report, cpuMs: (userCPUTime + systemCPUTime) / 1000, megabytes: Math.round(maxRSS / 1024) };
}

async function runningPods(): Promise<number> {
  const args = ['get', 'pods', '-l', 'crosslab.run', '--field-selector', 'status.phase=Running', '-o', 'name'];
  return (await execa(process.env.KUBECTL ?? 'kubectl', args, { lines: true })).stdout.length;
}

export default async function benchmarkCluster(): Promise<void> {
  if (!process.env.CROSSLAB_REGISTRY)
    return console.log('  Not measured: this one needs a cluster, kubectl and CROSSLAB_REGISTRY.');
  await execa(process.execPath, [CLI, 'setup', '--sandbox', 'kubernetes', '--framework', `claude-code,${FAKE}`]);

  const plugin = (sandbox: string) => async () => {
    const { report } = await run(['full-plugin', '--framework', 'claude-code', '--sandbox', sandbox]);
    return new OwnTime(report.cells[0]?.durationMs ?? 0);
  };
  const cell = await medians({ pod: plugin('kubernetes'), container: plugin('docker') });
  printRatio('a cell of full-plugin in Claude Code, cluster / Docker', cell.pod, cell.container, 'none');

  const copies = (count: number) =>
    Array.from({ length: count }, (_, index) => `${join(packageRoot, 'fixtures/full-plugin')}${'/.'.repeat(index)}`);
  const real = ['--framework', 'claude-code', '--sandbox', 'kubernetes', '--jobs', '2'];
  const [few, many] = [await run([...copies(2), ...real]), await run([...copies(12), ...real])];
  console.log(`  the runner's processor time for one more such cell: ${Math.round((many.cpuMs - few.cpuMs) / 10)} ms`);

  const fake = ['--framework', FAKE, '--sandbox', 'kubernetes', '--jobs', `${IN_FLIGHT}`, '--timeout', '900'];
  const small = { CROSSLAB_POD_CPU: '1m', CROSSLAB_POD_MEMORY: '32Mi' };
  let [isOver, most] = [false, 0];
  const crowd = run([...skills(IN_FLIGHT), ...fake, '--env', `HOLD_UNTIL=${Date.now() + HOLD_MS}`], small).finally(
    () => {
      isOver = true;
    },
  );
  const count = async () => {
    most = Math.max(most, await runningPods());
    return isOver;
  };
  const [{ report, cpuMs, megabytes }] = await Promise.all([crowd, eventually(Infinity, count, 5000)]);
  const share = Math.round((100 * cpuMs) / report.durationMs);
  console.log(
    `  ${IN_FLIGHT} cells of a fake agent in flight, up to ${most} of them running: the runner peaks at ${megabytes} MB`,
  );
  console.log(`  and takes ${(cpuMs / 1000).toFixed(1)} s of processor time, ${share}% of one core`);
}
