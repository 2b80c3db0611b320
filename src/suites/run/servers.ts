/** What the lab learns from a server itself, before any agent is involved. */

import { posix } from 'node:path';
import type { Config } from '../../capability/config.ts';
import { partsOf, type Server, type Subject } from '../../capability/subject.ts';
import type { Check } from '../../contract/report.ts';
import { unsetVariables } from '../../install/placeholders.ts';
import type { AgentLab } from '../../lab/agent-lab.ts';
import { toolNamed } from '../../lab/evidence/names.ts';
import type { ServerTraffic, TappedCall } from '../../lab/evidence/server-traffic.ts';
import type { Installation } from '../../lab/install/installation.ts';
import type { PreparedSubject } from '../../lab/install/prepare.ts';
import { namedFiles } from '../../lab/install/prepare-steps.ts';
import { entryProblem, isSandboxUrl } from '../../mcp/connect.ts';
import {
  CREDENTIALS_HINT,
  type Inspection,
  inspectServer,
  type McpTool,
  type ServerResult,
} from '../../mcp/inspect.ts';
import { evidence, verdicts } from '../../util/checks.ts';
import { isRecord } from '../../util/json.ts';
import { didYouMean } from '../../util/spelling.ts';
import type { Judge } from './checks/judge.ts';
import { RUNTIME_HINT } from './runtimes.ts';

const INSPECTION_MS = 45_000;
const SECRET = /\b[A-Z][A-Z0-9_]*_(KEY|TOKEN|SECRET|PASSWORD|PAT)\b/;
const MISSING_MODULE = /ERR_MODULE_NOT_FOUND|Cannot find (module|package)|ModuleNotFoundError/;

/** A call that the lab may make: the author's, or that of a read-only tool that needs no arguments. */
export interface PlannedCall {
  tool: string;
  args: Record<string, unknown>;
  expect?: string | undefined;
  /** Set if a hook must block it. */
  blocked?: boolean | undefined;
  /** What the server answered when the lab repeated this call, if it did. */
  direct?: ServerResult | undefined;
}

export interface ToolUnderTest extends McpTool {
  /** `tool:<server>/<tool>` */
  id: string;
  server: string;
  calls: PlannedCall[];
}

export interface SurveyedServer {
  part: Server;
  inspection: Inspection;
  tools: ToolUnderTest[];
  hosts: string[];
  /** Why its list of tools is incomplete, as a sentence. */
  listFault?: string | undefined;
  /** What it and the agent said to each other, where its wire had a tap. */
  traffic?: ServerTraffic | undefined;
  /** Why no agent could use it here. */
  obstacle: Obstacle | undefined;
}

export interface Obstacle {
  cause: 'runtime-missing' | 'not-built' | 'needs-secret' | 'needs-network' | 'unauthorized' | 'server';
  message: string;
  hint: string;
  output?: string | undefined;
}

export function plannedCalls(server: string, tool: McpTool, config: Config): PlannedCall[] {
  const authors = config.calls.filter((call) => {
    const named = toolNamed(call.tool);
    return named.name === tool.name && (named.server ?? server) === server;
  });
  if (authors.length > 0) return authors.map((call) => ({ ...call, tool: tool.name }));
  const { required } = (tool.inputSchema ?? {}) as { required?: unknown[] };
  return tool.annotations?.readOnlyHint === true && !required?.length ? [{ tool: tool.name, args: {} }] : [];
}

/** A call in crosslab.yaml that names no tool would otherwise pass by never being made. */
export function strayCalls({ config: { calls }, parts, plugin }: Subject, servers: SurveyedServer[]): Check[] {
  // In a marketplace the call may be another entry's; here a server may be stuck, or another vendor's.
  const unknowable =
    plugin || servers.some(({ obstacle }) => obstacle) || (servers.length === 0 && partsOf(parts, 'server').length > 0);
  if (unknowable) return [];
  const names = servers.flatMap(({ tools }) => tools.flatMap(({ server, name }) => [name, `${server}/${name}`]));
  return calls
    .filter(({ tool }) => !names.includes(tool))
    .map(({ tool }) =>
      verdicts('used', `tool:${tool}`).fail('crosslab.yaml calls this tool, but no server lists it.', {
        hint: `${didYouMean(tool, names)}Correct it under \`calls\`.`,
      }),
    );
}

