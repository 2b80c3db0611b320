import { isToolError } from '../../../mcp/results.ts';
import { MODERN_VERSION } from '../../../mcp/session.ts';
import { ERROR_SHAPE, misfit } from '../../../mcp/shapes.ts';
import { describeExit } from '../../../rpc/client.ts';
import { evidence, worstOf } from '../../../util/checks.ts';
import { isRecord } from '../../../util/json.ts';
import { plural } from '../../../util/text.ts';
import type { ProbeStep } from '../interview.ts';
import {
  askedFor,
  fail,
  interrupted,
  notReached,
  type ProbeFinding,
  type ProbeJudge,
  pass,
  type Spoken,
  stepsOf,
  warn,
} from './judge.ts';

export const METHOD_NOT_FOUND = -32601;
export const UNSUPPORTED_VERSION = -32022;

export function messages(visit: Spoken, overHttp: boolean): ProbeFinding {
  const { era, strays, requests, junk, junkCount } = visit;
  if (overHttp && junkCount > 0) {
    const message = `The server sent ${plural(junkCount, 'message')} of something other than JSON-RPC.`;
    return fail(message, { evidence: evidence('text', 'Sent', junk.join('\n')) });
  }
  if (strays.length > 0)
    return fail(`The server answered id ${JSON.stringify(strays[0])}, which no request was waiting on.`, {
      hint: 'Answer each request once, with its own id, and answer no notification.',
    });
  if (era === 'modern' && requests.length > 0)
    return fail(`The server sent a ${requests[0]} request, which ${MODERN_VERSION} forbids.`, {
      hint: 'Return an input_required result instead.',
    });
  return worstOf(stepsOf(visit).map(envelopeFault)) ?? pass('Every response is well formed.');
}

function envelopeFault({ label, reply, exchange }: ProbeStep): ProbeFinding | undefined {
  if (!('message' in reply)) return undefined;
  const { message } = reply;
  const both = 'result' in message && 'error' in message && 'it has both result and error';
  const fault =
    both ||
    (reply.type === 'error' ? misfit(ERROR_SHAPE, reply.error) : !isRecord(reply.result) && 'its result is no object');
  return fault ? fail(`The response to ${label} is malformed: ${fault}.`, { exchange }) : undefined;
}

export const ping: ProbeJudge = ({ era, answers: { ping: step } }) => {
  if (era === 'modern') return undefined;
  if (!step) return notReached;
  if (step.reply.type === 'result') return pass('Answers ping.');
  const hint = 'Answer ping with an empty result: a client may drop a server that does not.';
  return interrupted(step) ?? warn(askedFor(step, step.reply), { hint, exchange: step.exchange });
};

export const unknownVersion: ProbeJudge = ({ era, answers: { unknownVersion: step } }) => {
  if (era === 'legacy') return undefined;
  const hint = `Answer with error ${UNSUPPORTED_VERSION}, and list your versions in data.supported.`;
  return refuses(step, hint, ({ code, data }) => {
    if (code === UNSUPPORTED_VERSION && isRecord(data) && Array.isArray(data.supported)) return undefined;
    return fail(
      `The error for an unknown protocol version ${code === UNSUPPORTED_VERSION ? 'has no data.supported' : `has code ${code}`}.`,
    );
  });
};

export const unknownMethod: ProbeJudge = ({ answers }) =>
  refuses(answers.unknownMethod, `Answer an unknown method with error ${METHOD_NOT_FOUND}, and stay up.`, ({ code }) =>
    code === METHOD_NOT_FOUND ? undefined : warn(`The error for an unknown method has code ${code}.`),
  );

export const unknownTool: ProbeJudge = ({ hello, answers: { unknownTool: step } }) => {
  if (!isRecord(hello.capabilities) || !hello.capabilities.tools) return undefined;
  // The specification wants a protocol error, but the official SDKs have long given this, and clients cope.
  if (step?.reply.type === 'result' && isToolError(step.reply.result))
    return interrupted(step) ?? pass('Answers an unknown tool with an error result, and lives on.');
  return refuses(step, 'Answer a call of an unknown tool with error -32602, and stay up.');
};

function refuses(
  step: ProbeStep | undefined,
  hint: string,
  errorFault?: (error: { code?: unknown; data?: unknown }) => ProbeFinding | undefined,
): ProbeFinding {
  if (!step) return notReached;
  const { reply, label, exchange } = step;
  const fault = () => {
    if (reply.type === 'error') return errorFault?.(reply.error);
    return fail(reply.type === 'result' ? `Asked for ${label}, the server reported success.` : askedFor(step, reply));
  };
  const found = interrupted(step) ?? fault();
  if (found?.status === 'error') return found;
  return found ? { ...found, hint, exchange } : pass(`Answers ${label} with an error, and lives on.`);
}

export const exits: ProbeJudge = ({ shutdown }) => {
  if (!shutdown) return notReached;
  const { exit, waitedMs } = shutdown;
  if (!exit)
    return fail(`The server was still running ${waitedMs / 1000} s after its stdin closed.`, {
      hint: 'Exit at the end of stdin, or a process stays behind whenever an agent is killed. Look for timers and open sockets.',
    });
  if (exit.code !== 0) return warn(`When its stdin closed, the server ${describeExit(exit)}.`);
  return pass(`Exited ${Math.round(waitedMs)} ms after its stdin closed.`);
};

export const noOrphans: ProbeJudge = ({ shutdown }) => {
  if (!shutdown?.exit) return notReached;
  const { orphans } = shutdown;
  if (orphans.length === 0) return pass('Left no process behind.');
  return fail(
    `The server exited and left ${orphans.length === 1 ? 'a process' : `${orphans.length} processes`} running.`,
    {
      hint: 'End the processes that it started before it exits.',
      evidence: evidence('text', 'Still running', orphans.join('\n')),
    },
  );
};
