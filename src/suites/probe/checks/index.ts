import type { Check } from '../../../contract/report.ts';
import type { ServerSpec } from '../../../install/servers.ts';
import { resultText } from '../../../mcp/results.ts';
import { worstOf } from '../../../util/checks.ts';
import { clip, grouped } from '../../../util/text.ts';
import type { ProbeCall } from '../interview.ts';
import type { Visit } from '../visit.ts';
import * as features from './features.ts';
import { acrossEras, askedFor, cannotTest, isSound, type ProbeJudge, type Spoken, toCheck } from './judge.ts';
import { handshake, type Seen, starts, stdout, versionsOf } from './opening.ts';
import * as protocol from './protocol.ts';
import { toolChecks, unmadeCalls } from './tools.ts';
import { headers, transport } from './transport.ts';

export { announcedName } from './opening.ts';

export interface ProbeObservation {
  server: ServerSpec;
  /** The legacy visit comes first. */
  visits: [Visit, ...Visit[]];
  calls: ProbeCall[];
  /** Whether the system can list what a process left running. */
  seesOrphans: boolean;
}

const spokenOf = (visits: Visit[]) => visits.filter((visit): visit is Spoken => visit.answers !== undefined);

export function probeChecks({ server, visits, calls, seesOrphans }: ProbeObservation): Check[] {
  const part = `server:${server.name}`;
  const overHttp = server.transport !== 'stdio';
  const seen = (id: string, { visit, ...found }: Seen) => toCheck(id, part, found, visit);
  const started = seen('starts', starts(visits, server));
  const output = overHttp ? [] : [seen('stdout', stdout(visits))];
  if (started.status === 'fail' || started.status === 'error') return [started, ...output.filter((it) => !isSound(it))];

  const spoken = spokenOf(visits);
  const isStreamable = overHttp && server.transport !== 'sse';
  const judges: Record<string, ProbeJudge | false> = {
    messages: (visit) => protocol.messages(visit, overHttp),
    capabilities: features.capabilities,
    lists: features.lists,
    unique: features.unique,
    ping: protocol.ping,
    result: features.results,
    'unknown-version': protocol.unknownVersion,
    'unknown-tool': protocol.unknownTool,
    'unknown-method': protocol.unknownMethod,
    transport: isStreamable && transport,
    headers: isStreamable && ((visit) => headers(visit, visits[0].answers !== undefined)),
    exits: !overHttp && protocol.exits,
    'no-orphans': !overHttp && seesOrphans && protocol.noOrphans,
  };
  const found = [
    started,
    ...output,
    seen('handshake', handshake(visits)),
    ...Object.entries(judges).flatMap(([id, judge]) => (judge ? acrossEras(id, part, spoken, judge) : [])),
    ...toolChecks(server.name, spoken, overHttp),
    ...unmadeCalls(server.name, spoken, calls),
  ];

  const failed = worstOf(found.filter(({ status }) => status === 'fail' || status === 'error'))?.id ?? 'completed';
  const checks = found.map((check) =>
    check.cause === 'not-reached' ? { ...check, message: `Not reached, since \`${failed}\` did not pass.` } : check,
  );

  // Questions that went unasked must not look like a pass.
  const cutShort = spoken.find(({ answers }) => !answers.complete);
  if (!cutShort || checks.some(({ status }) => status === 'fail')) return checks;
  const unfinished = cannotTest('The server stopped answering, or the time ran out, before the probe was done.', {
    hint: 'If it is just slow, raise --timeout.',
  });
  return [...checks, toCheck('completed', part, unfinished, cutShort)];
}

/** What the user wants to see even when all is well. */
export function probeNotes({ visits }: ProbeObservation): string[] {
  const spoken = spokenOf(visits);
  const [first] = spoken;
  if (!first) return [];
  const listed = features.inventory(first);
  const started = `Answered after ${grouped(Math.round(first.startMs))} ms.`;
  return [
    `${started} Speaks ${versionsOf(spoken)}.${listed && ` Lists ${listed}.`}`,
    ...visits.flatMap(({ opening }) => (opening.reply.type === 'timeout' ? askedFor(opening, opening.reply) : [])),
    ...(first.era === 'modern' ? ['It refuses initialize, so only agents that know server/discover can use it.'] : []),
    ...spoken
      .flatMap(({ answers }) => answers.calls)
      .flatMap(({ tool, asked, reply }) =>
        asked && reply.type === 'result'
          ? `${tool} returned: ${clip(resultText(reply.result), 1000) || '(no text)'}`
          : [],
      ),
  ];
}