export async function surveyServers(installation: Installation, prepared: PreparedSubject): Promise<SurveyedServer[]> {
  const servers: SurveyedServer[] = [];
  for (const part of installation.lab.target.agent ? partsOf(installation.parts, 'server') : []) {
    if (!installation.exclusion(part)) servers.push(await surveyServer(part, installation, prepared));
  }
  return servers;
}

async function surveyServer(
  part: Server,
  installation: Installation,
  prepared: PreparedSubject,
): Promise<SurveyedServer> {
  const { sandbox } = installation.lab;
  const server = installation.expanded(part);
  const inspection = await inspectServer(sandbox, server, { timeoutMs: INSPECTION_MS });
  const hosts = await sandbox.takeHosts();
  if (!inspection.ok) {
    const stderr = inspection.stderr + (installation.started.get(part.name)?.() ?? '');
    const missing = await missingFile(part, installation);
    const obstacle = obstacleOf(
      server,
      { ...inspection, stderr },
      { hosts, missing, failure: prepared.failure, started: installation.started.has(part.name) },
    );
    return { part, inspection, tools: [], hosts, obstacle: { output: stderr, ...obstacle } };
  }
  const tools = inspection.tools.map((tool) => underTest(part, tool, prepared.subject.config));
  return { part, inspection, tools, hosts, listFault: inspection.listFault, obstacle: undefined };
}

function underTest({ name }: Server, tool: McpTool, config: Config): ToolUnderTest {
  return { ...tool, id: `tool:${name}/${tool.name}`, server: name, calls: plannedCalls(name, tool, config) };
}

/**
 * Repeats the agent's calls with no agent, where a tap does not show that the server answered them. That comes second,
 * since a call may work only once.
 */
export async function repeatCalls(server: SurveyedServer, installation: Installation): Promise<void> {
  const { part, tools, traffic } = server;
  const calls = tools.flatMap((tool) => tool.calls.filter(({ blocked }) => !blocked));
  const wasAnswered = ({ response }: TappedCall) => isRecord(response?.result) && response.result.isError !== true;
  if (calls.length === 0 || traffic?.calls.every(wasAnswered)) return;
  const { sandbox } = installation.lab;
  const inspection = await inspectServer(sandbox, installation.expanded(part), {
    timeoutMs: INSPECTION_MS,
    calls: () => calls,
  });
  server.hosts.push(...(await sandbox.takeHosts()));
  for (const [index, call] of calls.entries()) call.direct = inspection.ok ? inspection.results[index] : undefined;
}

/**
 * An agent starts a plugin's server in a folder and with variables of its own, so one that fails for the lab may work
 * for the agent, which is the judge. Such a server loses its obstacle, and gets the tools that it listed to the agent.
 */
export async function askAgentAbout(stuck: SurveyedServer[], lab: AgentLab, { serverTaps, subject }: Installation) {
  const doubtful = stuck.filter(
    ({ part, obstacle }) => serverTaps.has(part) && ['server', 'needs-secret'].includes(obstacle?.cause ?? ''),
  );
  if (doubtful.length > 0) await lab.ask('Hello.');
  for (const server of doubtful) {
    const { part } = server;
    const { tools = [] } = (await serverTaps.take(part)) ?? {};
    if (tools.length === 0) continue;
    server.tools = tools.map((tool) => underTest(part, tool, subject.config));
    server.obstacle = undefined;
  }
}

async function missingFile(part: Server, { lab, root }: Installation): Promise<string | undefined> {
  for (const file of namedFiles(part)) {
    if ((await lab.sandbox.run({ argv: ['test', '-e', posix.join(root, file)] })).code !== 0) return file;
  }
  return undefined;
}

