/** Which calls the model makes of a server's tools. */

import type { Config } from '../../../capability/config.ts';
import { toolNamed } from '../../../lab/evidence/names.ts';
import type { McpTool, ServerResult } from '../../../mcp/inspect.ts';
import { sampleOf } from '../../../mcp/sample-args.ts';
import { asRecord } from '../../../util/json.ts';
import { groupBy } from '../../../util/lists.ts';

/** A call that the lab may make: the author's, or that of a read-only tool. */
export interface PlannedCall {
  tool: string;
  args: Record<string, unknown>;
  expect?: string | undefined;
  /** Whether the server must answer with an error. */
  error?: boolean | undefined;
  /** Set if a hook must block it. */
  blocked?: boolean | undefined;
  /** Its place under `calls`, if it is the author's. */
  stated?: number | undefined;
  /** Set if its arguments were made from the tool's schema. */
  invented?: true;
  /** What the server answered when the lab made this call itself, if it did. */
  direct?: ServerResult | undefined;
}

export interface ToolUnderTest extends McpTool {
  /** `tool:<server>/<tool>` */
  id: string;
  server: string;
  calls: PlannedCall[];
  /** Set for one that only crosslab.yaml names, and that an earlier call may add. */
  late?: true;
  /** Why a read-only tool is not called, as a sentence. */
  unsafe?: string;
}

function statedCalls(server: string, { calls }: Config): PlannedCall[] {
  return calls.flatMap((call, stated) => {
    const named = toolNamed(call.tool);
    return (named.server ?? server) === server ? { ...call, tool: named.name, stated } : [];
  });
}

/** `mayInvent`: whether the server is shut in, so that a wrong guess can do no harm. */
export function underTest(server: string, tool: McpTool, config: Config, mayInvent: boolean): ToolUnderTest {
  const calls = statedCalls(server, config).filter((call) => call.tool === tool.name);
  const own = { ...tool, id: `tool:${server}/${tool.name}`, server, calls };
  if (calls.length > 0 || tool.annotations?.readOnlyHint !== true) return own;
  const { required } = asRecord(tool.inputSchema);
  if (!Array.isArray(required) || required.length === 0) return { ...own, calls: [{ tool: tool.name, args: {} }] };
  if (!mayInvent) return { ...own, unsafe: 'Arguments are made up only in a sandbox that blocks the network.' };
  return { ...own, calls: [{ tool: tool.name, args: asRecord(sampleOf(tool.inputSchema)), invented: true }] };
}

/** Tools that crosslab.yaml calls after another of this server's, and that `isListed` by no server. */
export function lateTools(server: string, config: Config, isListed: (name: string) => boolean): ToolUnderTest[] {
  const calls = statedCalls(server, config);
  const first = calls.findIndex(({ tool }) => isListed(tool));
  const late = first < 0 ? [] : calls.slice(first).filter(({ tool }) => !isListed(tool));
  return groupBy(late, ({ tool }) => tool).map((own) => {
    const name = own[0].tool;
    return { name, inputSchema: {}, id: `tool:${server}/${name}`, server, calls: own, late: true };
  });
}

/** The author's calls in the author's order, since one may depend on another. What may end the server comes last. */
export function inOrder(tools: ToolUnderTest[]): { tool: ToolUnderTest; call: PlannedCall }[] {
  const rank = ({ stated, invented, direct }: PlannedCall) =>
    stated ?? Number.MAX_SAFE_INTEGER - (direct?.silence ? 0 : invented ? 1 : 2);
  return tools
    .flatMap((tool) => tool.calls.map((call) => ({ tool, call })))
    .sort((a, b) => rank(a.call) - rank(b.call));
}
