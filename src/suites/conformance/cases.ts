import pLimit from 'p-limit';
import type { Case, CellContext } from '../../contract/case.ts';
import { LabError } from '../../contract/errors.ts';
import type { Check } from '../../contract/report.ts';
import type { Backend } from '../../sandbox/backend.ts';
import { evidence, verdicts } from '../../util/checks.ts';
import { didYouMean } from '../../util/spelling.ts';
import { scenariosOf } from './catalog.ts';
import type { AnimusPlugin } from './plugin.ts';
import { announcedKinds, type Hello, KINDS, type PluginKind } from './protocol.ts';
import type { ProviderScenario } from './provider/files.ts';
import { Rig, type RigOptions } from './rig.ts';
import { type ConformanceOutcome, type ConformanceScenario, ConformanceTrial } from './trial.ts';
import { show } from './verdict.ts';

/** Every call has a limit of its own, so this one only has to be out of their way. */
export const CELL_TIMEOUT_MS = 6 * 3_600_000;

export interface ScenarioResult extends ConformanceOutcome {
  scenario: string;
}

export interface ConformanceOptions extends RigOptions {
  kind?: PluginKind | undefined;
  scenarios?: ProviderScenario[] | undefined;
  only?: string[] | undefined;
  strict?: boolean | undefined;
  /** Provider scenarios at a time. Those of other kinds may share a port or a store, and run one by one. */
  jobs?: number | undefined;
  framework?: string | undefined;
  rerun: string[];
  onHello?(hello: Hello): void;
  /** Called in the scenarios' order. */
  onResult?(result: ScenarioResult): void;
}

/** The battery for one plugin: one cell and one sandbox, with a check and new processes for each scenario. */
export function conformanceCase(plugin: AnimusPlugin, backend: Backend, options: ConformanceOptions): Case {
  return {
    id: ['conformance', plugin.name, ...(options.framework ? [options.framework] : [])].join('/'),
    suite: 'conformance',
    subject: plugin.name,
    framework: options.framework ?? null,
    rerun: options.rerun,
    timeoutMs: CELL_TIMEOUT_MS,
    prepare: (progress, signal) => backend.prepare(undefined, progress, signal),
    async run(cell) {
      const rig = await Rig.open(backend, cell, plugin, options);
      const hello = await greet(rig, cell, options.kind ?? 'provider');
      if (!hello) return;
      const kind = options.kind ?? kindOf(hello);
      options.onHello?.(hello);
      if (options.framework) cell.facts.notes.push(mockNote(kind, options));
      if (options.scenarios && kind !== 'provider') cell.facts.notes.push('--scenarios applies to providers only.');

      const limit = pLimit(kind === 'provider' ? (options.jobs ?? 1) : 1);
      const attempts = select(kind, options, cell).map((scenario) =>
        limit(() => attempt(rig, hello, scenario, options.strict ?? false)),
      );
      Promise.allSettled(attempts); // Once one has thrown, the sandbox is gone and the rest throw the same.
      for (const pending of attempts) {
        const result = await pending;
        cell.check(checkOf(result, `plugin:${kind}`));
        options.onResult?.(result);
      }
    },
  };
}

/** The first launch, which tells what the plugin is. Without it nothing can be tested. */
async function greet(rig: Rig, cell: CellContext, kind: PluginKind): Promise<Hello | undefined> {
  const trial = new ConformanceTrial(rig);
  let hello: Hello | undefined;
  const outcome = await trial.conclude(async () => {
    ({ hello } = await trial.launchAs(kind));
    return '';
  });
  if (hello) return hello;
  const hint = ['docker', 'kubernetes'].includes(rig.sandbox.info.kind)
    ? 'The container has Node and a shell. For a plugin that needs more of this machine, use --sandbox local.'
    : 'The plugin must answer initialize with one line of JSON on stdout. It gets none of your environment: see --env.';
  const check = checkOf({ ...outcome, hint: outcome.hint ?? hint, scenario: 'handshake' }, 'plugin');
  cell.check({ ...check, status: 'error' });
  return undefined;
}

function kindOf(hello: Hello): PluginKind {
  const kinds = Object.keys(KINDS) as PluginKind[];
  const [kind] = announcedKinds(hello).flatMap((announced) => kinds.filter((kind) => KINDS[kind] === announced));
  if (kind) return kind;
  throw new LabError(
    `There are no scenarios for the plugin_kind ${show(hello.plugin_info.plugin_kind)}.`,
    `The battery knows ${Object.values(KINDS).join(', ')}. Choose scenarios with --kind.`,
  );
}

function mockNote(kind: PluginKind, { mock, framework }: ConformanceOptions): string {
  return `${framework} itself did not run${kind === 'provider' ? `: the ${mock} mock stood in for it` : ''}.`;
}

function select(kind: PluginKind, { scenarios, only }: ConformanceOptions, cell: CellContext): ConformanceScenario[] {
  const all = scenariosOf(kind, scenarios);
  const names = all.map(({ name }) => name);
  for (const name of only?.filter((name) => !names.includes(name)) ?? []) {
    const hint = `${didYouMean(name, names)}\`crosslab list-scenarios --kind ${kind}\` lists them.`;
    cell.check(verdicts('selection', 'cell').fail(`There is no ${kind} scenario ${show(name)}.`, { hint }));
  }
  return all.filter(({ name }) => only?.includes(name) ?? true);
}

async function attempt(
  rig: Rig,
  hello: Hello,
  scenario: ConformanceScenario,
  strict: boolean,
): Promise<ScenarioResult> {
  const trial = new ConformanceTrial(rig);
  const outcome = await trial.conclude(() => scenario.run(trial, hello));
  const lenient = outcome.status === 'warn' || (outcome.status === 'fail' && scenario.advisory);
  return { ...outcome, scenario: scenario.name, ...(lenient && { status: strict ? 'fail' : 'warn' }) };
}

export function checkOf(result: ScenarioResult, part: string): Check {
  const { scenario, status, message, hint, diagnostics } = result;
  return verdicts(scenario, part)[status](message, {
    ...(hint && { hint }),
    evidence: [...evidence('text', 'Notes', diagnostics.join('\n')), ...result.evidence],
  });
}
