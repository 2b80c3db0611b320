import type { Target } from '../../../agents/target.ts';
import type { Eval } from '../../../capability/evals.ts';
import type { CellFacts } from '../../../contract/case.ts';
import { LabError } from '../../../contract/errors.ts';
import { AgentLab } from '../../../lab/agent-lab.ts';
import { sessionLog } from '../../../lab/conversation/session-log.ts';
import { type Live, Traffic } from '../../../lab/conversation/traffic.ts';
import { describeEnd } from '../../../lab/conversation/transcript.ts';
import type { PreparedSubject } from '../../../lab/install/prepare.ts';
import type { Usage } from '../../../model/dialect.ts';
import type { Backend } from '../../../sandbox/backend.ts';
import { timeLimit } from '../../../util/waiting.ts';
import { usedParts } from './uses.ts';

export interface EvalTrial {
  /** Whether the subject was installed. */
  withSubject: boolean;
  /** Set if the trial could not be finished. It then counts in no rate. */
  error?: { message: string; hint?: string | undefined };
  /** Part ids. */
  used: string[];
  /** Each expectation of text or files that did not hold. */
  unmet: string[];
  tokens: Usage;
  log: string;
}

export interface Bench {
  backend: Backend;
  target: Target;
  live: Live;
  model: string | undefined;
  prepared: PreparedSubject;
  /** The subject's tools, as part ids. */
  tools: string[];
  timeoutMs: number;
  signal: AbortSignal;
  facts: Pick<CellFacts, 'agentMs'>;
}

/** One prompt in one fresh sandbox. */
export async function runTrial(bench: Bench, spec: Eval, withSubject: boolean): Promise<EvalTrial> {
  const traffic = new Traffic();
  const trial: EvalTrial = { withSubject, used: [], unmet: [], tokens: traffic.usage, log: '' };
  const timeout = new LabError(`A trial timed out after ${bench.timeoutMs / 1000} s.`, 'Raise --timeout.');
  const { signal, clear } = timeLimit(bench.signal, bench.timeoutMs, timeout);
  let lab: AgentLab | undefined;
  try {
    const refusal = bench.live.upstream.refusal ?? bench.live.budget.refusal;
    if (refusal) throw refusal;
    lab = await AgentLab.open({ ...bench, signal });
    const installation = withSubject ? await lab.install(bench.prepared) : undefined;
    if (installation?.refusal) throw new LabError(installation.refusal.message);
    if (!installation) Object.assign(lab.env, bench.prepared.subject.config.env);
    const transcript = await lab.ask(spec.prompt, { model: traffic.live(bench.live, signal), signal: traffic.broken });
    traffic.broken.throwIfAborted();
    if (transcript.exit?.code !== 0 || traffic.exchanges.length === 0) {
      const output = (transcript.stderr.trim() || transcript.stdout.trim()).slice(-300);
      throw new LabError(`The agent ${describeEnd(transcript)} before it had finished.`, output);
    }
    if (installation) trial.used = usedParts(traffic, installation.parts, bench.tools, spec.prompt);
    trial.unmet = await unmetBy(lab, traffic, spec);
  } catch (error) {
    if (!(error instanceof LabError)) throw error;
    trial.error = { message: error.message, hint: error.hint };
  } finally {
    clear();
    bench.facts.agentMs += lab?.agentMs ?? 0;
    await lab?.dispose();
  }
  return { ...trial, tokens: traffic.usage, log: sessionLog([], traffic, undefined) };
}

async function unmetBy(
  { sandbox }: AgentLab,
  { exchanges }: Traffic,
  { text = [], files = {} }: Eval,
): Promise<string[]> {
  const lacking = (where: string, content: string, wanted: string[]) =>
    wanted.filter((it) => !content.toLowerCase().includes(it.toLowerCase())).map((it) => `${where} lacks "${it}"`);
  // A side call, such as one for a title, offers no tools.
  const last = exchanges.findLast(({ request, answer }) => request.tools.length > 0 && answer.text);
  const unmet = lacking('the answer', last?.answer.text ?? '', text);
  for (const [path, wanted] of Object.entries(files)) {
    const content = await sandbox.read(`${sandbox.paths.project}/${path}`);
    unmet.push(...(content ? lacking(path, content.toString(), wanted ?? []) : [`there is no ${path}`]));
  }
  return unmet;
}
