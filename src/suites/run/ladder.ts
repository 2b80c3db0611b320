/** One cell of `run`: install the subject, run the agent, remove the subject, run the agent again. */

import { type Hook, type Part, partsOf } from '../../capability/subject.ts';
import type { CellContext } from '../../contract/case.ts';
import type { Check } from '../../contract/report.ts';
import type { AgentLab } from '../../lab/agent-lab.ts';
import { describeEnd } from '../../lab/conversation/transcript.ts';
import type { Firing } from '../../lab/evidence/hook-output.ts';
import { Installation } from '../../lab/install/installation.ts';
import type { PreparedSubject } from '../../lab/install/prepare.ts';
import { evidence, verdicts } from '../../util/checks.ts';
import type { Agenda } from './agenda.ts';
import { agendaOf, controlAgenda } from './agenda.ts';
import { hookCheck, strayBlocks } from './checks/hooks.ts';
import { Judge } from './checks/judge.ts';
import { type CellEvidence, judgeParts } from './checks/parts.ts';
import { runCommands } from './commands.ts';
import { configDamage, installedCheck, ownerOf, removedCheck } from './files.ts';
import { type Observation, observe } from './observe.ts';
import { runtimeChecks } from './runtimes.ts';
import { obstacleCheck, type SurveyedServer, strayCalls, surveyServer, unbuiltCheck } from './servers.ts';
import { plantUsersOwn, readabilityCheck } from './users-own.ts';

/** Records the checks on `cell`. Returns what they were judged by, if the agent ran to the end. */
export async function climb(
  lab: AgentLab,
  prepared: PreparedSubject,
  cell: CellContext,
): Promise<CellEvidence | undefined> {
  const { subject } = prepared;
  const judge = new Judge(lab.target.framework.name, subject);
  const installation = await Installation.stage(lab, prepared);
  await plantUsersOwn(lab, subject);

  const servers: SurveyedServer[] = [];
  for (const part of lab.target.agent ? partsOf(installation.parts, 'server') : []) {
    if (!installation.exclusion(part)) servers.push(await surveyServer(part, installation, prepared));
  }
  // A server that cannot start stays out, since it would keep some agents from starting at all.
  const stuck = servers.filter(({ obstacle }) => obstacle);
  await installation.install({ without: stuck.map(({ part }) => part) });
  for (const server of stuck) if (server.obstacle) cell.check(obstacleCheck(server, server.obstacle, judge));
  cell.facts.installedBy = installation.plugin ? 'plugin' : 'parts';
  cell.facts.evidence.push(...evidence('diff', 'What was installed', installation.changes.describe(), 8000));

  if (lab.target.agent)
    cell.check(
      ...(await runtimeChecks(subject, lab.sandbox)),
      ...strayCalls(subject, servers),
      ...strayBlocks(subject),
    );

  cell.check(...unbuiltCheck(prepared, servers));

  const placed = new Map<Part, string>();
  for (const [part, placement] of installation.placements) {
    if (stuck.some((server) => server.part === part)) continue;
    const check =
      'path' in placement
        ? await installedCheck(part, placement.path, installation, judge)
        : judge.on('installed', part).skip(placement.skipped);
    cell.check(check);
    if ('path' in placement && check.status === 'pass') placed.set(part, placement.path);
  }

  const asks = lab.target.agent !== undefined && placed.size > 0;
  const withSubject = asks ? await exercise(lab, installation, placed, servers, cell, judge) : undefined;
  const refusal = await installation.remove();
  const control = withSubject && (await runControl(lab, installation, withSubject, cell, judge));
  if (asks && !control) return undefined;

  const seen = withSubject && control && { ...withSubject, control, parts: [...placed.keys()] };
  const judged = seen && judgeParts(seen, lab.driver, subject, judge);
  const leftovers = await installation.leftovers();
  const owners = leftovers.map((leftover) => ownerOf(leftover, [...placed.keys()]));
  const damage = await configDamage(installation);
  for (const [part, path] of placed) {
    const { checks = [], stillNamed } = judged?.get(part) ?? {};
    const left = leftovers.filter((_, index) => owners[index] === part);
    cell.check(...checks, await removedCheck(part, path, installation, { refusal, damage, left, stillNamed }, judge));
  }
  return seen;
}

type Exercise = Omit<CellEvidence, 'control' | 'parts'> & { agenda: Agenda };

/** Runs the agent with the subject in. Undefined if it never asked the model. */
async function exercise(
  lab: AgentLab,
  installation: Installation,
  placed: Map<Part, string>,
  surveyed: SurveyedServer[],
  cell: CellContext,
  judge: Judge,
): Promise<Exercise | undefined> {
  const { subject } = installation;
  const parts = [...placed.keys()];
  const servers = surveyed.filter(({ part }) => placed.has(part));
  const hooks = partsOf(parts, 'hook');
  const agenda = agendaOf(parts, servers, subject);
  const main = await observeWithoutCulprits(lab, installation, agenda, placed, cell, judge);
  cell.facts.evidence.push(...evidence('stderr', "The agent's stderr", main.transcript.stderr));
  const problem = unfinished(main, 'with the subject installed', judge);
  const firings = await firingsOf(hooks, installation);
  if (problem) {
    // A failing hook can be why the agent never asked.
    const failing = [...firings].filter(([, runs]) => runs.some(({ code }) => code));
    return void cell.check(...failing.map(([hook, runs]) => hookCheck(hook, runs, main, judge)), problem);
  }

  const commands = await runCommands(lab, partsOf(parts, 'command'), (part) => installation.pluginOf(part));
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
  cell: CellContext,
  judge: Judge,
): Promise<Observation> {
  const { changes } = installation;
  const seen = await observe(lab, agenda);
  const output = seen.transcript.request ? '' : seen.transcript.stdout + seen.transcript.stderr;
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
async function runControl(
  lab: AgentLab,
  installation: Installation,
  { agenda, main, servers, firings }: Exercise,
  cell: CellContext,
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
  const output = evidence('stderr', "The agent's output", `${run.stdout}\n${run.stderr}`);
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
