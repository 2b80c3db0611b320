import type { Evidence } from '../../contract/report.ts';
import type { RpcAnswer } from '../../rpc/client.ts';
import { injectMocks, type Mocks } from './mocks/inject.ts';
import type { Hello, PluginKind } from './protocol.ts';
import type { Rig } from './rig.ts';
import { type PluginSession, resultOf } from './session.ts';
import { skip, Verdict } from './verdict.ts';

export interface ConformanceScenario {
  name: string;
  description: string;
  /** A failure is only a warning, unless the run is strict. */
  advisory?: boolean;
  /** Returns what was shown to hold, or throws a `Verdict`. */
  run(trial: ConformanceTrial, hello: Hello): Promise<string> | string;
}

export interface ConformanceOutcome {
  status: 'pass' | 'warn' | 'fail' | 'skip';
  message: string;
  hint?: string | undefined;
  evidence: Evidence[];
  diagnostics: string[];
  durationMs: number;
  /** What a provider sent. */
  notifications: object[];
  response: unknown;
}

/** One attempt at one scenario: the processes that it starts, and what it has to say besides its verdict. */
export class ConformanceTrial {
  readonly rig: Rig;
  readonly diagnostics: string[] = [];
  /** Departures from the protocol that a host can live with. */
  readonly warnings: string[] = [];
  notifications: object[] = [];
  response: unknown = null;
  readonly #sessions: PluginSession[] = [];

  constructor(rig: Rig) {
    this.rig = rig;
  }

  async launch(env?: Record<string, string>): Promise<{ session: PluginSession; hello: Hello }> {
    const session = await this.rig.start(env);
    this.#sessions.push(session);
    return { session, hello: await session.handshake(this.rig.startLimit) };
  }

  async launchWithMocks(stream?: string): Promise<{ session: PluginSession; hello: Hello; mocks: Mocks }> {
    const mocks = await injectMocks(this.rig.sandbox, stream);
    return { ...(await this.launch(mocks.env)), mocks };
  }

  launchAs(kind: PluginKind): Promise<{ session: PluginSession; hello: Hello }> {
    return kind === 'provider' ? this.launchWithMocks() : this.launch();
  }

  /** The result of a scenario's first real call. An error is a skip if the manifest requires a variable that is unset. */
  async opening(session: PluginSession, method: string, answer: RpcAnswer): Promise<unknown> {
    const missing = answer.type === 'error' ? await this.rig.missingSettings(session.env) : [];
    if (missing.length > 0) skip(`${method} was refused, and the plugin needs ${missing.join(', ')}.`, SETTINGS_HINT);
    return resultOf(method, answer);
  }

  /** Runs `body`, ends every process that it started, and weighs what they did on the wire. */
  async conclude(body: () => Promise<string> | string): Promise<ConformanceOutcome> {
    const started = performance.now();
    let verdict: Pick<ConformanceOutcome, 'status' | 'message' | 'hint'>;
    try {
      const message = await body();
      const { warnings } = this;
      verdict = warnings.length > 0 ? { status: 'warn', message: warnings.join(' ') } : { status: 'pass', message };
    } catch (error) {
      if (!(error instanceof Verdict)) throw error;
      verdict = { status: error.status, message: error.message, hint: error.hint };
    }
    const durationMs = Math.round(performance.now() - started);

    for (const session of this.#sessions) {
      await session.close();
      if (session.strays.size > 0)
        this.diagnostics.push(`Responses to no request: ids ${[...session.strays].join(', ')}.`);
      if (verdict.status === 'fail') await this.#blameSettings(session);
      if (!session.wireFault) continue;
      if (verdict.status === 'fail') this.diagnostics.push(verdict.message);
      const hint = session.rpc.junkCount > 0 ? 'stdout is for the protocol. Log to stderr.' : undefined;
      verdict = { status: 'fail', message: session.wireFault, hint };
    }
    const { diagnostics, notifications, response } = this;
    const evidence = verdict.status === 'pass' ? [] : this.#sessions.flatMap((session) => session.evidence);
    return { ...verdict, evidence, diagnostics, durationMs, notifications, response };
  }

  async #blameSettings(session: PluginSession): Promise<void> {
    const missing = await this.rig.missingSettings(session.env);
    if (missing.length > 0) this.diagnostics.push(`The manifest requires ${missing.join(', ')}. ${SETTINGS_HINT}`);
  }
}

const SETTINGS_HINT = 'Give dummy values with --env NAME=VALUE, or under env in conformance.yaml.';
