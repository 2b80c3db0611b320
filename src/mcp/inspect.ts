import type { ServerSpec } from '../install/servers.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';
import { asRecord } from '../util/json.ts';
import { callTool, type McpTool, namedTools, type ToolCall } from './calls.ts';
import { entryProblem, isSandboxUrl, openWire } from './connect.ts';
import { listAll } from './listing.ts';
import { isToolError, needsInput, resultFault, resultText } from './results.ts';
import { countdown, type Era, INITIALIZED, McpSession, OPENERS, wasTaken } from './session.ts';
import { describeFailure, type Failure } from './wire.ts';

export type { McpTool } from './calls.ts';
export { toolFaults } from './tools.ts';

/** The next step for a subject whose server wants credentials. */
export const CREDENTIALS_HINT =
  'A cell cannot log in. Give the entry a header with a token that the server takes, and its variable a value under `env`.';

export interface InspectOptions {
  /** For the whole inspection. */
  timeoutMs: number;
  calls?: ((tools: McpTool[]) => ToolCall[]) | undefined;
}

/** What a server answered to one call. */
export interface ServerResult {
  text: string;
  structured?: unknown;
  isError: boolean;
  /** Why there is no result, as a sentence. */
  problem?: string;
  /** How the result breaks the specification or the tool's outputSchema. Agents may take it all the same. */
  fault?: string;
  /** The call got HTTP 401 or 403, which is nobody's fault. */
  wantsCredentials?: true;
}

export type Inspection = {
  stderr: string;
  exchange: string;
} /** `listFault`: why a client may get no tools from it, or not all, as a sentence. */ & (
  | { ok: true; tools: McpTool[]; results: ServerResult[]; junk: string[]; listFault?: string }
  /** `wantsCredentials`: the handshake or the list got HTTP 401 or 403, which is nobody's fault. */
  | { ok: false; problem: string; spawnError?: string; wantsCredentials?: true }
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
    const session = new McpSession(era, await openWire(server, sandbox), timeLeft);
    try {
      const reply = await session.open(timeLeft());
      if (reply.type === 'result') return { inspection: await survey(session, options, deadline) };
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

async function survey(session: McpSession, { calls }: InspectOptions, deadline: number): Promise<Inspection> {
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
  const results: ServerResult[] = [];
  for (const call of calls?.(tools) ?? []) results.push(await resultOf(session, call, tools));
  const { junk, stderr, exchange } = session.wire.transcript();
  const listFault = tools.length > 0 && (listing.problem ?? notTaken);
  return { ok: true, tools, results, junk, stderr, exchange, ...(listFault && { listFault }) };
}

async function resultOf(session: McpSession, call: ToolCall, tools: McpTool[]): Promise<ServerResult> {
  const reply = await callTool(session, call, tools);
  if (reply.type !== 'result') {
    const problem = `The server ${describeFailure(reply)}.`;
    return { text: '', isError: true, problem, ...(reply.type === 'unauthorized' && { wantsCredentials: true }) };
  }
  const definition = tools.find(({ name }) => name === call.tool);
  return serverResult(reply.result, definition, session.era);
}

export function serverResult(result: unknown, tool: McpTool | undefined, era: Era): ServerResult {
  if (needsInput(result)) return { text: '', isError: true, problem: 'The tool asks its user for input.' };
  const fault = resultFault(result, tool, era);
  const structured = asRecord(result).structuredContent;
  return {
    ...{ text: resultText(result), isError: isToolError(result) },
    ...(structured !== undefined && { structured }),
    ...(fault && { fault }),
  };
}
