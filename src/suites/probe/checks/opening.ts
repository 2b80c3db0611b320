import type { ServerSpec } from '../../../install/servers.ts';
import { INITIALIZED, LEGACY_VERSIONS, MODERN_VERSION, OPENERS, wasTaken } from '../../../mcp/session.ts';
import { misfit, RESULT_SHAPES } from '../../../mcp/shapes.ts';
import { describeFailure, isAnswer } from '../../../mcp/wire.ts';
import { evidence, worstOf } from '../../../util/checks.ts';
import { isRecord } from '../../../util/json.ts';
import { grouped, plural } from '../../../util/text.ts';
import type { Visit } from '../visit.ts';
import { askedFor, cannotTest, fail, type ProbeFinding, pass, warn, withheld } from './judge.ts';

const SLOW_START_MS = 10_000;

/** A finding, and the visit whose evidence goes with it. */
export type Seen = ProbeFinding & { visit: Visit };

/** `visits` holds the legacy visit first. */
export function starts(visits: [Visit, ...Visit[]], server: ServerSpec): Seen {
  const [first] = visits;
  const spoken = visits.find(({ answers }) => answers);
  for (const visit of spoken ? [] : visits) {
    const untested = withheldOpening(visit);
    if (untested) return { ...untested, visit };
  }
  const visit = spoken ?? visits.find(({ opening }) => isAnswer(opening.reply));
  if (!visit) return { ...noAnswer(first, server), visit: first };
  const message = `Answered ${visit.opening.label} after ${grouped(Math.round(visit.startMs))} ms.`;
  const hint = 'Agents give up on a slow server. Answer the handshake first, and do heavy work on first use.';
  const isSlow = (visit.ownStartMs ?? visit.startMs) > SLOW_START_MS;
  return { ...(isSlow ? warn(message, { hint }) : pass(message)), visit };
}

function withheldOpening({ opening }: Visit): ProbeFinding | undefined {
  return withheld(`Asked for ${opening.label}`, opening.reply);
}

function noAnswer(visit: Visit, { transport, command = '', cwd }: ServerSpec): ProbeFinding {
  const { opening } = visit;
  const { reply } = opening;
  if (reply.type === 'exit' && reply.exit.spawnError) {
    const details = { exchange: '', hint: spawnHint(command, reply.exit.spawnError, cwd) };
    if (reply.exit.spawnError === 'ENOENT' && !command.includes('/'))
      return cannotTest(`${command} is not on PATH.`, { ...details, cause: 'runtime-missing' });
    return fail(`${command} ${describeFailure(reply)}.`, details);
  }
  const message = reply.type === 'result' ? '' : askedFor(opening, reply);
  if (transport !== 'stdio')
    return fail(message, {
      hint: 'Check that the server runs, and that the URL is its MCP endpoint, such as /mcp or /sse.',
    });
  if (reply.type !== 'timeout') return fail(message);
  if (hasEndlessLine(visit))
    return fail(message, { hint: 'It began a line and never ended it. End each message with a newline.' });
  return fail(message, {
    hint: 'Check that it serves MCP on stdio and flushes stdout. If it is just slow, raise --timeout.',
  });
}

function spawnHint(command: string, code: string, cwd: string | undefined): string {
  if (code === 'EACCES') return 'Make it executable, or put its interpreter in front.';
  if (command.includes(' ')) return 'No shell is involved: give the program and each argument as separate words.';
  if (!command.includes('/')) return 'Install it, or give its path.';
  return `Check the path, the interpreter on its first line${cwd ? ' and the folder that it starts in' : ''}.`;
}

/** A process that we killed while it was sending sound lines may just have been in the middle of one. */
function hasEndlessLine({ unfinished, shutdown, opening, exchange }: Visit): boolean {
  const ended = shutdown?.exit !== undefined || opening.reply.type === 'exit';
  return unfinished.trim() !== '' && (ended || !/^←/m.test(exchange));
}

