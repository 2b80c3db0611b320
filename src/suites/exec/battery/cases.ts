/** The acceptance battery of the `exec` contract. */

import { randomUUID } from 'node:crypto';
import { basename, join, resolve } from 'node:path';
import { stringify } from 'yaml';
import type { Target } from '../../../agents/target.ts';
import type { Case, CellContext } from '../../../contract/case.ts';
import { LabError } from '../../../contract/errors.ts';
import { prepareTarget } from '../../../lab/warm.ts';
import type { Backend } from '../../../sandbox/backend.ts';
import { openHost } from '../../../sandbox/host.ts';
import type { Sandbox, SandboxProcess } from '../../../sandbox/sandbox.ts';
import { evidence, verdicts } from '../../../util/checks.ts';
import { didYouMean } from '../../../util/spelling.ts';
import { validateStream } from '../validate.ts';
import * as must from './checks.ts';
import { type Interruption, observe } from './observe.ts';

const CASE_TIMEOUT_MS = 360_000;
const WAIT = 'sleep 600';

export interface BatteryScenario {
  id: string;
  /** A bundled fixture. */
  recipe: string;
  /** Default: the recipe's own job. */
  task?: 'wait' | 'broken-launch';
  args?: string[];
  resultFile?: true;
  needsDocker?: true;
  interruption?: Interruption;
  expect: must.Expectation[];
}

const send = (...signals: NodeJS.Signals[]): Interruption => ({
  at: 'await',
  act: (child: SandboxProcess) => Promise.all(signals.map((signal) => child.kill(signal, false))),
});
const good = [must.validStream, must.exits(0), must.succeeds];
const bad = (reason: string) => [must.validStream, must.exits(3), must.endsAs(reason)];
const greeted = [...good, must.wroteHello, must.saidMarker, must.countsTokens];

const SCENARIOS: BatteryScenario[] = (
  [
    { id: 'E1', expect: greeted },
    { id: 'E2', recipe: 'codex-hello', expect: greeted },
    { id: 'E3', expect: [...good, must.streams] },
    {
      id: 'E4-graceful',
      task: 'wait',
      interruption: send('SIGINT'),
      expect: [must.interrupted, ...bad('cancelled (graceful)'), must.keepsLog],
    },
    {
      id: 'E4-hard',
      task: 'wait',
      interruption: send('SIGINT', 'SIGTERM'),
      expect: [must.interrupted, ...bad('cancelled (hard)'), must.stopsQuickly],
    },
    {
      id: 'E5a',
      task: 'broken-launch',
      expect: [...bad('run failed:'), must.failsIn('launch')],
    },
    {
      id: 'E5b',
      needsDocker: true,
      args: [`--image=crosslab-missing:${randomUUID()}`],
      expect: [...bad('run failed:'), must.failsIn('provision')],
    },
    { id: 'E6', task: 'wait', args: ['--timeout=1'], expect: bad('timed out') },
    { id: 'E7', resultFile: true, expect: [...good, must.wroteHello] },
    { id: 'E8', task: 'wait', interruption: send('SIGKILL'), expect: [must.interrupted] },
  ] satisfies (Omit<BatteryScenario, 'recipe'> & { recipe?: string })[]
).map((scenario) => ({ recipe: 'claude-hello', ...scenario }));

/** `E4` takes both `E4-graceful` and `E4-hard`, and `E5` both `E5a` and `E5b`. */
export function selectScenarios(names: string[] | undefined): BatteryScenario[] {
  const matches = ({ id }: BatteryScenario, name: string) =>
    [id, id.slice(0, 2)].some((it) => it.toLowerCase() === name.toLowerCase());
  const ids = SCENARIOS.map(({ id }) => id);
  const unknown = names?.find((name) => !SCENARIOS.some((scenario) => matches(scenario, name)));
  if (unknown) throw new LabError(`Unknown case "${unknown}".`, `${didYouMean(unknown, ids)}Cases: ${ids.join(', ')}.`);
  return SCENARIOS.filter((scenario) => names?.some((name) => matches(scenario, name)) ?? true);
}

