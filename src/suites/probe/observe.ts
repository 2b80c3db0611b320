import type { ServerSpec } from '../../install/servers.ts';
import { openWire } from '../../mcp/connect.ts';
import { isAnswer } from '../../mcp/wire.ts';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import type { ProbeObservation } from './checks/index.ts';
import type { ProbeCall } from './interview.ts';
import { Visitor } from './visit.ts';

/** The answers to a POST after which the specification has clients try HTTP+SSE. */
const NOT_STREAMABLE = [400, 404, 405];

export interface ProbeOptions {
  /** On `performance.now()`. */
  deadline: number;
  calls: ProbeCall[] | undefined;
  signal?: AbortSignal;
}

/** The whole probe of one server. A URL is reached inside `sandbox`, or without one from this machine. */
export async function observe(
  server: ServerSpec,
  sandbox: Sandbox | undefined,
  options: ProbeOptions,
): Promise<ProbeObservation> {
  const { deadline, calls, signal } = options;
  // Some Python servers hang on an unknown method, and that cannot be told from a slow start.
  const triesOneStart = server.transport === 'stdio' && /(^|[/\\])(node|npx)(\.exe|\.cmd)?$/.test(server.command ?? '');
  const visitor = (spec: ServerSpec) =>
    new Visitor({ open: () => openWire(spec, sandbox, signal), deadline, calls, triesOneStart });
  const common = { calls: calls ?? [], seesOrphans: sandbox?.system.platform !== 'win32' };
  if (server.transport === 'sse') return { ...common, server, visits: [await visitor(server).legacyOnly()] };

  const visits = await visitor(server).both();
  const isFound = visits.some(({ answers, refusals }) => answers || refusals.length > 0);
  if (!isFound && NOT_STREAMABLE.includes(visits[0].opening.reply.status ?? 0)) {
    const older: ServerSpec = { ...server, transport: 'sse' };
    const visit = await visitor(older).legacyOnly();
    const { reply } = visit.opening;
    const isOlder = (isAnswer(reply) && reply.status === undefined) || reply.type === 'unauthorized';
    if (isOlder) return { ...common, server: older, visits: [visit] };
  }
  return { ...common, server, visits };
}
