/** The runs of the agent in a cell: with the subject, and as the control without it. */

import { type Hook, type Part, partsOf } from '../../capability/subject.ts';
import type { CellContext, CellFacts } from '../../contract/case.ts';
import type { Check } from '../../contract/report.ts';
import type { AgentLab } from '../../lab/agent-lab.ts';
import { describeEnd } from '../../lab/conversation/transcript.ts';
import type { Firing } from '../../lab/evidence/hook-output.ts';
import type { Installation } from '../../lab/install/installation.ts';
import { evidence, verdicts } from '../../util/checks.ts';
import type { Agenda } from './agenda.ts';
import { agendaOf, controlAgenda } from './agenda.ts';
import { hookCheck } from './checks/hooks.ts';
import { type Judge, outputOf } from './checks/judge.ts';
import type { CellEvidence } from './checks/parts.ts';
import { runCommands } from './commands.ts';
import { type Observation, observe } from './observe.ts';
import type { SurveyedServer } from './servers.ts';
import { repeatCalls } from './servers.ts';
import { readabilityCheck } from './users-own.ts';

type Recorder = Pick<CellContext, 'check'> & { facts: Pick<CellFacts, 'evidence' | 'promptChars' | 'hosts'> };

type Exercise = Omit<CellEvidence, 'control' | 'parts'> & { agenda: Agenda };

/** Runs the agent with the subject in. Undefined if it never asked the model. */
export async function exercise(
  lab: AgentLab,
  installation: Installation,
  placed: Map<Part, string>,
  surveyed: SurveyedServer[],
  cell: Recorder,
  judge: Judge,
): Promise<Exercise | undefined> {
  const { subject } = installation;
  const parts = [...placed.keys()];
  const servers = surveyed.filter(({ part }) => placed.has(part));
  const hooks = partsOf(parts, 'hook');
  const agenda = agendaOf(parts, servers, subject);
  const main = await observeWithoutCulprits(lab, installation, agenda, placed, cell, judge);
  cell.facts.evidence.push(...evidence('stderr', "The agent's stderr", main.transcript.complaints));
  const problem = unfinished(main, 'with the subject installed', judge);
  const firings = await firingsOf(hooks, installation);
  if (problem) {
    // A failing hook can be why the agent never asked.
    const failing = [...firings].filter(([, runs]) => runs.some(({ code }) => code));
    return void cell.check(...failing.map(([hook, runs]) => hookCheck(hook, runs, main, judge)), problem);
  }

  for (const server of servers) server.traffic = await installation.serverTaps.take(server.part);
  for (const server of servers) await repeatCalls(server, installation);
  const pluginOf = (part: Part) => installation.pluginOf(part);
  const commands = await runCommands(lab, partsOf(parts, 'command'), pluginOf, main.transcript.request);
  return { agenda, main, servers, firings, commands };
}

/**
 * One bad file keeps some agents from starting. If the agent names it, and starts once it is gone, that part fails and
 * the rest are still tested.
 */
async function observeWithoutCulprits(
  lab: AgentLab,
  installation: Installation,
  agenda: Agenda,
  placed: Map<Part, string>,
  cell: Recorder,
  judge: Judge,
): Promise<Observation> {
  const { changes } = installation;
  const seen = await observe(lab, agenda);
  const output = seen.transcript.request ? '' : seen.transcript.stdout + seen.transcript.complaints;
  const suspects = [...placed].filter(([, path]) => changes.added.includes(path) && output.includes(path));
  if (suspects.length === 0) return seen;

  await lab.sandbox.remove(suspects.map(([, path]) => path));
  for (const [part] of suspects) placed.delete(part);
  const again = await observeWithoutCulprits(lab, installation, agenda, placed, cell, judge);
  if (!again.transcript.request) return seen;
  for (const [part] of suspects) {
    cell.check(
      judge.on('advertised', part).fail(`${judge.agent} does not start at all while this file is installed.`, {
        cause: 'agent',
        hint: 'Its output names the field at fault.',
        evidence: evidence('stderr', "The agent's output", output, 1500),
      }),
    );
  }
  return again;
}

async function firingsOf(hooks: Hook[], { taps }: Installation): Promise<Map<Hook, Firing[]>> {
  return new Map(await Promise.all(hooks.map(async (hook) => [hook, await taps.firings(hook)] as const)));
}

/** Runs the agent without the subject. Undefined if this run shows that the lab cannot read the agent. */
export async function runControl(
  lab: AgentLab,
  installation: Installation,
  { agenda, main, servers, firings }: Exercise,
  cell: Recorder,
  judge: Judge,
): Promise<CellEvidence['control'] | undefined> {
  const hooks = [...firings.keys()];
  const before = await firingsOf(hooks, installation);
  const control = await observe(lab, controlAgenda(agenda));
  const after = await firingsOf(hooks, installation);
  const problem = unfinished(control, 'after the removal', judge) ?? readabilityCheck(agenda, control, judge);
  if (problem) return void cell.check(problem);

  const size = ({ transcript }: Observation) => JSON.stringify(transcript.request?.body).length;
  cell.facts.promptChars = Math.max(0, size(main) - size(control));
  const hosts = [
    ...servers.flatMap(({ hosts }) => hosts),
    ...main.transcript.hosts.filter((host) => !control.transcript.hosts.includes(host)),
  ];
  if (hosts.length > 0) cell.facts.hosts = [...new Set(hosts)];
  return {
    ...control,
    firedAgain: new Set(hooks.filter((hook) => after.get(hook)?.length !== before.get(hook)?.length)),
  };
}

/** A run that proves nothing either way: the agent never asked the model, ended early, or was killed. */
function unfinished({ transcript: run, finished }: Observation, when: string, { agent }: Judge): Check | undefined {
  if (run.request && finished && !run.exit?.signal) return undefined;
  const { error } = verdicts('completed', 'cell');
  const output = outputOf(run);
  if (run.exit?.signal === 'SIGKILL') {
    return error(`${agent} was killed ${when}, as happens when memory runs out.`, {
      hint: 'Lower --jobs, and look for a hook or server that eats memory.',
      evidence: output,
    });
  }
  const how = run.request ? 'before the model had asked for every part' : 'and sent no request to the model';
  return error(`${agent} ${describeEnd(run)} ${when}, ${how}.`, {
    hint: 'Its output says why. `crosslab run hello-skill` shows whether the agent works here at all.',
    evidence: output,
  });
}
