import type { ServerSpec } from '../install/servers.ts';
import { records } from '../model/dialect.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';
import { asRecord } from '../util/json.ts';
import { type Block, blocksOf } from './blocks.ts';
import { callTool, type McpTool, namedTools, type ToolCall } from './calls.ts';
import { entryProblem, isSandboxUrl, openWire } from './connect.ts';
import { LISTS, listAll } from './listing.ts';
import { isToolError, needsInput, resultFault, resultText } from './results.ts';
import { countdown, type Era, INITIALIZED, McpSession, OPENERS, wasTaken } from './session.ts';
import { StdioWire } from './stdio-wire.ts';
import { describeFailure, type Failure } from './wire.ts';

export type { McpTool } from './calls.ts';
export { toolFaults } from './tools.ts';

const PAGE_MS = 5000;

/** The next step for a subject whose server wants credentials. */
export const CREDENTIALS_HINT =
  'A cell cannot log in. Give the entry a header with a token that the server takes, and its variable a value under `env`.';

export interface InspectOptions {
  /** For the whole inspection. */
  timeoutMs: number;
  calls?: ((tools: McpTool[]) => ToolCall[]) | undefined;
  /** Limits for each call, and for all of them. No call is made past the latter. */
  callLimits?: { eachMs: number; allMs: number };
}

/** What a server answered to one call. */
export interface ServerResult {
  text: string;
  blocks?: Block[];
  isError: boolean;
  /** Why there is no result, as a sentence. */
  problem?: string;
  /** Set where there is none because the server ended, or did not answer in time. */
  silence?: 'exit' | 'timeout';
  /** How the result breaks the specification or the tool's outputSchema. Agents may take it all the same. */
  fault?: string;
  /** The call got HTTP 401 or 403, which is nobody's fault. */
  wantsCredentials?: true;
}

export interface Offer {
  tools: McpTool[];
  /** Why a client may get no tools from it, or not all, as a sentence. */
  listFault?: string;
  instructions?: string;
  /** The first page of each. */
  prompts?: Record<string, unknown>[];
  resources?: Record<string, unknown>[];
  /** How long it took from its start until it had answered the handshake, less what a busy machine added. */
  startMs?: number;
}

interface NoAnswer {
  problem: string;
  spawnError?: string;
  /** The handshake or the list got HTTP 401 or 403, which is nobody's fault. */
  wantsCredentials?: true;
}

export type Inspection = { stderr: string; exchange: string } & (
  | ({ ok: true; results: ServerResult[]; junk: string[] } & Offer)
  | ({ ok: false } & NoAnswer)
);

/** The light probe: what a server offers and answers when no agent is in between. Its processes are gone afterwards. */
export async function inspectServer(
  sandbox: Sandbox,
  server: ServerSpec,
  options: InspectOptions,
): Promise<Inspection> {
  const outside = () => server.transport !== 'stdio' && !isSandboxUrl(server.url ?? '');
  const problem =
    entryProblem(server) ?? (outside() && 'The server is not on plain HTTP loopback, all that a sandbox has.');
  if (problem) return { ok: false, problem, stderr: '', exchange: '' };

  const deadline = performance.now() + options.timeoutMs;
  const attempt = async (era: Era): Promise<{ inspection: Inspection; failure?: Failure }> => {
    const timeLeft = countdown(deadline);
    const started = performance.now();
    const session = new McpSession(era, await openWire(server, sandbox), timeLeft);
    try {
      const reply = await session.open(timeLeft());
      if (reply.type === 'result') {
        const { wire } = session;
        const startMs = wire instanceof StdioWire ? await wire.ownTimeUntil(reply) : performance.now() - started;
        return { inspection: await survey(session, options, deadline, startMs) };
      }
      const spawnError = reply.type === 'exit' && reply.exit.spawnError;
      const asked = spawnError ? 'The' : `Asked for ${OPENERS[era]}, the`;
      const inspection = failed(session, `${asked} server ${describeFailure(reply)}.`);
      return { inspection: { ...inspection, ...(spawnError && { spawnError }) }, failure: reply };
    } finally {
      await session.wire.close();
    }
  };

  const legacy = await attempt('legacy');
  const refused = legacy.failure?.type === 'error' || legacy.failure?.status === 400;
  if (!refused) return legacy.inspection;
  const modern = await attempt('modern');
  return (modern.failure && modern.failure.type !== 'unauthorized' ? legacy : modern).inspection;
}

