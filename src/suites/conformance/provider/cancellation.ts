import { describeAnswer, type RpcAnswer } from '../../../rpc/client.ts';
import { isRecord } from '../../../util/json.ts';
import { eventually, within } from '../../../util/waiting.ts';
import { CANCELLED } from '../protocol.ts';
import { type Notice, resultOf } from '../session.ts';
import { fail, show } from '../verdict.ts';
import { agentEvent } from './events.ts';
import { relevantPlays } from './fidelity.ts';
import { ask, type ProviderRun } from './run.ts';

const CHILD_GRACE_MS = 2000;

const hasSessionId = (notice: Notice) => Boolean(agentEvent(notice)?.session_id);

function isFatal(notice: Notice): boolean {
  const event = agentEvent(notice);
  return event?.kind === 'error' && !event.recoverable;
}

/** Cancels a run in mid-stream. It must end because of that, as a failure, and take the tool with it. */
export async function cancelRun(run: ProviderRun, afterMs: number): Promise<string> {
  const { session, trial, timeoutMs } = run;
  const before = new Set((await session.child.survivors()).map(({ pid }) => pid));
  const asked = ask(run);
  const first = await Promise.race([session.notice(hasSessionId, timeoutMs), asked.then(() => undefined)]);
  const early = await (first ? within(afterMs, asked) : asked);
  if (early) fail(tooEarly(early.answer, session.notices.some(hasSessionId)));
  if (session.notices.some(isFatal)) fail('The plugin reported a fatal error before agent/cancel was sent.');

  const [sentAt, cancel, { answer }] = await Promise.all([
    trial.rig.sandbox.now(),
    session.rpc.request('agent/cancel', { session_id: first?.params.session_id }, timeoutMs),
    asked,
  ]);
  const receipt = resultOf('agent/cancel', cancel);
  if (isRecord(receipt) && receipt.cancelled === false) fail(`agent/cancel was declined: ${show(receipt)}`);
  if (answer.type === 'timeout' || answer.type === 'exit')
    fail(`After agent/cancel the plugin ${describeAnswer(answer)}`);
  if (answer.at < sentAt) fail(tooEarly(answer, true));
  if (answer.type === 'result' && !session.notices.some(isFatal)) {
    fail('The cancelled run ended with an ordinary result.', `Answer it with error ${CANCELLED}.`);
  }
  if (answer.type === 'error' && answer.error.code !== CANCELLED) {
    trial.diagnostics.push(`The run ended with error ${answer.error.code}; the code for cancelled is ${CANCELLED}.`);
  }
  await checkToolStopped(run, before);
  return `The run ended ${Math.round(answer.at - sentAt)} ms after agent/cancel, and left no process.`;
}

function tooEarly(answer: RpcAnswer, cancellable: boolean): string {
  const how = answer.type === 'result' ? 'ended the run.' : describeAnswer(answer);
  return `Before agent/cancel was sent${cancellable ? '' : ' (no notification had a session_id)'}, the plugin ${how}`;
}

async function checkToolStopped({ session, mocks, scenario, stream, trial }: ProviderRun, before: Set<number>) {
  const children = async () => (await session.child.survivors()).filter(({ pid }) => !before.has(pid));
  await eventually(trial.rig.limit(CHILD_GRACE_MS), async () => (await children()).length === 0);
  const left = (await children()).map(({ command }) => command);
  const hint = 'End the tool, and all that it started, when the run is cancelled.';
  if (left.length > 0) fail(`Still running after the cancellation: ${show(left)}`, hint);
  if (scenario.mock?.tool === 'none') return;
  const [play] = relevantPlays(await mocks.plays(), stream, trial.rig.options.mock);
  if (play.mock === 'oai' && !(await eventually(trial.rig.limit(CHILD_GRACE_MS), async () => !mocks.streaming()))) {
    fail('The request to the server is still open after the cancellation.', 'Abort it when the run is cancelled.');
  }
  if (play.finished) fail(`The ${play.mock} mock played its stream to the end in spite of the cancellation.`, hint);
}
