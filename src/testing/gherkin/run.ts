import { LabError, messageOf } from '../../contract/errors.ts';
import type { Check } from '../../contract/report.ts';
import { evidence, verdicts } from '../../util/checks.ts';
import { abortable } from '../../util/waiting.ts';
import type { GherkinScenario, GherkinStep } from './parse.ts';
import type { Steps } from './steps.ts';

export interface ScenarioResult {
  status: 'pass' | 'fail' | 'skip';
  /** How many steps passed. */
  passed: number;
  /** The step that failed. Absent if a hook did. */
  step?: GherkinStep | undefined;
  error?: unknown;
  durationMs: number;
}

/** Runs the Before hooks, the steps up to the first that throws, and the After hooks. Never rejects. */
export async function runScenario<World>(
  scenario: GherkinScenario,
  steps: Steps<World>,
  world: World,
  signal?: AbortSignal,
): Promise<ScenarioResult> {
  const started = performance.now();
  const result: ScenarioResult = { status: scenario.skip ? 'skip' : 'pass', passed: 0, durationMs: 0 };
  if (scenario.skip) return result;
  const attempt = async (work: (world: World) => unknown, step?: GherkinStep) => {
    try {
      // Started even if the signal has fired, since an After hook must still run.
      await abortable(signal, (async () => work.call(world, world))());
      if (step) result.passed++;
    } catch (error) {
      if (result.status === 'pass') Object.assign(result, { status: 'fail', step, error });
    }
  };
  for (const hook of steps.hooks('Before', scenario.tags)) if (result.status === 'pass') await attempt(hook);
  for (const step of scenario.steps) if (result.status === 'pass') await attempt(() => steps.bind(step)(world), step);
  for (const hook of steps.hooks('After', scenario.tags)) await attempt(hook);
  return { ...result, durationMs: performance.now() - started };
}

/** A result as one check, which points at the failing step. */
export function scenarioCheck(scenario: GherkinScenario, { status, step, error, passed }: ScenarioResult): Check {
  const verdict = verdicts('scenario', `scenario:${scenario.name}`, {
    file: scenario.file,
    line: step?.line ?? scenario.line,
  });
  if (status === 'skip') return verdict.skip(scenario.skip?.reason || 'Skipped, with no reason given.');
  if (status === 'pass') return verdict.pass(scenario.name);
  const mark = (each: GherkinStep, at: number) => (at < passed ? 'passed ' : each === step ? 'FAILED ' : 'not run');
  const trail = scenario.steps.map((each, at) => `${mark(each, at)}  ${each.keyword} ${each.text}`);
  const [first, ...rest] = messageOf(error).split('\n');
  return verdict.fail(`${step ? `${step.keyword} ${step.text}` : 'A hook'}: ${first}`, {
    ...(error instanceof LabError && error.hint && { hint: error.hint }),
    evidence: [...evidence('text', 'Error', rest.join('\n')), ...evidence('text', 'Steps', trail.join('\n'))],
  });
}