function failed(session: McpSession, problem: string): Inspection {
  const { stderr, exchange } = session.wire.transcript();
  return { ok: false, problem, stderr, exchange, ...(session.refusals.length > 0 && { wantsCredentials: true }) };
}

async function survey(
  session: McpSession,
  options: InspectOptions,
  deadline: number,
  startMs: number,
): Promise<Inspection> {
  const { initialized } = session;
  const notTaken =
    initialized && !wasTaken(initialized) ? `Sent ${INITIALIZED}, the server ${describeFailure(initialized)}.` : '';
  if (initialized?.type === 'unauthorized') return failed(session, notTaken);
  const listing = await listAll(session, 'tools', deadline);
  const listed = namedTools(listing.items);
  if (listing.problem && listing.failure?.type === 'unauthorized') return failed(session, listing.problem);
  if (listing.problem && session.declares('tools') && listed.length === 0) return failed(session, listing.problem);
  // A list that never ends repeats itself. What an agent makes of that is for the agent to show.
  const tools = listing.problem ? [...new Map(listed.map((tool) => [tool.name, tool])).values()] : listed;
  const [prompts, resources] = [await firstPage(session, 'prompts'), await firstPage(session, 'resources')];
  const { instructions } = session.hello;
  const more = { startMs, prompts, resources, ...(typeof instructions === 'string' && { instructions }) };
  const { eachMs, allMs = Infinity } = options.callLimits ?? {};
  const callsEnd = performance.now() + allMs;
  const results: ServerResult[] = [];
  for (const call of options.calls?.(tools) ?? [])
    if (session.alive && performance.now() < callsEnd) results.push(await resultOf(session, call, tools, eachMs));
  const { junk, stderr, exchange } = session.wire.transcript();
  const listFault = tools.length > 0 && (listing.problem ?? notTaken);
  return { ok: true, tools, results, junk, stderr, exchange, ...more, ...(listFault && { listFault }) };
}

async function firstPage(session: McpSession, kind: 'prompts' | 'resources'): Promise<Record<string, unknown>[]> {
  const reply = session.declares(kind) && (await session.request(LISTS[kind].method, {}, { timeoutMs: PAGE_MS }));
  return reply && reply.type === 'result' ? records(asRecord(reply.result)[kind]) : [];
}

async function resultOf(
  session: McpSession,
  call: ToolCall,
  tools: McpTool[],
  timeoutMs?: number,
): Promise<ServerResult> {
  const reply = await callTool(session, call, tools, timeoutMs);
  if (reply.type !== 'result') {
    const problem = `The server ${describeFailure(reply)}.`;
    const silence = (reply.type === 'exit' || reply.type === 'timeout') && { silence: reply.type };
    return {
      text: '',
      isError: true,
      problem,
      ...silence,
      ...(reply.type === 'unauthorized' && { wantsCredentials: true }),
    };
  }
  const definition = tools.find(({ name }) => name === call.tool);
  return serverResult(reply.result, definition, session.era);
}

export function serverResult(result: unknown, tool: McpTool | undefined, era: Era): ServerResult {
  if (needsInput(result)) return { text: '', isError: true, problem: 'The tool asks its user for input.' };
  const fault = resultFault(result, tool, era);
  return { text: resultText(result), isError: isToolError(result), blocks: blocksOf(result), ...(fault && { fault }) };
}
