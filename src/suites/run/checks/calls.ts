/** Whether a tool's result reached the model. It is compared with what the server sent on that very call. */

import { isDeepStrictEqual } from 'node:util';
import type { Check } from '../../../contract/report.ts';
import type { ActionResult } from '../../../lab/conversation/actions.ts';
import { arrival, lostText, SentText, sampleLines } from '../../../lab/evidence/arrival.ts';
import { isRefusal, speaksOfFailure } from '../../../lab/evidence/refusal.ts';
import type { ServerTraffic, TappedCall } from '../../../lab/evidence/server-traffic.ts';
import { CREDENTIALS_HINT, type ServerResult, serverResult } from '../../../mcp/inspect.ts';
import { type CheckDetails, evidence, excerpt, type Verdicts, worstOf } from '../../../util/checks.ts';
import { asRecord, parseJson, valuesIn } from '../../../util/json.ts';
import type { Observation } from '../observe.ts';
import { RUNTIME_HINT } from '../runtimes.ts';
import type { PlannedCall, SurveyedServer, ToolUnderTest } from '../servers.ts';

const MISSING_PROGRAM = /is not found at \/|command not found|spawn \S+ ENOENT|executable doesn't exist/i;
const MEND = 'Mend the result. `crosslab probe --call` shows more.';
/** With fewer words than this, two results may be alike by chance. */
const TELLING_WORDS = 3;

export interface CallEvidence extends PlannedCall {
  outcome: ActionResult | undefined;
  /** What the server answered the agent. `unasked`: the call never got to it. Undefined where the wire has no tap. */
  sent?: ServerResult | 'unasked' | undefined;
  /** The hosts that the server tried to reach. */
  hosts: string[];
  stderr?: string | undefined;
}