export interface BatteryOptions {
  backend: Backend;
  target: Target;
  recipeDir: string;
  /** The flags that make `exec` live. Empty for the scripted model. */
  liveArgs: string[];
  /** Further flags for `exec`. */
  args: string[];
  rerun: string[];
}

export function batteryCase(scenario: BatteryScenario, options: BatteryOptions): Case {
  const { backend, target, liveArgs } = options;
  return {
    id: `battery/${scenario.id}/${target.label}`,
    suite: 'eval',
    subject: liveArgs.length > 0 ? 'battery (live model)' : 'battery (scripted model)',
    framework: target.label,
    rerun: [...options.rerun, '--case', scenario.id],
    timeoutMs: CASE_TIMEOUT_MS,
    prepare: (progress, signal) => prepareTarget(backend, target, progress, signal),
    run: (cell) => runScenario(scenario, options, cell),
  };
}

async function runScenario(scenario: BatteryScenario, options: BatteryOptions, cell: CellContext): Promise<void> {
  const { backend, target } = options;
  const part = `case:${scenario.id}`;
  if (scenario.needsDocker && backend.kind !== 'docker')
    return cell.check(verdicts('outcome', part).skip('The local sandbox has no images.'));

  const host = await openHost(backend.settings, resolve(), cell.signal);
  cell.defer(() => host.dispose());
  const resultFile = join(host.paths.tmp, 'result.json');
  const args = [
    ...(await taskArgs(scenario, options, host)),
    ...[`--sandbox=${backend.kind}`, `--artifacts=${join(host.paths.tmp, 'artifacts')}`],
    ...(scenario.resultFile ? [`--result-file=${resultFile}`] : []),
    ...[...options.args, ...options.liveArgs, ...(scenario.args ?? [])],
  ];
  const seen = await observe(host, backend, args, scenario.interruption);
  const filed = scenario.resultFile && ((await host.read(resultFile))?.toString() ?? '');
  const validation = validateStream(seen.stdout, filed);
  const helloPath = validation.result?.output_artifacts.find((path) => /run-[\w-]+[/\\]hello\.txt$/.test(path));
  const hello = helloPath && (await host.read(helloPath))?.toString();

  cell.check(...must.judge({ ...seen, ...validation, hello }, part, scenario.expect));
  cell.facts.sandbox = { kind: backend.kind, networkBlocked: !backend.description.includes('NOT blocked') };
  cell.facts.frameworkVersion = new RegExp(`${target.framework.name} (\\S+),`).exec(seen.stderr)?.[1] ?? null;
  cell.facts.evidence.push(...evidence('stderr', 'stderr', seen.stderr));
  await cell.attach(`${scenario.id}.jsonl`, seen.stdout);
}

async function taskArgs({ task }: BatteryScenario, { recipeDir, target, liveArgs }: BatteryOptions, host: Sandbox) {
  const script = (file: string) => (liveArgs.length > 0 ? [] : [`--script=${file}`]);
  const dir = join(host.paths.tmp, basename(recipeDir));
  if (task === 'broken-launch') {
    // The sandbox is up by the time that this skill turns out to be missing from it.
    await host.write(`${dir}/recipe.yaml`, stringify({ name: 'broken', default_agent: 'main' }));
    await host.write(
      `${dir}/agents/main.yaml`,
      stringify({ name: 'main', agent: target.label, skills: ['/no/such/skill'] }),
    );
    return [`--recipe=${dir}`, '--task=Do nothing.'];
  }
  if (task === 'wait') {
    await host.write(`${dir}/wait.yaml`, stringify([{ shell: WAIT }]));
    const text = `Write no file. Run \`${WAIT}\` in the foreground and wait for it.`;
    return [`--recipe=${recipeDir}`, `--task=${text}`, ...script(`${dir}/wait.yaml`)];
  }
  return [`--recipe=${recipeDir}`, '--task=Follow your instructions.', ...script(join(recipeDir, 'script.yaml'))];
}
