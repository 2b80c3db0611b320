/** Further runs of a server, or of the agent, for what the first turn left open. It judges nothing. */

import type { AgentLab } from '../../../lab/agent-lab.ts';
import { matchTools } from '../../../lab/evidence/names.ts';
import { isTimeout } from '../../../lab/evidence/refusal.ts';
import type { TappedCall } from '../../../lab/evidence/server-traffic.ts';
import type { Installation } from '../../../lab/install/installation.ts';
import { inspectServer } from '../../../mcp/inspect.ts';
import { records } from '../../../model/dialect.ts';
import { isRecord } from '../../../util/json.ts';
import { listOf } from '../../../util/text.ts';
import { WITHHELD_HINT } from '../checks/failed-calls.ts';
import { unfilledIn } from '../checks/server-start.ts';
import type { Observation } from '../observation.ts';
import { MAX_COMEBACKS } from '../observe.ts';
import { INSPECTION_MS, type StartFault, type SurveyedServer } from '../servers.ts';
import { type TypedTurn, typeAsUser } from '../typing.ts';
import { inOrder, type PlannedCall } from './calls.ts';

/** Agents wait a second or two by themselves. A server that is quicker than this is not tried, since load would decide. */
const SLOW_START_MS = 3000;
/** Each costs a start of the agent, unless it has a protocol. */
export const MAX_PROMPTS = 3;
/** Is typed for each argument that a prompt needs. */
export const WORD = 'hello';
const TYPED_MS = 30_000;

export async function followUp(
  server: SurveyedServer,
  main: Observation,
  lab: AgentLab,
  installation: Installation,
): Promise<void> {
  await repeatCalls(server, main, installation);
  server.startFault = await startFaultOf(server, installation);
  if (server.traffic?.greeted === false) return;
  // The time includes a start of the agent, which the first turn had too.
  await typePrompts(server, lab, installation, TYPED_MS + Math.ceil(main.transcript.exit?.durationMs ?? 0));
  const { inspection, tools } = server;
  const ownWait = lab.driver.mcp?.ownWait;
  const isSlow = inspection.ok && server.part.command && (inspection.startMs ?? 0) > SLOW_START_MS;
  if (!ownWait || !isSlow || !tools.some((tool) => main.tools.has(tool))) return;
  await lab.ask('Hello.', {
    ...ownWait,
    mode: 'headless',
    maxComebacks: MAX_COMEBACKS,
    async script(actions) {
      server.inTime = matchTools(tools, await actions.tools()).size > 0;
      return undefined;
    },
  });
}

/**
 * Repeats the agent's calls with no agent, where a tap does not show that the server answered them. That comes second,
 * since a call may work only once.
 */
async function repeatCalls(server: SurveyedServer, main: Observation, installation: Installation): Promise<void> {
  const { part, tools, traffic } = server;
  const tookTooLong = (call: PlannedCall) => isTimeout(main.calls.get(call)?.outcome ?? { result: '', isError: false });
  const all = inOrder(tools).filter(({ call }) => !call.blocked && !call.direct && !tookTooLong(call));
  const wasAnswered = ({ response }: TappedCall) => isRecord(response?.result) && response.result.isError !== true;
  const isOpen = ({ tool }: (typeof all)[number]) => {
    const tapped = traffic?.calls.filter((it) => it.tool === tool.name);
    return !tapped?.every(wasAnswered) || (tool.late && tapped.length === 0);
  };
  // The author's calls may build on each other.
  const calls = all.filter((it) => isOpen(it) || it.call.stated !== undefined).map(({ call }) => call);
  if (!all.some(isOpen)) return;
  const { sandbox } = installation.lab;
  const inspection = await inspectServer(sandbox, installation.expanded(part), {
    timeoutMs: INSPECTION_MS,
    calls: () => calls,
  });
  server.hosts.push(...(await sandbox.takeHosts()));
  for (const [index, call] of calls.entries()) call.direct = inspection.ok ? inspection.results[index] : undefined;
}

