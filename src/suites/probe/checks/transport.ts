/** The rules of Streamable HTTP itself: statuses, streams, and the headers that mirror a request. */

import { INITIALIZED, MODERN_VERSION, wasTaken } from '../../../mcp/session.ts';
import { describeFailure, type McpReply } from '../../../mcp/wire.ts';
import { worstOf } from '../../../util/checks.ts';
import type { Answers, ProbeStep } from '../interview.ts';
import {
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
import { METHOD_NOT_FOUND, UNSUPPORTED_VERSION } from './protocol.ts';

const INVALID_PARAMS = -32602;
const HEADER_MISMATCH = -32020;
const MISSING_CAPABILITY = -32021;
/** The revision from which a server may close a stream for the client to resume. */
const POLLING_VERSION = '2025-11-25';

export const transport: ProbeJudge = (visit) => (visit.era === 'legacy' ? legacyTransport(visit) : statuses(visit));

function legacyTransport({ initialized, earlyClose, hello }: Spoken): ProbeFinding | undefined {
  if (initialized && wasTaken(initialized))
    return fail(`Sent ${INITIALIZED}, the server ${describeFailure(initialized)}.`, {
      hint: 'Accept a notification with HTTP 202 and no body.',
    });
  if (earlyClose && String(hello.protocolVersion) < POLLING_VERSION)
    return warn(`The server closed a stream before its answer, which ${hello.protocolVersion} advises against.`, {
      hint: `Keep the stream open for clients of a version before ${POLLING_VERSION}.`,
    });
  if (earlyClose?.withRetry === false)
    return warn('The server closed a stream before its answer, and sent no retry field.', {
      hint: 'Send `retry` first, so that clients know when to resume.',
    });
  // A notification that was not taken is for `handshake` to report.
  if (initialized) return undefined;
  return pass(`Accepts a notification with HTTP 202${earlyClose ? ', and resumes a stream that it closed' : ''}.`);
}

function statuses(visit: Spoken): ProbeFinding {
  const { unknownMethod, malformed } = visit.answers;
  const incomplete = malformed.find(({ request }) => request.flaw === 'no-capabilities');
  const needs400 = [UNSUPPORTED_VERSION, MISSING_CAPABILITY, HEADER_MISMATCH];
  const found = worstOf([
    // No error at all is for `unknown-method` and `unknown-version` to report.
    unknownMethod?.reply.type === 'error' && mustGet(unknownMethod, 404, [METHOD_NOT_FOUND]),
    ...stepsOf(visit).map((step) => {
      const code = needs400.find((each) => each === codeOf(step.reply));
      // Only the tool finds that a capability is missing, and by then a stream has its status.
      if (code === MISSING_CAPABILITY && step.reply.isStreamed) return undefined;
      return code !== undefined && mustGet(step, 400, [code]);
    }),
    incomplete && (interrupted(incomplete) ?? mustGet(incomplete, 400, [INVALID_PARAMS])),
  ]);
  return found ?? (incomplete ? pass(`Gives its errors the HTTP statuses of ${MODERN_VERSION}.`) : notReached);
}

export function headers({ era, answers }: Spoken, speaksLegacy: boolean): ProbeFinding | undefined {
  if (era === 'legacy') return undefined;
  // A server that has older clients may take a request with no version for one of theirs.
  const steps = answers.malformed.filter(
    ({ request: { flaw } }) => flaw !== 'no-capabilities' && !(flaw === 'no-version' && speaksLegacy),
  );
  const found = worstOf(steps.map((step) => interrupted(step) ?? headerFault(step)));
  return found ?? (answers.complete ? pass('Refuses a request whose headers do not match its body.') : notReached);
}

function headerFault(step: Answers['malformed'][number]): ProbeFinding | undefined {
  const { reply, request } = step;
  const codes = request.flaw === 'wrong-version' ? [HEADER_MISMATCH, UNSUPPORTED_VERSION] : [HEADER_MISMATCH];
  const found = mustGet(step, 400, codes);
  if (!found) return undefined;
  const { status = 0 } = reply;
  if (reply.type === 'broken' && status >= 400 && status < 500)
    return { ...found, status: 'warn', hint: 'Only a gateway in front of the server may leave out the error.' };
  // It may have looked for the tool first.
  if (request.isUnknown && codeOf(reply) !== HEADER_MISMATCH)
    return { ...found, status: 'warn', hint: 'The probe had only an unknown tool to try. Check the headers first.' };
  return { ...found, hint: 'Compare these headers with the body: gateways route and authorize by them.' };
}

function codeOf(reply: McpReply): unknown {
  return reply.type === 'error' ? reply.error.code : undefined;
}

function mustGet({ label, reply, exchange }: ProbeStep, status: number, codes: number[]): ProbeFinding | undefined {
  if (reply.status === status && codes.some((code) => code === codeOf(reply))) return undefined;
  const wanted = `${MODERN_VERSION} requires HTTP ${status} with error ${codes[0]}.`;
  return fail(`Asked for ${label}, the server ${describeReply(reply)}. ${wanted}`, { exchange });
}

function describeReply(reply: McpReply): string {
  if (reply.type === 'result') return `answered HTTP ${reply.status} with a result`;
  if (reply.type === 'error') return `answered HTTP ${reply.status} with error ${reply.error.code}`;
  return describeFailure(reply);
}
