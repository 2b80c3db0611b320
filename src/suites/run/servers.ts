/** What the lab learns from a server itself, before any agent is involved. */

import { posix } from 'node:path';
import { partsOf, type Server } from '../../capability/subject.ts';
import type { Check } from '../../contract/report.ts';
import { unsetVariables } from '../../install/placeholders.ts';
import type { AgentLab } from '../../lab/agent-lab.ts';
import type { Transcript } from '../../lab/conversation/transcript.ts';
import type { ServerTraffic } from '../../lab/evidence/server-traffic.ts';
import type { Installation } from '../../lab/install/installation.ts';
import type { PreparedSubject } from '../../lab/install/prepare.ts';
import { namedFiles } from '../../lab/install/prepare-steps.ts';
import { entryProblem, isSandboxUrl } from '../../mcp/connect.ts';
import { CREDENTIALS_HINT, type Inspection, inspectServer } from '../../mcp/inspect.ts';
import { evidence, verdicts } from '../../util/checks.ts';
import { groupBy } from '../../util/lists.ts';
import type { Judge } from './checks/judge.ts';
import { lateTools, type ToolUnderTest, underTest } from './mcp/calls.ts';
import { missingPythonModule, RUNTIME_HINT } from './runtimes.ts';

export const INSPECTION_MS = 45_000;
/** An agent may wait for ever, so made-up arguments are first tried with no agent. */
const TRIAL_LIMITS = { eachMs: 5000, allMs: 20_000 };
const MAX_RESOURCES = 3;
const SECRET = /\b[A-Z][A-Z0-9_]*_(KEY|TOKEN|SECRET|PASSWORD|PAT)\b/;
/** A server may complain of a key that it can do without, and then crash for a fault of its own. */
const OWN_FAULT = /\b(Type|Syntax|Reference|Name|Attribute)Error\b/;
const MISSING_MODULE = /ERR_MODULE_NOT_FOUND|Cannot find (module|package)/;

export interface SurveyedServer {
  part: Server;
  inspection: Inspection;
  tools: ToolUnderTest[];
  hosts: string[];
  /** Why its list of tools is incomplete, as a sentence. */
  listFault?: string | undefined;
  /** What it and the agent said to each other, where its wire had a tap. */
  traffic?: ServerTraffic | undefined;
  /** Why it does not work as the agent starts it, where an experiment has shown that. */
  startFault?: StartFault | undefined;
  /** Whether the agent offers its tools in a first turn with its own wait. Only tried for a slow one. */
  inTime?: boolean;
  /** The turns in which a user typed its prompts, by name. */
  prompted?: Map<string, Transcript>;
  /** Why no agent could use it here. */
  obstacle: Obstacle | undefined;
}

export interface StartFault {
  cause: 'server' | 'agent';
  message: string;
  hint: string;
}

export interface Obstacle {
  cause: 'runtime-missing' | 'not-built' | 'needs-secret' | 'needs-network' | 'unauthorized' | 'server';
  message: string;
  hint: string;
  output?: string | undefined;
}

/** The few resources that are read. One of each type of content tells more than many alike. */
export function resourcesOf({ part, inspection }: SurveyedServer): { id: string; uri: string }[] {
  const listed = inspection.ok ? (inspection.resources ?? []) : [];
  return groupBy(listed, ({ mimeType }) => String(mimeType))
    .slice(0, MAX_RESOURCES)
    .map(([{ uri }]) => ({ id: `resource:${part.name}/${uri}`, uri: String(uri) }));
}

export async function surveyServers(installation: Installation, prepared: PreparedSubject): Promise<SurveyedServer[]> {
  const servers: SurveyedServer[] = [];
  for (const part of installation.lab.target.agent ? partsOf(installation.parts, 'server') : []) {
    if (!installation.exclusion(part)) servers.push(await surveyServer(part, installation, prepared));
  }
  const known = new Set(servers.flatMap(({ tools }) => tools.map(({ name }) => name)));
  for (const { part, tools } of prepared.subject.plugin ? [] : servers) {
    const late = tools.length > 0 ? lateTools(part.name, prepared.subject.config, (name) => known.has(name)) : [];
    tools.push(...late);
    for (const { name } of late) known.add(name);
  }
  await installation.mocks.look();
  return servers;
}

async function surveyServer(
  part: Server,
  installation: Installation,
  prepared: PreparedSubject,
): Promise<SurveyedServer> {
  const { sandbox } = installation.lab;
  const server = installation.expanded(part);
  let tools: ToolUnderTest[] = [];
  const invented = () => tools.flatMap(({ calls }) => calls.filter(({ invented }) => invented));
  const inspection = await inspectServer(sandbox, server, {
    timeoutMs: INSPECTION_MS,
    callLimits: TRIAL_LIMITS,
    calls(listed) {
      tools = listed.map((tool) => underTest(part.name, tool, prepared.subject.config, sandbox.info.networkBlocked));
      return invented();
    },
  });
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
  for (const [index, call] of invented().entries()) call.direct = inspection.results[index];
  const hasEnded = inspection.results.at(-1)?.silence === 'exit';
  for (const tool of tools) {
    const [{ invented, direct } = {}] = tool.calls;
    if (invented && (direct ? direct.silence === 'timeout' : !hasEnded))
      Object.assign(tool, { calls: [], unsafe: 'With made-up arguments, the server did not answer in a few seconds.' });
  }
  return { part, inspection, tools, hosts, listFault: inspection.listFault, obstacle: undefined };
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
    server.tools = tools.map((tool) => underTest(part.name, tool, subject.config, false));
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
  const module = missingPythonModule(stderr);
  if (module) {
    const message = `Runtime missing: the sandbox's Python has no module ${module}.`;
    return { cause: 'runtime-missing', message, hint: RUNTIME_HINT };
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
  const secret = unsetVariables(server)[0] ?? (OWN_FAULT.test(stderr) ? undefined : SECRET.exec(stderr)?.[0]);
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