interface Circumstances {
  hosts: string[];
  /** A file that its command line names and the subject lacks. */
  missing: string | undefined;
  failure: PreparedSubject['failure'];
  /** Whether the lab started it, as an HTTP server. */
  started: boolean;
}

/** Why a server did not answer, with the next step. */
export function obstacleOf(
  server: Server,
  { problem, spawnError, stderr, wantsCredentials }: Omit<Inspection & { ok: false }, 'ok' | 'exchange'>,
  { hosts, missing, failure, started }: Circumstances,
): Obstacle {
  const build = 'Build it, or list the commands that do under `prepare` in crosslab.yaml.';
  if (wantsCredentials) return { cause: 'unauthorized', message: problem, hint: CREDENTIALS_HINT };
  // An address that cannot be read lacks a variable, or is the entry's own fault.
  if (server.url && !entryProblem(server) && !started) {
    const place = isSandboxUrl(server.url) ? 'Nothing was started at its address' : 'It is a remote server';
    return {
      cause: 'needs-network',
      message: `Needs the network. ${place}, and a cell can reach nothing outside.`,
      hint: 'Check it with `crosslab probe URL`, or give it a loopback URL and a command under `start` in crosslab.yaml.',
    };
  }
  if (spawnError === 'ENOENT' && !missing) {
    return {
      cause: 'runtime-missing',
      message: `Runtime missing: the sandbox has no \`${server.command}\`.`,
      hint: RUNTIME_HINT,
    };
  }
  if (failure)
    return {
      cause: 'not-built',
      message: `Not built: ${failure.message}`,
      hint: `Preparing needs the network, once. ${build}`,
      output: failure.hint,
    };
  if (missing)
    return { cause: 'not-built', message: `Not built: it starts ${missing}, which does not exist.`, hint: build };
  if (MISSING_MODULE.test(stderr))
    return { cause: 'not-built', message: 'Not built: a module that it imports is missing.', hint: build };
  const secret = unsetVariables(server)[0] ?? SECRET.exec(stderr)?.[0];
  if (secret) {
    return {
      cause: 'needs-secret',
      message: `Needs a secret or a setting: it does not start without ${secret}.`,
      hint: secret.startsWith('user_config.')
        ? 'Give it a dummy value under `userConfig` in crosslab.yaml.'
        : `Give ${secret} a dummy value under \`env\` in crosslab.yaml.`,
    };
  }
  if (hosts.length > 0) {
    return {
      cause: 'needs-network',
      message: `Needs the network: it tried to reach ${hosts.join(', ')} and did not start.`,
      hint: 'Fetch what it needs under `prepare` in crosslab.yaml, or check it with `crosslab probe`.',
    };
  }
  return {
    cause: 'server',
    message: `The server is at fault, with no agent involved. ${problem}`,
    hint: 'Run `crosslab probe` on it for the details.',
  };
}

/** A failed build that no server's outcome tells of. */
export function unbuiltCheck({ failure }: PreparedSubject, servers: SurveyedServer[]): Check[] {
  if (!failure || servers.some(({ obstacle }) => obstacle)) return [];
  return [
    verdicts('installed', 'cell').error(`Not built: ${failure.message}`, {
      cause: 'not-built',
      hint: 'Check `prepare` in crosslab.yaml. It needs the network, once.',
      evidence: evidence('stderr', 'Its output', failure.hint ?? ''),
    }),
  ];
}

/** A server that is broken fails. One that lacks something here is an error: it could not be tested. */
export function obstacleCheck(
  { part, inspection }: SurveyedServer,
  { cause, message, hint, output = '' }: Obstacle,
  judge: Judge,
): Check {
  return judge.on('advertised', part)[cause === 'server' ? 'fail' : 'error'](message, {
    cause,
    hint,
    evidence: [
      ...evidence('stderr', 'Its output', output),
      ...evidence('exchange', 'The exchange', cause === 'server' ? inspection.exchange : ''),
    ],
  });
}