export function stdout(visits: [Visit, ...Visit[]]): Seen {
  const noisy = visits.find(({ junkCount }) => junkCount > 0);
  if (noisy) {
    const message = `stdout held ${plural(noisy.junkCount, 'line')} of something other than JSON-RPC.`;
    const hint = 'Log to stderr. On stdout, write only JSON-RPC 2.0 messages, each on one line.';
    return { ...fail(message, { hint, evidence: evidence('text', 'On stdout', noisy.junk.join('\n')) }), visit: noisy };
  }
  const cut = visits.find(hasEndlessLine);
  if (!cut) return { ...pass('stdout held only JSON-RPC.'), visit: visits[0] };
  const details = {
    hint: 'End each message with a newline.',
    evidence: evidence('text', 'On stdout', cut.unfinished, 600),
  };
  return { ...fail('stdout held a line that never ended.', details), visit: cut };
}

export function handshake(visits: [Visit, ...Visit[]]): Seen {
  const [first] = visits;
  const spoken = visits.filter(({ answers }) => answers);
  if (spoken.length === 0) {
    const message = `The server speaks neither era. ${visits.map(refusal).join(' ')}`;
    return { ...fail(message, { exchange: visits.map(({ opening }) => opening.exchange).join('\n') }), visit: first };
  }
  const faults = visits.map((visit) => {
    const found = visit.answers
      ? (helloFault(visit) ?? initializedFault(visit))
      : (withheldOpening(visit) ?? faultOnOpener(visit));
    return found && { ...found, visit };
  });
  return worstOf(faults) ?? { ...pass(`Speaks ${versionsOf(spoken)}.`), visit: first };
}

export function versionOf({ era, hello }: Visit): string {
  return era === 'modern' ? MODERN_VERSION : String(hello.protocolVersion);
}

export function versionsOf(spoken: Visit[]): string {
  return spoken.map((visit) => `${versionOf(visit)} (${OPENERS[visit.era]})`).join(' and ');
}

function refusal({ opening }: Visit): string {
  const { reply, label } = opening;
  if (reply.type !== 'result') return askedFor(opening, reply);
  return `Its answer to ${label} does not list ${MODERN_VERSION} in supportedVersions.`;
}

function helloFault({ era, opening, hello }: Visit): ProbeFinding | undefined {
  const shape = opening.reply.type === 'result' && misfit(RESULT_SHAPES.hello[era], opening.reply.result);
  if (shape) return fail(`The result of ${opening.label} is malformed: ${shape}.`);
  if (era === 'modern' || LEGACY_VERSIONS.includes(String(hello.protocolVersion))) return undefined;
  return fail(`The server chose protocol version ${JSON.stringify(hello.protocolVersion)}, so clients disconnect.`, {
    hint: `Answer initialize with one of ${LEGACY_VERSIONS.join(', ')}.`,
  });
}

function initializedFault({ initialized }: Visit): ProbeFinding | undefined {
  if (!initialized || wasTaken(initialized)) return undefined;
  const hint = 'Accept it with HTTP 202. A client that gets an error here gives up on the connection.';
  const sent = `Sent ${INITIALIZED}`;
  return withheld(sent, initialized) ?? fail(`${sent}, the server ${describeFailure(initialized)}.`, { hint });
}

function faultOnOpener({ opening, undecided }: Visit): ProbeFinding | undefined {
  if (undecided) {
    return warn(`After ${opening.label} the server answered nothing in time, so ${MODERN_VERSION} went untested.`, {
      hint: 'If the machine is busy, probe it again or raise --timeout. Otherwise it hangs on that request.',
    });
  }
  if (opening.reply.type !== 'exit') return undefined;
  return warn(askedFor(opening, opening.reply), {
    hint: 'It need not speak both eras, but a client may try both in one process. Answer with an error and stay up.',
  });
}

/** What the server calls itself, if anything, without the `/` that would make `tool:<server>/<tool>` ambiguous. */
export function announcedName(visits: Visit[]): string | undefined {
  const infos = visits.map(({ hello: { serverInfo, _meta } }) =>
    isRecord(_meta) ? (serverInfo ?? _meta['io.modelcontextprotocol/serverInfo']) : serverInfo,
  );
  const names = infos.filter(isRecord).map(({ name }) => name);
  return names
    .find((name) => typeof name === 'string')
    ?.split('/')
    .at(-1)
    ?.trim()
    .slice(0, 100);
}
