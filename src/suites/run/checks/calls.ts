/** Whether a tool's result reached the model. It is compared with what the server sent on that very call. */

import { isDeepStrictEqual } from 'node:util';
import type { Check } from '../../../contract/report.ts';
import { arrival, SentText, sampleLines } from '../../../lab/evidence/arrival.ts';
import { fatesOf, LONG_TEXT } from '../../../lab/evidence/blocks.ts';
import { isRefusal, isTimeout, speaksOfFailure } from '../../../lab/evidence/refusal.ts';
import type { ServerTraffic, TappedCall } from '../../../lab/evidence/server-traffic.ts';
import { CREDENTIALS_HINT, type ServerResult, serverResult } from '../../../mcp/inspect.ts';
import { evidence, type Verdicts, worstOf } from '../../../util/checks.ts';
import { asRecord } from '../../../util/json.ts';
import { groupBy } from '../../../util/lists.ts';
import type { PlannedCall, ToolUnderTest } from '../mcp/calls.ts';
import type { Observation } from '../observation.ts';
import type { SurveyedServer } from '../servers.ts';
import { fatesText, lossCheck } from './blocks.ts';
import {
  abandonedCall,
  BY_AGENT,
  type CallEvidence,
  type CallSetting,
  CHECK_CALL,
  failedCall,
  holds,
  needsNetwork,
  unaskedCall,
} from './failed-calls.ts';

const MEND = 'Mend the result. `crosslab probe --call` shows more.';
/** With fewer words than this, two results may be alike by chance. */
const TELLING_WORDS = 3;

/** The worst call's check, or where several fail in different ways, one for each. */
export function callChecks(
  on: Verdicts,
  tool: ToolUnderTest,
  server: SurveyedServer,
  main: Observation,
  setting: CallSetting,
): Check[] {
  const { traffic } = server;
  const checks = tool.calls
    .filter(({ blocked }) => !blocked)
    .map((call) => {
      const tapped = tappedAs(call, tool, traffic);
      const sent = tapped ? answerOf(tapped.response, tool) : traffic && 'unasked';
      const { outcome, hosts = [] } = main.calls.get(call) ?? {};
      const ended = !tapped && traffic?.calls.find(({ response }) => !response);
      const parameters = Object.keys(asRecord(asRecord(tool.inputSchema).properties));
      return judgeCall(on, {
        ...{ ...call, ...setting, outcome, sent, tapped, parameters, stderr: traffic?.stderr },
        ...{ hosts, usualHosts: main.startHosts, endedOn: ended ? ended.tool : undefined },
      });
    });
  const hint = 'Add it under `calls` in crosslab.yaml.';
  const failures = checks.filter(({ status }) => status === 'fail');
  if (failures.length > 0) return groupBy(failures, ({ message }) => message).map(([first]) => first);
  return [worstOf(checks) ?? on.skip(`Not called. ${tool.unsafe ?? 'It is not marked read-only.'}`, { hint })];
}

/** An agent or a hook may change a call's arguments. If no call is missing, the order tells which is which. */
export function tappedAs(
  call: PlannedCall,
  tool: ToolUnderTest,
  traffic: ServerTraffic | undefined,
): TappedCall | undefined {
  const tapped = traffic?.calls.filter((it) => it.tool === tool.name) ?? [];
  const expected = [tool.calls, tool.calls.filter(({ blocked }) => !blocked)].find(
    ({ length }) => length === tapped.length,
  );
  const byArguments = tapped.find(({ args }) => isDeepStrictEqual(args, call.args));
  return expected === tool.calls || (expected?.includes(call) && !byArguments)
    ? tapped[expected?.indexOf(call) ?? -1]
    : byArguments;
}

function answerOf(response: TappedCall['response'], tool: ToolUnderTest): ServerResult {
  if (response && 'result' in response) {
    const era = 'resultType' in asRecord(response.result) ? 'modern' : 'legacy';
    return serverResult(response.result, tool, era);
  }
  const { code, message } = asRecord(response?.error);
  const problem = response ? `The server answered with error ${code}: ${message}` : 'The server never answered.';
  return { text: '', isError: true, problem, ...(!response && { silence: 'timeout' }) };
}

