import { statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { resolveTargets } from '../../src/agents/target.ts';
import { bubblewrap } from '../../src/sandbox/isolation.ts';
import { localBackend } from '../../src/sandbox/local.ts';
import { readSettings } from '../../src/sandbox/settings.ts';
import { packageRoot } from '../../src/util/package.ts';
import { CLI, folder } from '../../tests/support/cli.ts';
import type { BareAgent } from '../bare-agents.ts';
import { medians, OwnTime, PRINT_PEAK, peakOf, printRatio } from '../measure.ts';

const out = folder();
const run = (args: string[], flags: string[] = []) =>
  execa(process.execPath, [...flags, CLI, 'run', '--out', out, ...args]);

function skills(count: number): string {
  const skill = (index: number) => [
    `skill-${index}/SKILL.md`,
    `---\nname: skill-${index}\ndescription: Handles task number ${index}.\n---\nFor task ${index}, count backwards.\n`,
  ];
  return folder(Object.fromEntries(Array.from({ length: count }, (_, index) => skill(index))));
}

function commands(count: number): string {
  const command = (index: number) => [
    `.claude/commands/task-${index}.md`,
    `---\ndescription: Starts task number ${index}.\n---\nFor task number ${index}, count backwards from $ARGUMENTS.\n`,
  ];
  return folder(Object.fromEntries(Array.from({ length: count }, (_, index) => command(index))));
}

/** Returns what starts the prepared agents bare, all in one sandbox that is not timed. */
async function bareAgents() {
  const settings = readSettings();
  const backend = await localBackend(settings);
  const agents: BareAgent[] = [];
  for (const { label, agent } of await resolveTargets(undefined, settings)) {
    const sandbox = await backend.open({ agent: agent?.pin });
    agents.push({ id: label, agentDir: sandbox.paths.agent ?? '', warmDir: sandbox.paths.warm });
    await sandbox.dispose();
    if (agent?.driver.start && !sandbox.paths.warm) throw new Error(`${label} could not be warmed.`);
  }
  const [bwrap = '', ...flags] = bubblewrap({ network: false, keep: [packageRoot, settings.cacheDir] });
  const script = [process.execPath, '--import', 'tsx', join(packageRoot, 'scripts/bare-agents.ts')];
  const options = { cwd: packageRoot, env: { PATH: process.env.PATH }, extendEnv: false };
  return async () =>
    new OwnTime(Number((await execa(bwrap, [...flags, ...script, JSON.stringify(agents)], options)).stdout));
}

export default async function benchmarkRun(): Promise<void> {
  // The bare agents run on this Node, and must have the compile cache that they have in the image.
  if (!process.version.startsWith('v24.'))
    return console.log('  Not measured: this one needs Node 24, as in the image.');
  for (const sandbox of ['local', 'docker']) await execa(process.execPath, [CLI, 'setup', '--sandbox', sandbox]);
  const jobs = `${availableParallelism()} jobs`;
  const hello = await medians({
    bare: await bareAgents(),
    local: () => run(['hello-skill', '--sandbox', 'local']),
    docker: () => run(['hello-skill', '--sandbox', 'docker']),
  });
  printRatio(`run hello-skill, local / the agents bare, ${jobs}`, hello.local, hello.bare, 'at most 1.07');
  printRatio(`run hello-skill, Docker / the agents bare, ${jobs}`, hello.docker, hello.bare, 'at most 1.15');

  const other = process.env.CROSSLAB_BENCH_AGAINST;
  for (const [fixture, goal] of other ? Object.entries({ 'hello-skill': 1.1, 'full-plugin': 1.5 }) : []) {
    const args = ['run', join(packageRoot, 'fixtures', fixture), '--sandbox', 'local', '--out', folder()];
    const by = (cli: string) => () => execa(process.execPath, [cli, ...args], { reject: false });
    const times = await medians({ own: by(CLI), other: by(join(other ?? '', 'dist/src/cli/main.js')) });
    printRatio(`run ${fixture}, this build / the other, ${jobs}`, times.own, times.other, `at most ${goal}`);
  }

  const [ten, hundred] = [skills(10), skills(100)];
  const sizes = await medians(
    { ten: () => run([ten, '--sandbox', 'local']), hundred: () => run([hundred, '--sandbox', 'local']) },
    1,
  );
  printRatio(`100 skills / 10 skills, all agents, ${jobs}`, sizes.hundred, sizes.ten, 'at most 2');

  const [three, thirty] = [commands(3), commands(30)];
  for (const framework of ['claude-code', 'qwen-code']) {
    const on = (subject: string) => () => run([subject, '--sandbox', 'local', '--framework', framework]);
    const times = await medians({ three: on(three), thirty: on(thirty) });
    printRatio(`30 commands / 3 commands, ${framework}`, times.thirty, times.three, 'at most 2');
  }

  for (const count of [10, 100]) {
    const subjects = Array.from({ length: count }, (_, index) => join(hundred, `skill-${index}`));
    const { stdout } = await run([...subjects, '--sandbox', 'local', '--framework', 'claude-code'], PRINT_PEAK);
    const peak = peakOf(stdout);
    const bytes = Math.round(statSync(join(out, 'report.json')).size / count);
    console.log(`  ${count} cells: the runner peaks at ${peak} MB (goal under 250); ${bytes} report bytes a cell`);
  }
}