/** For a server that answers the lab and not the agent: starts it as the lab does, but for one thing that the agent does. */
async function startFaultOf(
  { part, traffic, inspection }: SurveyedServer,
  installation: Installation,
): Promise<StartFault | undefined> {
  const { start, greeted } = traffic ?? {};
  if (!start || greeted || !inspection.ok) return undefined;
  const { sandbox, target } = installation.lab;
  const agent = target.framework.name;
  const server = installation.expanded(part);
  const failsWith = async (change: object) =>
    !(await inspectServer(sandbox, { ...server, ...change }, { timeoutMs: INSPECTION_MS })).ok;

  const [unfilled] = unfilledIn(part, start);
  if (unfilled) {
    const hint = 'Agents differ in the placeholders that they fill in. Give this one a file of its own.';
    return { cause: 'agent', message: `${agent} starts it with ${unfilled} as it is written.`, hint };
  }
  const withheld = Object.keys(server.env).filter((name) => !start.variables.includes(name));
  const env = Object.fromEntries(Object.entries(server.env).filter(([name]) => !withheld.includes(name)));
  if (withheld.length > 0 && (await failsWith({ env }))) {
    const message = `It does not start without ${listOf(withheld)}, which was exported, and which ${agent} withholds.`;
    return { cause: 'agent', message, hint: WITHHELD_HINT };
  }
  if (start.cwd !== server.cwd && (await failsWith({ cwd: start.cwd }))) {
    const place = start.cwd === sandbox.paths.project ? "the user's project" : start.cwd;
    const hint =
      "Find its files from the script's own path, or from the plugin's root, and not from the working folder.";
    return {
      cause: 'server',
      message: `The server is at fault: it starts only in its own folder, and ${agent} starts it in ${place}.`,
      hint,
    };
  }
  return undefined;
}

export function promptsOf({ inspection }: SurveyedServer): { name: string; needed: number }[] {
  const listed = inspection.ok ? (inspection.prompts ?? []) : [];
  return listed.map(({ name, arguments: all }) => ({
    name: String(name),
    needed: records(all).filter(({ required }) => required).length,
  }));
}

async function typePrompts(
  server: SurveyedServer,
  lab: AgentLab,
  installation: Installation,
  ms: number,
): Promise<void> {
  const { part, traffic } = server;
  const commandOf = lab.driver.mcp?.prompt;
  const prompts = promptsOf(server)
    .sort((a, b) => a.needed - b.needed)
    .slice(0, MAX_PROMPTS);
  if (!commandOf || !traffic || prompts.length === 0) return;
  const typed = new Map(
    prompts.map(({ name, needed }) => [
      name,
      `/${commandOf({ name: part.name, plugin: installation.pluginOf(part) }, name)}${` ${WORD}`.repeat(needed)}`,
    ]),
  );
  server.prompted = await typeAsUser(lab, [...typed.keys()], {
    needsUi: false,
    hasWorked: (name) => Object.hasOwn(traffic.fetched ?? {}, name),
    async type(names, mode) {
      const isTerminal = mode === 'interactive';
      const shared = isTerminal || 'protocol' in lab.driver.conversation ? lab.converse({ mode }) : undefined;
      const turns = new Map<string, TypedTurn>();
      for (const name of names) {
        const signal = isTerminal ? undefined : AbortSignal.timeout(ms);
        const turn = await (shared ?? lab).ask(typed.get(name) ?? '', { maxComebacks: MAX_COMEBACKS, signal });
        // A prompt that was never fetched is untested, and stays so if the UI cannot be driven.
        if (turn.stuck) break;
        turns.set(name, turn);
        if (shared && turn.exit) break;
      }
      await shared?.close();
      traffic.fetched = { ...traffic.fetched, ...(await installation.serverTaps.take(part))?.fetched };
      return turns;
    },
  });
}
