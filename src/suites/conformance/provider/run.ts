import { posix } from 'node:path';
import type { RpcAnswer } from '../../../rpc/client.ts';
import { plural } from '../../../util/text.ts';
import type { Mocks } from '../mocks/inject.ts';
import { chunksOf } from '../mocks/streams.ts';
import { advertises, type Hello } from '../protocol.ts';
import { type PluginSession, resultOf } from '../session.ts';
import type { ConformanceTrial } from '../trial.ts';
import { fail, shaped, show } from '../verdict.ts';
import { type AgentEvent, type AgentResult, agentEvent, runResultSchema } from './events.ts';
import { checkOutput, checkSessionIds, checkText, checkTools, relevantPlays } from './fidelity.ts';
import type { ProviderScenario } from './files.ts';
import { checkNotifications, checkResponse } from './matchers.ts';
import { NO_TOOL_EVENTS } from './stock.ts';

/** A provider that has been started for one scenario. */
export interface ProviderRun {
  trial: ConformanceTrial;
  scenario: ProviderScenario;
  stream: string;
  timeoutMs: number;
  session: PluginSession;
  hello: Hello;
  mocks: Mocks;
}

export async function startProvider(trial: ConformanceTrial, scenario: ProviderScenario): Promise<ProviderRun> {
  const stream = scenario.request.env.MOCK_SCENARIO ?? scenario.mock?.mock_scenario ?? scenario.name;
  const timeoutMs = trial.rig.limit(scenario.timeout_ms);
  const launched = await trial.launchWithMocks(stream);
  const cwd = posix.normalize(scenario.request.cwd ?? '.');
  // The plugin starts in an empty folder, and could not start its tool in a subfolder that is not there.
  if (!/^(\/|\.\.?(\/|$))/.test(cwd)) {
    await trial.rig.sandbox.writeTree(launched.session.placeholders.dir, [{ path: cwd, type: 'dir' }]);
  }
  return { trial, scenario, stream, timeoutMs, ...launched };
}

/** Sends the request at once, and collects what the plugin streams until it answers. */
export async function ask({ trial, scenario, stream, timeoutMs, session }: ProviderRun) {
  const { env, ...fields } = scenario.request;
  const params = {
    cwd: '.',
    ...Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null)),
    env: { ...env, MOCK_SCENARIO: stream },
    timeout_secs: Math.floor(Math.max(timeoutMs, 1000) / 1000),
  };
  const answer = await session.rpc.request(`agent/${scenario.method}`, params, timeoutMs);
  const unknown = new Set<string>();
  const events = session.notices.flatMap((notice) => {
    const event = agentEvent(notice);
    if (!event) unknown.add(notice.method);
    return event ?? [];
  });
  if (unknown.size > 0) trial.diagnostics.push(`Unknown notifications: ${show([...unknown])}.`);
  trial.notifications = events;
  if (answer.type === 'result') trial.response = runResultSchema.safeParse(answer.result).data ?? null;
  return { answer, events };
}

/** Fails unless the run is right. Returns its result, and a sentence on what was compared. */
export async function judge(run: ProviderRun, answer: RpcAnswer, events: AgentEvent[]) {
  const { scenario } = run;
  const method = `agent/${scenario.method}`;
  const result = shaped(runResultSchema, resultOf(method, answer), `The result of ${method}`);
  const summary = scenario.mock?.tool === 'none' ? 'The matchers hold.' : await compareWithMock(run, events, result);
  checkNotifications(scenario.expected_notifications, events);
  checkResponse(scenario.expected_response, result);
  const warning = checkSessionIds(events, result);
  if (warning) run.trial.warnings.push(warning);
  return { result, summary };
}

async function compareWithMock(run: ProviderRun, events: AgentEvent[], result: AgentResult): Promise<string> {
  const { scenario, hello } = run;
  const plays = relevantPlays(await run.mocks.plays(), run.stream, run.trial.rig.options.mock);
  const [first] = plays;
  // A scenario that expects the run to fail cannot also expect all of the stream.
  if (scenario.expected_response?.exit_code) return `Ran the ${first.mock} mock, and the matchers hold.`;

  const followedUp = first.mock === 'oai' && plays.length > 1;
  const played = followedUp ? { ...first, steps: plays.flatMap(({ steps }) => steps) } : first;
  checkText(played, events);
  checkOutput(plays, result);
  if (!advertises(hello, NO_TOOL_EVENTS)) checkTools(played, events, followedUp);
  const id = scenario.method === 'resume' && first.mock !== 'oai' && scenario.request.session_id;
  if (id && !plays.some(({ args }) => args.includes(id))) {
    fail(`The session id ${show(id)} did not reach the tool, whose arguments were ${show(first.args)}.`);
  }
  return `Relayed ${plural(chunksOf(played.steps).length, 'chunk')} of the ${first.mock} mock.`;
}
