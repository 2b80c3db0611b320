import { setImmediate as nextTurn } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import type { Browser } from 'playwright-core';
import type { CellContext } from '../../../contract/case.ts';
import { LabError, messageOf } from '../../../contract/errors.ts';
import type { Check } from '../../../contract/report.ts';
import { runScenario, type ScenarioResult, scenarioCheck } from '../../../testing/gherkin/run.ts';
import { timeLimit } from '../../../util/waiting.ts';
import type { Behaviour, Suite } from './behaviours.ts';
import { type BrowserTarget, capture, openWorld, type World } from './page.ts';
import { launch } from './playwright.ts';
import { type Attempt, proofOf } from './proof.ts';

const SCENARIO_MS = 120_000;

/** The plugin's specs and scenarios, each in a browser profile of its own. */
export class BehaviourRun {
  readonly #suite: Suite;
  readonly #target: BrowserTarget;
  readonly #browser: Browser;
  readonly #cell: CellContext;
  /** The cap of the run without the plugin. Undefined if there is to be none. */
  readonly #redProofMs: number | undefined;
  readonly #red = new Map<Behaviour, Attempt>();
  /** Rejections that the author's code did not await. Left alone, they would end this process. */
  readonly #strays: unknown[] = [];

  private constructor(
    suite: Suite,
    target: BrowserTarget,
    browser: Browser,
    redProofMs: number | undefined,
    cell: CellContext,
  ) {
    this.#suite = suite;
    this.#target = target;
    this.#browser = browser;
    this.#redProofMs = redProofMs;
    this.#cell = cell;
  }

  static async start(suite: Suite, target: BrowserTarget, redProofMs: number | undefined, cell: CellContext) {
    cell.check(...suite.findings);
    const launching = launch(suite.playwright, suite.chromium);
    const keep = (reason: unknown) => void run.#strays.push(reason);
    cell.defer(() => process.off('unhandledRejection', keep));
    cell.defer(async () => (await launching.catch(() => undefined))?.close());
    const run = new BehaviourRun(suite, target, await launching, redProofMs, cell);
    process.on('unhandledRejection', keep);
    return run;
  }

  async withoutPlugin(): Promise<void> {
    if (this.#redProofMs === undefined) return;
    await this.#runHooks('BeforeAll');
    for (const behaviour of this.#suite.behaviours.filter(({ scenario }) => !scenario.skip)) {
      this.#red.set(behaviour, await this.#attempt(behaviour, this.#redProofMs, false));
    }
    await this.#runHooks('AfterAll');
  }

  async withPlugin(): Promise<void> {
    await this.#runHooks('BeforeAll');
    for (const behaviour of this.#suite.behaviours) {
      const real = await this.#attempt(behaviour, SCENARIO_MS, true);
      const red = this.#red.get(behaviour);
      this.#cell.check(real.check, ...(red ? proofOf(red, real, this.#redProofMs ?? 0) : []));
    }
    await this.#runHooks('AfterAll');
  }

  async #attempt(behaviour: Behaviour, limitMs: number, record: boolean): Promise<Attempt> {
    const { scenario, steps } = behaviour;
    if (scenario.skip) {
      return {
        check: checkOf(behaviour, { status: 'skip', passed: 0, durationMs: 0 }),
        durationMs: 0,
        timedOut: false,
      };
    }
    const world = await this.#open(record);
    const limit = timeLimit(this.#cell.signal, limitMs, new LabError(`Timed out after ${limitMs / 1000} s.`));
    let result = await runScenario(scenario, steps, world, limit.signal);
    limit.clear();
    this.#cell.signal.throwIfAborted();
    for (const [suffix, data] of record ? await capture(world) : []) {
      if (data) await this.#cell.attach(`${scenario.name}.${suffix}`, data);
      else this.#cell.facts.notes.push(`No ${suffix} could be taken of "${scenario.name}".`);
    }
    await world.context.close();
    await nextTurn();
    const strays = this.#strays.splice(0);
    if (result.status === 'pass' && strays.length > 0) {
      const error = new LabError(`A promise that was not awaited failed: ${messageOf(strays[0])}`, 'Add the `await`.');
      result = { ...result, status: 'fail', error, step: scenario.steps.at(-1) };
    }
    return { check: checkOf(behaviour, result), durationMs: result.durationMs, timedOut: limit.signal.aborted };
  }

  async #runHooks(kind: 'BeforeAll' | 'AfterAll'): Promise<void> {
    for (const hook of this.#suite.steps.hooks(kind)) {
      const world = await this.#open(false);
      try {
        await hook(world);
      } catch (error) {
        throw new LabError(`A ${kind} hook failed: ${messageOf(error)}`, 'It runs both without and with the plugin.');
      }
      await world.context.close();
    }
  }

  #open(trace: boolean): Promise<World> {
    return openWorld(this.#browser, this.#suite.playwright.expect, this.#target, trace).catch((error) => {
      const cause = messageOf(error).split('\n')[0];
      throw new LabError(`The browser could not open the host: ${cause}`, 'See agent-zero.log in the report.');
    });
  }
}

function checkOf({ kind, scenario }: Behaviour, result: ScenarioResult): Check {
  // Playwright colours its messages.
  const { error } = result;
  const plain = error instanceof LabError ? error : stripVTControlCharacters(messageOf(error));
  return { ...scenarioCheck(scenario, { ...result, error: plain }), id: kind, part: `${kind}:${scenario.name}` };
}