export function judgeCall(on: Verdicts, call: CallEvidence): Check {
  const { expect, direct, outcome, sent, tapped, stderr = '' } = call;
  const isAnswered = typeof sent === 'object' && !sent.silence;
  if (direct?.wantsCredentials && !isAnswered && !(expect && !outcome?.isError && outcome?.result?.includes(expect)))
    return on.error(`${direct.problem}`, { cause: 'unauthorized', hint: CREDENTIALS_HINT });
  if (outcome?.result === undefined) return on.error('The agent sent no result for the call.');
  const answer = sent === 'unasked' ? undefined : (sent ?? direct);
  const exchange = tapped && `→ ${JSON.stringify(tapped.args)}\n← ${JSON.stringify(tapped.response) ?? '(no answer)'}`;
  const wire = [
    ...evidence(
      'exchange',
      sent ? "The call, and the server's answer" : "The server's answer to the lab",
      exchange ?? answer?.problem ?? answer?.text ?? '',
      1200,
    ),
    ...evidence('stderr', "The server's stderr", stderr, 600),
  ];
  const seen = { evidence: [...evidence('request', 'What came back', outcome.result, 1200), ...wire] };
  if (sent === 'unasked') return unaskedCall(on, call, seen);
  if (isTimeout(outcome) && !/timed? ?out/i.test(isAnswered ? JSON.stringify(answer) : (answer?.text ?? '')))
    return abandonedCall(on, call, seen);

  const fates = fatesOf(answer?.blocks ?? [], outcome);
  const arrived = fates.some(({ fate }) => fate !== 'dropped');
  const isWhole = fates.length > 0 && fates.every(({ fate }) => fate === 'kept');
  // With no tap, the lab's own call may have failed only because it came second.
  if (answer?.isError && (sent || isWhole || isRefusal(outcome)))
    return failedCall(on, answer, { ...call, outcome }, seen);
  const answered = (answer?.blocks ?? [])
    .map((block) => ('text' in block ? block.text : 'value' in block ? JSON.stringify(block.value) : ''))
    .join('\n')
    .trim();
  // A refusal may quote the arguments, or hold by chance a word as short as the answer.
  const isNotice = fates.some(({ fate }) => fate === 'moved');
  if (outcome.isError || (isRefusal(outcome) && !isNotice && !(speaksOfFailure(answered) && arrived))) {
    return answer?.fault
      ? on.fail(`The agent refused the server's result. ${answer.fault}`, { ...seen, cause: 'server', hint: MEND })
      : on.fail('The server answers the call, but the model got an error.', { ...seen, ...BY_AGENT });
  }
  if (call.error)
    return on.fail('crosslab.yaml expects an error, and the call succeeded.', { ...seen, hint: CHECK_CALL });

  // What an agent says around a result, or in place of an empty one, is not the result.
  const isKnown = sent || isWhole || (answer && !answer.isError && answered === '');
  const isMet = expect === undefined || (holds(outcome.result, expect) && (!isKnown || holds(answered, expect)));
  const unreached = call.hosts.filter((host) => !call.usualHosts?.includes(host));
  if (unreached.length > 0 && !(isMet && expect !== undefined)) return needsNetwork(on, unreached, seen);
  if (!isMet)
    return on.fail(`Its result lacks "${expect}". ${isWhole ? '' : fatesText(fates)}`.trim(), {
      ...seen,
      hint: CHECK_CALL,
    });

  // With no tap, a text may differ only because it varies.
  const isLong = answered.length > LONG_TEXT && outcome.result.length < 0.9 * answered.length;
  const certain =
    sent || isLong
      ? fates
      : fates.filter(({ kind, fate }) => fate === 'kept' || !/^(text|structured|embedded res|link)/.test(kind));
  const loss = lossCheck(on, certain, seen, call.unshown);
  if (loss) return loss;
  const proven = (message: string) => {
    const { evidence: found } = arrival(
      expect ? [expect] : sampleLines(answer?.text ?? ''),
      'What came back',
      new SentText(outcome.result ?? ''),
    );
    return answer?.fault
      ? on.warn(`${message} Stricter clients refuse it: ${answer.fault}`, { ...seen, cause: 'server', hint: MEND })
      : on.pass(message, { evidence: [...found, ...wire] });
  };
  if (expect !== undefined) return proven(`Its result holds "${expect}".`);
  if (isWhole && (sent || answered !== '' || certain.length > 0))
    return proven(`Its result came back to the model. ${fatesText(fates)}`);
  if (sent) return proven('The server answered the call, with nothing.');

  // A result may hold a time, a random value or the server's environment.
  const words = [...new Set((answer?.isError ? '' : (answer?.text ?? '')).match(/\p{L}{3,}/gu))].slice(0, 200);
  const result = new SentText(outcome.result);
  if (words.length >= TELLING_WORDS && words.filter((word) => result.has(word)).length > words.length / 2)
    return proven('Its result came back to the model.');
  return on.skip("Something came back, but it cannot be told for the server's answer.", {
    ...seen,
    hint: 'Say what to look for with `expect` under `calls` in crosslab.yaml.',
  });
}
