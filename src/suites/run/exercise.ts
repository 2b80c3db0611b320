/** The runs of the agent in a cell: with the subject, and as the control without it. */

import { type Hook, type Part, partsOf } from '../../capability/subject.ts';
import type { CellContext, CellFacts } from '../../contract/case.ts';
import type { Check } from '../../contract/report.ts';
import type { AgentLab } from '../../lab/agent-lab.ts';
import { describeEnd } from '../../lab/conversation/transcript.ts';
import { intentOf } from '../../lab/evidence/hook-output.ts';
import { screenOf } from '../../lab/evidence/screen.ts';
import type { Installation } from '../../lab/install/installation.ts';
import { evidence, verdicts } from '../../util/checks.ts';
import type { Agenda } from './agenda.ts';
import { agendaOf, controlAgenda } from './agenda.ts';
import { typeHiddenSkills, useWithApprovals } from './by-hand.ts';
import { hasCrashed } from './checks/hooks/crashes.ts';
import { hookChecks, neverLetsGo } from './checks/hooks/index.ts';
import { type Judge, outputOf } from './checks/judge.ts';
import type { CellEvidence } from './checks/parts.ts';
import { hookEvidence } from './checks/parts.ts';
import { runCommands } from './commands.ts';
import { furtherTurns } from './hooks/occasions.ts';
import { eventOf } from './hooks/plan.ts';
import type { HookTurn } from './hooks/timeline.ts';
import { followUp } from './mcp/follow-up.ts';
import type { Observation } from './observation.ts';
import { observe } from './observe.ts';
import type { SurveyedServer } from './servers.ts';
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
  const pluginOf = (part: Part) => installation.pluginOf(part);
  const agenda = agendaOf(parts, servers, subject, lab.driver, pluginOf);
  const { taps, serverTaps, mocks } = installation;
  const turns: HookTurn[] = [];
  const watch = async (): Promise<Observation> => {
    const seen = await observe(lab, agenda, {
      countFirings: async () => (hooks.length > 0 ? taps.count() : 0),
      afterCall: () => mocks.look(),
    });
    await mocks.look();
    const { transcript, moments } = seen;
    const firings = await taps.firingsSince(moments[0]?.from ?? 0, { ...lab.sandbox.env, ...lab.env });
    const turn = {
      occasion: 'turn' as const,
      transcript,
      lead: [],
      moments,
      firings,
      finished: seen.finished && !transcript.cutOff,
    };
    turns.push(turn);
    for (const server of servers) server.traffic = await serverTaps.take(server.part);
    // A hook that ends the turn, or never lets it end, has shown what it does. The rest is tested without it.
    const inTheWay = hooks.filter((hook) => neverLetsGo(hook, turn) || (!turn.finished && endsTurn(hook, turn)));
    for (const hook of inTheWay) await taps.silence(hook);
    return inTheWay.length > 0 && !turn.finished ? watch() : seen;
  };
  const main = await observeWithoutCulprits(watch, installation, placed, cell, judge);
  cell.facts.evidence.push(...evidence('stderr', "The agent's stderr", main.transcript.complaints));
  const problem = unfinished(main, 'with the subject installed', judge);
  if (problem) {
    // A failing hook can be why the agent never asked.
    const seen = hookEvidence({ turns, main, servers }, lab.driver, subject, judge);
    const failing = hooks.filter((hook) =>
      turns.some(({ firings }) => firings.get(hook)?.some((it) => hasCrashed(it, hook))),
    );
    return void cell.check(...failing.flatMap((hook) => (seen ? hookChecks(hook, seen) : [])), problem);
  }

  for (const server of servers) await followUp(server, main, lab, installation);
  const commands = await runCommands(lab, partsOf(parts, 'command'), pluginOf, main.transcript.request);
  const typedSkills = await typeHiddenSkills(lab, main, pluginOf);
  const askedUses = await useWithApprovals(lab, main, [...commands.keys()], pluginOf);
  turns.push(...(await furtherTurns(lab, installation, [...placed.keys()], turns)));
  return { agenda, main, servers, turns, commands, typedSkills, askedUses };
}

function endsTurn(hook: Hook, { firings }: HookTurn): boolean {
  return (firings.get(hook) ?? []).some((firing) => {
    const { stops, decision } = intentOf(firing, hook.event);
    // Some agents end the turn at a refusal, or when nobody is there to ask.
    const isLast =
      firing.index ===
      Math.max(
        ...[...firings.values()]
          .flat()
          .filter((it) => intentOf(it, '').decision)
          .map(({ index }) => index),
      );
    return (
      stops || (decision !== undefined && decision !== 'allow' && (eventOf(hook) === 'UserPromptSubmit' || isLast))
    );
  });
}

/**
 * One bad file keeps some agents from starting. If the agent names it, and starts once it is gone, that part fails and
 * the rest are still tested.
 */
async function observeWithoutCulprits(
  watch: () => Promise<Observation>,
  installation: Installation,
  placed: Map<Part, string>,
  cell: Recorder,
  judge: Judge,
): Promise<Observation> {
  const { changes, lab } = installation;
  const seen = await watch();
  const output = seen.transcript.request
    ? ''
    : seen.transcript.stdout + seen.transcript.complaints + (seen.transcript.screen ?? '');
  const suspects = [...placed].filter(([, path]) => changes.holds(path) && output.includes(path));
  if (suspects.length === 0) return seen;

  await lab.sandbox.remove(suspects.map(([, path]) => path));
  for (const [part] of suspects) placed.delete(part);
  const again = await observeWithoutCulprits(watch, installation, placed, cell, judge);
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

/** Runs the agent without the subject. Undefined if this run shows that the lab cannot read the agent. */
export async function runControl(
  lab: AgentLab,
  installation: Installation,
  { agenda, main, servers }: Exercise,
  cell: Recorder,
  judge: Judge,
): Promise<CellEvidence['control'] | undefined> {
  const before = await installation.taps.count();
  const control = await observe(lab, controlAgenda(agenda));
  const problem = unfinished(control, 'after the removal', judge) ?? readabilityCheck(agenda, control, judge);
  if (problem) return void cell.check(problem);

  const size = ({ transcript }: Observation) => JSON.stringify(transcript.request?.body).length;
  cell.facts.promptChars = Math.max(0, size(main) - size(control));
  const hosts = [
    ...servers.flatMap(({ hosts }) => hosts),
    ...[...main.calls.values()].flatMap(({ hosts }) => hosts),
    ...[...main.startHosts, ...main.transcript.hosts].filter(
      (host) => !control.transcript.hosts.includes(host) && !lab.driver.ownHosts?.test(host),
    ),
  ];
  if (hosts.length > 0) cell.facts.hosts = [...new Set(hosts)];
  return {
    ...control,
    firedAgain: await installation.taps.startedSince(before),
  };
}

/** A run that proves nothing either way: the agent never asked the model, ended early, or was killed. */
function unfinished({ transcript: run, finished }: Observation, when: string, { agent }: Judge): Check | undefined {
  if (run.request && finished && !run.exit?.signal) return undefined;
  const { error } = verdicts('completed', 'cell');
  const output = [...outputOf(run), ...screenOf(run)];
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
