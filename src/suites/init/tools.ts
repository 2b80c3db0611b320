/** Asks each server for its tools, in a sandbox with no network. No tool is called. */
import { posix } from 'node:path';
import { IN_PROJECT } from '../../capability/repository/release.ts';
import { partsOf, type Server, type Subject } from '../../capability/subject.ts';
import { LabError } from '../../contract/errors.ts';
import type { Progress } from '../../contract/events.ts';
import { expand, expandServer } from '../../install/placeholders.ts';
import { type PreparedSubject, prepareSubject } from '../../lab/install/prepare.ts';
import { inspectServer, type McpTool } from '../../mcp/inspect.ts';
import type { PlanContext } from '../../sandbox/backend.ts';
import { withHostPaths } from '../../sandbox/host-paths.ts';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import { startHttpServer } from '../../sandbox/start-http.ts';
import { groupBy } from '../../util/lists.ts';

const LISTING_MS = 45_000;

/** A server's tools, or why they are not known. */
export type ToolListing = { server: string } & ({ tools: McpTool[] } | { problem: string });

export async function listTools(subject: Subject, context: PlanContext, progress: Progress): Promise<ToolListing[]> {
  const all = groupBy(partsOf(subject.parts, 'server'), ({ id }) => id).map(([first]) => first);
  const isRemote = ({ url, name }: Server) => url !== undefined && !subject.config.start?.[name];
  const local = all.filter((server) => !isRemote(server));
  const remote = all.filter(isRemote).map(({ name }) => ({ server: name, problem: 'A sandbox cannot reach its URL.' }));
  if (local.length === 0) return remote;
  try {
    return [...(await listInSandbox(subject, local, context, progress)), ...remote];
  } catch (error) {
    if (!(error instanceof LabError) || context.signal.aborted) throw error;
    return [...local.map(({ name }) => ({ server: name, problem: error.message })), ...remote];
  }
}

async function listInSandbox(subject: Subject, servers: Server[], context: PlanContext, progress: Progress) {
  const { signal } = context;
  const backend = withHostPaths(await context.backend(), subject.hostPaths);
  await backend.prepare(undefined, progress, signal);
  const prepared = await prepareSubject(subject, backend, progress, signal);
  const sandbox = await backend.open({ signal });
  try {
    const root = await prepared.stage(sandbox);
    const listings: ToolListing[] = [];
    for (const server of servers) listings.push(await listingOf(server, prepared, sandbox, root));
    return listings;
  } finally {
    await sandbox.dispose();
  }
}

async function listingOf(
  part: Server,
  prepared: PreparedSubject,
  sandbox: Sandbox,
  root: string,
): Promise<ToolListing> {
  const { env, start } = prepared.subject.config;
  const placeholders = { root, data: sandbox.paths.home, env: { ...sandbox.env, ...env } };
  const server = expandServer(part, placeholders);
  const argv = start?.[part.name]?.map((word) => expand(word, placeholders));
  if (argv && URL.canParse(server.url ?? ''))
    await startHttpServer(sandbox, { argv, cwd: root, env }, new URL(server.url ?? ''), LISTING_MS);
  const cwd = part.cwd === IN_PROJECT ? sandbox.paths.project : posix.resolve(root, server.cwd ?? '.');
  const entry = { ...server, cwd, env: { ...env, ...server.env } };
  const inspection = await inspectServer(sandbox, entry, { timeoutMs: LISTING_MS });
  if (inspection.ok) return { server: part.name, tools: inspection.tools };
  return { server: part.name, problem: prepared.failure?.message ?? 'It did not start; `crosslab run` says why.' };
}
