import { setTimeout as delay } from 'node:timers/promises';
import type { Target } from '../../agents/target.ts';
import { LabError, messageOf } from '../../contract/errors.ts';
import type { Progress } from '../../contract/events.ts';
import { AgentLab } from '../../lab/agent-lab.ts';
import { ScriptedModel } from '../../lab/conversation/scripted-model.ts';
import { sessionLog } from '../../lab/conversation/session-log.ts';
import { playSteps, type ScriptStep, type StepResult } from '../../lab/conversation/steps.ts';
import { type Live, Traffic } from '../../lab/conversation/traffic.ts';
import type { Transcript } from '../../lab/conversation/transcript.ts';
import { describeEnd } from '../../lab/conversation/transcript.ts';
import { prepareTarget } from '../../lab/warm.ts';
import type { Backend } from '../../sandbox/backend.ts';
import { plural } from '../../util/text.ts';
import { abortable } from '../../util/waiting.ts';
import type { EntryInfo } from '../../worker/protocol.ts';
import { saveArtifacts, WORKSPACE_LIMIT } from './artifacts.ts';
import { equip } from './equip.ts';
import type { Emit, ExecOutcome, ExecResult, Phase } from './events.ts';
import type { Recipe } from './recipe.ts';
import type { Stop } from './stop.ts';

/** After a hard cancel, teardown is awaited no longer. A sandbox ends by itself when this process does. */
const HARD_TEARDOWN_MS = 1200;

export interface ExecOptions {
  recipe: Recipe;
  task: string;
  target: Target;
  backend: Backend;
  image: string | undefined;
  model: string | undefined;
  /** With `live`, it is not played. */
  script: ScriptStep[];
  live: Live | undefined;
  /** A folder that does not exist yet. */
  artifactDir: string;
  stop: Stop;
  emit: Emit;
  progress: Progress;
}

/** The events of a run that was stopped before it had chosen its sandbox. */
export function stoppedAtOnce(stop: Stop, emit: Emit): ExecResult {
  const outcome = { success: false, summary: stop.hard ?? messageOf(stop.work.reason) };
  emit({ type: 'tool_start', tool_name: 'provision', tool_input: null });
  emit({ type: 'tool_end', tool_name: 'provision', success: false, output_summary: outcome.summary });
  emit({ type: 'session_end', outcome });
  return { result: outcome, session_log: '', output_artifacts: [], observability: null };
}

/** One agent on one task. */
export class Execution {
  readonly #options: ExecOptions;
  readonly #traffic = new Traffic();
  readonly #steps: StepResult[] = [];
  readonly #notes: string[] = [];
  #lab: Promise<AgentLab> | undefined;
  #transcript: Transcript | undefined;
  #artifacts: string[] = [];
  #failure: string | undefined;

  constructor(options: ExecOptions) {
    this.#options = options;
  }