export function callsCheck(
  on: Verdicts,
  tool: ToolUnderTest,
  { traffic, hosts }: SurveyedServer,
  main: Observation,
): Check {
  const checks = tool.calls
    .filter(({ blocked }) => !blocked)
    .map((call) => {
      const tapped = tappedAs(call, tool, traffic);
      const sent = tapped ? answerOf(tapped, tool) : traffic && 'unasked';
      return judgeCall(on, { ...call, outcome: main.calls.get(call), sent, hosts, stderr: traffic?.stderr });
    });
  const hint = 'Add it under `calls` in crosslab.yaml.';
  return worstOf(checks) ?? on.skip('Not called: it needs arguments or is not marked read-only.', { hint });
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

function answerOf({ response }: TappedCall, tool: ToolUnderTest): ServerResult {
  if (response && 'result' in response) {
    const era = 'resultType' in asRecord(response.result) ? 'modern' : 'legacy';
    return serverResult(response.result, tool, era);
  }
  const { code, message } = asRecord(response?.error);
  const problem = response ? `The server answered with error ${code}: ${message}` : 'The server never answered.';
  return { text: '', isError: true, problem };
}

export function judgeCall(on: Verdicts, call: CallEvidence): Check {
  const { expect, direct, outcome, sent } = call;
  if (direct?.wantsCredentials && !sent && !(expect && !outcome?.isError && outcome?.result?.includes(expect)))
    return on.error(`${direct.problem}`, { cause: 'unauthorized', hint: CREDENTIALS_HINT });
  if (outcome?.result === undefined) return on.error('The agent sent no result for the call.');
  const answer = sent === 'unasked' ? undefined : (sent ?? direct);
  const whose = sent ? "The server's answer" : "The server's answer to the lab";
  const both = {
    evidence: [
      ...evidence('request', 'What came back', outcome.result, 1200),
      ...evidence('exchange', whose, answer?.problem ?? answer?.text ?? '', 1200),
    ],
  };
  const byAgent = { ...both, cause: 'agent', hint: "The agent's answer says why." };
  if (sent === 'unasked') return on.fail('The agent did not pass the call on to the server.', byAgent);

  const result = new SentText(outcome.result);
  const answered = `${answer?.text ?? ''}\n${JSON.stringify(answer?.structured) ?? ''}`.trim();
  const text = arrival(sampleLines(answer?.text ?? ''), 'What came back', result);
  // Agents write JSON with the keys in an order of their own, so each value is sought by itself.
  const values = arrival(sampleLines(valuesIn(answer?.structured)), 'What came back', result);
  const whole = [text, values].find(({ state }) => state === 'whole');
  // With no tap, the lab's own call may have failed only because it came second.
  if (answer?.isError && (sent || whole || isRefusal(outcome))) return failedCall(on, answer, call, both);
  // A refusal may quote the arguments, or hold by chance a word as short as the answer.
  if (outcome.isError || (isRefusal(outcome) && !(speaksOfFailure(answered) && (whole || text.state === 'cut')))) {
    return answer?.fault
      ? on.fail(`The agent refused the server's result. ${answer.fault}`, { ...both, cause: 'server', hint: MEND })
      : on.fail('The server answers the call, but the model got an error.', byAgent);
  }

  // What an agent says around a result, or in place of an empty one, is not the result.
  const holds = (it: string) =>
    [expect ?? '', JSON.stringify(expect ?? '').slice(1, -1)].some((form) => it.includes(form));
  const holdsExpected =
    holds(result.text) && (sent || whole || (answer && !answer.isError && answered === '') ? holds(answered) : true);
  if (expect !== undefined && !holdsExpected) {
    const hint = 'Check `expect` and `args` under `calls` in crosslab.yaml.';
    return on.fail(`Its result lacks "${expect}".`, { ...both, hint });
  }

  const proven = (message: string, details: CheckDetails = {}) =>
    answer?.fault
      ? on.warn(`${message} Stricter clients refuse it: ${answer.fault}`, { ...both, cause: 'server', hint: MEND })
      : on.pass(message, details);
  const isTextLost = sent && whole === values && !holdsValuesOf(sent.text, result);
  if (isTextLost) {
    return on.warn("The model got the result's structuredContent, and not its text.", {
      ...both,
      hint: 'Agents pass on one or the other, so put all that matters in both.',
    });
  }
  if (sent && text.state === 'cut' && !whole) {
    return on.warn(`Only part of its result reached the model. ${lostText(text.missing)}`, {
      ...both,
      hint: 'Return less at a time: agents cut a long result, or move it to a file.',
    });
  }
  if (expect !== undefined)
    return proven(`Its result holds "${expect}".`, { evidence: excerpt('What came back', result.text, expect) });
  if (whole) return proven('Its result came back to the model.', { evidence: whole.evidence });
  if (sent && text.state === 'unknown') return proven('The server answered the call, with no text.');
  if (sent) return on.fail("The server's answer did not reach the model.", byAgent);

  // A result may hold a time, a random value or the server's environment.
  const words = [...new Set((answer?.isError ? '' : (answer?.text ?? '')).match(/\p{L}{3,}/gu))].slice(0, 200);
  if (words.length >= TELLING_WORDS && words.filter((word) => result.has(word)).length > words.length / 2)
    return proven('Its result came back to the model.', both);
  return on.skip("Something came back, but it cannot be told for the server's answer.", {
    ...both,
    hint: 'Say what to look for with `expect` under `calls` in crosslab.yaml.',
  });
}

/** Whether a text that is JSON, or a bare value, says nothing that the result lacks. */
function holdsValuesOf(text: string, result: SentText): boolean {
  return arrival(sampleLines(valuesIn(parseJson(text) ?? text)), '', result).state === 'whole';
}

function failedCall(
  on: Verdicts,
  answer: ServerResult,
  { direct, hosts, stderr = '' }: CallEvidence,
  seen: CheckDetails,
): Check {
  const details = { evidence: [...(seen.evidence ?? []), ...evidence('stderr', "The server's stderr", stderr, 1500)] };
  if (MISSING_PROGRAM.test(answer.problem ?? answer.text)) {
    const message = 'Runtime missing: the call needs a program that the sandbox lacks.';
    return on.error(message, { ...details, cause: 'runtime-missing', hint: RUNTIME_HINT });
  }
  if (direct && !direct.isError) {
    return on.fail('The call works when the lab makes it, and fails when the agent does.', {
      ...details,
      hint: 'The agent may start the server in another folder or with fewer variables, or give up on a slow call.',
    });
  }
  if (hosts.length > 0) {
    return on.error(`Needs the network: the call failed, and the server tried to reach ${hosts.join(', ')}.`, {
      ...details,
      cause: 'needs-network',
      hint: 'A cell has no network. Call another tool under `calls`, or list this one under `expectedFailures`.',
    });
  }
  const message = direct
    ? 'The call fails with no agent involved, too: the server is at fault.'
    : 'The server fails the call.';
  return on.fail(message, { ...details, cause: 'server', hint: 'Try it with `crosslab probe --call`.' });
}