  /** Emits every event but `result`. Never rejects: whatever goes wrong is the outcome. */
  async run(): Promise<ExecResult> {
    const { stop, emit } = this.#options;
    await this.#phases().catch(() => {}); // The phase has recorded it.
    const { input, output } = this.#traffic.usage;
    if (input + output > 0) emit({ type: 'token_usage', input_tokens: input, output_tokens: output, cost_usd: null });

    const tearingDown = this.#tearDown().catch((error) => this.#note(`Teardown failed: ${messageOf(error)}`));
    await abortable(stop.everything, tearingDown).catch(() =>
      Promise.race([tearingDown, delay(HARD_TEARDOWN_MS, null, { ref: false })]),
    );
    const outcome = this.#outcome();
    emit({ type: 'session_end', outcome });
    const log = sessionLog(this.#notes, this.#traffic, this.#transcript);
    return { result: outcome, session_log: log, output_artifacts: this.#artifacts, observability: null };
  }

  async #phases(): Promise<void> {
    const { stop, recipe, artifactDir } = this.#options;
    const lab = await this.#phase('provision', () => abortable(stop.work, this.#provision()));
    const { sandbox } = lab;
    const launch = async (): Promise<EntryInfo[]> => {
      for (const note of await equip(lab, recipe)) this.#note(note);
      return sandbox.snapshot(sandbox.paths.project);
    };
    const before = await this.#phase('launch', () => abortable(stop.work, launch()));
    await this.#converse(lab).catch(() => {}); // What a failed agent leaves behind is still worth having.
    await this.#phase('capture', async () => {
      const entries = await sandbox.readTree(sandbox.paths.project, WORKSPACE_LIMIT);
      const { paths, notes } = await saveArtifacts(entries, before, artifactDir);
      this.#artifacts = paths;
      for (const note of notes) this.#note(note);
    });
  }

  async #provision(): Promise<AgentLab> {
    const { backend, target, image, model, live, stop, progress } = this.#options;
    if (!image) await prepareTarget(backend, target, progress, stop.work);
    stop.work.throwIfAborted();
    this.#lab = AgentLab.open({ backend, target, image, model, signal: stop.everything });
    const lab = await this.#lab;
    this.#note(`${target.framework.name} ${lab.version}, ${live ? 'live' : 'scripted'} model, ${backend.description}`);
    return lab;
  }

  /** `submit` lasts until the agent's first request reaches the model, and `await` until the agent ends. */
  async #converse(lab: AgentLab): Promise<void> {
    const { recipe, task, script, live, stop } = this.#options;
    const traffic = this.#traffic;
    // Nobody asks here whether a command was blocked, so each goes to the agent as it was written.
    const steps = script.map((step) => ('shell' in step ? { ...step, verbatim: true } : step));
    const model = live
      ? traffic.live(live, stop.work)
      : traffic.scripted(new ScriptedModel(lab.driver, playSteps(lab, steps, this.#steps)));
    const ask = async () => {
      this.#transcript = await lab.ask([recipe.system, task].filter(Boolean).join('\n\n'), {
        model,
        maxRequests: live ? Infinity : 100 + 2 * script.length,
        signal: AbortSignal.any([stop.work, traffic.broken]),
      });
      traffic.broken.throwIfAborted();
      stop.work.throwIfAborted();
      this.#judge(this.#transcript);
    };
    const { ended } = await this.#phase('submit', async () => {
      const asked = new Promise<void>((resolve) => {
        traffic.onRequest = resolve;
      });
      const ended = ask();
      await Promise.race([asked, ended]);
      return { ended };
    });
    await this.#phase('await', () => ended);
  }

  #judge(transcript: Transcript): void {
    const { name } = this.#options.target.framework;
    const lastWords = (transcript.stderr.trim() || transcript.stdout.trim()).slice(-300);
    if (transcript.exit?.code !== 0) throw new LabError(`${name} ${describeEnd(transcript)}.`, lastWords);
    if (!transcript.request) throw new LabError(`${name} ended without asking the model.`, lastWords);
    const missed = this.#steps.find(({ offered }) => !offered);
    if (missed) throw new LabError(`${name} did not offer what this step needs: ${JSON.stringify(missed.step)}.`);
  }

  async #phase<T>(name: Phase, work: () => Promise<T>): Promise<T> {
    const { emit, stop } = this.#options;
    stop.everything.throwIfAborted();
    emit({ type: 'tool_start', tool_name: name, tool_input: null });
    try {
      const value = await abortable(stop.everything, work());
      emit({ type: 'tool_end', tool_name: name, success: true, output_summary: null });
      return value;
    } catch (error) {
      const text = [messageOf(error), error instanceof LabError && error.hint].filter(Boolean).join(' ');
      if (error !== stop.work.reason && error !== stop.everything.reason) this.#failure ??= text;
      emit({ type: 'tool_end', tool_name: name, success: false, output_summary: text });
      throw error;
    }
  }

  async #tearDown(): Promise<void> {
    try {
      await (await this.#lab?.catch(() => undefined))?.dispose();
    } finally {
      await this.#options.backend.close();
    }
  }

  #outcome(): ExecOutcome {
    const { stop, target } = this.#options;
    const summary = stop.hard ?? (this.#failure && `run failed: ${this.#failure}`) ?? stop.timeout ?? stop.graceful;
    if (summary) return { success: false, summary };
    const requests = plural(this.#traffic.requests.length, 'model request');
    return { success: true, summary: `${target.framework.name} finished after ${requests}` };
  }

  #note(text: string): void {
    this.#notes.push(text);
    this.#options.progress(text);
  }
}
