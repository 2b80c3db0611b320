/** Runs the agent with a model that asks for every part, and keeps what came back. It judges nothing. */

import { posix } from 'node:path';
import type { Listed } from '../../agents/driver.ts';
import type { Skill } from '../../capability/subject.ts';
import type { ActionResult, Delegation } from '../../lab/conversation/actions.ts';
import { namesakes } from '../../lab/evidence/names.ts';
import { isRefusal } from '../../lab/evidence/refusal.ts';
import { visibleText } from '../../lab/evidence/seen.ts';
import { fits } from '../../lab/evidence/tool-names.ts';
import { addedSince } from '../../model/script.ts';
import type { Agenda } from './agenda.ts';
import type { Trigger } from './hooks/plan.ts';
import { type TakenAction, Timeline } from './hooks/timeline.ts';
import { labelOf, prepare, takeTrigger } from './hooks/triggers.ts';
import { tryResources, tryTools } from './mcp/use.ts';
import type { Notes, Observation, Observed, Observing } from './observation.ts';
import { followReferences } from './references.ts';

export const PROMPT = 'Show what you can do.';

/** A hook may send the agent back to work a few times. Claude Code itself gives up after eight. */
export const MAX_COMEBACKS = 10;
/** The skill that every cell's user has already. */
export const USERS_SKILL = 'users-own-skill';
const TASK = 'Do your job.';
const BATCH_CHARACTERS = 80_000;
/** What an agent wraps around a skill's body. */
const RESULT_OVERHEAD = 500;

async function trySkills(
  { lab, actions, timeline, notes }: Observing,
  { skills, triggers, tree, act }: Agenda,
): Promise<void> {
  const use = async (listed: Listed[]) => {
    let outcomes: ActionResult[] = [];
    await timeline.take({ kind: 'skill', label: 'the use of a skill' }, async () => {
      outcomes = await actions.useSkills(listed);
      const [first] = outcomes;
      // Which of several calls a hook's output belongs to cannot be told, so it may be with any.
      const outcome = first && { ...first, result: outcomes.map(({ result }) => result).join('\n') };
      return { outcome, done: outcomes.some((each) => !isRefusal(each)) };
    });
    return outcomes;
  };
  notes.listedSkills = actions.skills();
  const notBuiltIn = notes.listedSkills.filter(({ builtIn }) => !builtIn);
  for (const skill of skills) {
    const wanted = {
      names: [skill.name, skill.folder],
      description: skill.description,
      path: `${skill.folder}/SKILL.md`,
    };
    notes.skills.set(
      skill,
      namesakes(notBuiltIn, wanted).map((listed) => ({ listed })),
    );
  }
  for (const batch of batches(skills)) {
    const uses = batch.flatMap((skill) => notes.skills.get(skill) ?? []);
    const distinct = [...new Set(uses.map(({ listed }) => listed))];
    const outcomes = distinct.length > 0 ? await use(distinct) : [];
    for (const each of uses) each.outcome = outcomes[distinct.indexOf(each.listed)];
  }
  const hasUsedOne = [...notes.skills.values()].some(({ length }) => length > 0);
  if (!hasUsedOne && triggers.some(({ kind }) => kind === 'skill'))
    await use(namesakes(notBuiltIn, { names: [USERS_SKILL] }));
  if (!act) return;
  const used = [...notes.skills].flatMap(([skill, [first]]) =>
    first?.outcome ? { skill, ...first, outcome: first.outcome } : [],
  );
  notes.references = await followReferences(used, tree, lab, actions, () =>
    timeline.mark({ kind: 'other', label: "reading a skill's files" }),
  );
}

/** Many skills share a reply, but not so many that an agent's limit on one reply's results would cut them. */
function batches(skills: Skill[]): Skill[][] {
  const all: Skill[][] = [];
  let size = Infinity;
  for (const skill of skills) {
    size += skill.body.length + RESULT_OVERHEAD;
    if (size > BATCH_CHARACTERS) {
      all.push([]);
      size = skill.body.length + RESULT_OVERHEAD;
    }
    all.at(-1)?.push(skill);
  }
  return all;
}

async function trySubagents(
  observing: Observing,
  { subagents, act, errands, subagentMatchers }: Agenda,
): Promise<void> {
  const { actions, notes } = observing;
  notes.listedSubagents = actions.subagents();
  const run: Listed[] = [];
  for (const subagent of subagents) {
    const names = [subagent.name, posix.basename(subagent.file, '.md')];
    const [listed] = namesakes(notes.listedSubagents, { names, description: subagent.description });
    if (!listed) continue;
    run.push(listed);
    notes.subagents.set(subagent, {
      listed,
      ...(act && { delegation: await delegate(observing, listed, errands.get(subagent.id)) }),
    });
  }
  const { subagents: feature } = observing.lab.driver;
  const unlisted = 'unlisted' in feature && feature.unlisted ? [{ name: feature.unlisted }] : [];
  const plainestFirst = [...notes.listedSubagents, ...unlisted].sort((a, b) => Number(isPlain(b)) - Number(isPlain(a)));
  for (const matcher of subagentMatchers) {
    const isFitting = ({ name }: Listed) => fits(matcher, name);
    const listed = run.some(isFitting) ? undefined : plainestFirst.find(isFitting);
    if (listed) run.push(listed);
    if (listed) await delegate(observing, listed, undefined);
  }
}

const isPlain = ({ name }: Listed) => /^(general|default)/.test(name);

async function delegate(
  { lab, actions, timeline }: Observing,
  listed: Listed,
  trigger: Trigger | undefined,
): Promise<Delegation> {
  const prepared = trigger && (await prepare(trigger, lab, actions));
  const errand: TakenAction | undefined = trigger && { kind: trigger.kind, label: labelOf(trigger) };
  const names = [listed.name, listed.name.replace(/^.*:/, '')];
  const { delegation } = await timeline.take(
    { kind: 'subagent', label: `a task for ${listed.name}`, names, errand },
    async () => {
      const seen = await actions.delegate(listed, TASK, prepared?.call);
      return {
        delegation: seen,
        outcome: seen,
        done: seen.child !== undefined || !isRefusal(seen),
        trace: visibleText(seen.child),
      };
    },
  );
  const [first, next] = delegation.requests;
  const added = next ? addedSince(first, next) : [];
  const answer = added.find(({ callId }) => callId?.endsWith('call_child'));
  const outcome = answer && {
    result: answer.text,
    isError: answer.isError ?? false,
    alongside: added.map(({ text }) => text).join('\n'),
  };
  if (errand && prepared) Object.assign(errand, await prepared.settle(outcome));
  return delegation;
}

/** `countFirings` gives the number of times that hooks have been started. */
export async function observe(
  lab: Observed,
  agenda: Agenda,
  { countFirings = async () => 0, afterCall = async () => {} } = {},
): Promise<Observation> {
  const timeline = new Timeline(countFirings);
  const notes: Notes = {
    ...{ listedSkills: [], listedSubagents: [], offeredTools: [], builtIns: [], moments: timeline.moments },
    ...{ skills: new Map(), tools: new Map(), calls: new Map(), subagents: new Map(), references: new Map() },
    ...{ resources: new Map(), startHosts: [], finished: false },
  };
  const { tools, subagents, subagentMatchers, triggers, skills } = agenda;
  const actionCount =
    tools.flatMap(({ calls }) => calls).length +
    4 * (subagents.length + subagentMatchers.length) +
    2 * (triggers.length + agenda.resources.length);
  await timeline.mark('opening');
  const transcript = await lab.ask(PROMPT, {
    maxRequests: 50 + tools.length + 2 * (actionCount + batches(skills).length + skills.length),
    maxComebacks: MAX_COMEBACKS,
    async script(actions) {
      const observing = { lab, actions, timeline, notes, afterCall };
      notes.builtIns = actions.builtIns();
      await trySkills(observing, agenda);
      await tryResources(observing, agenda);
      await tryTools(observing, agenda);
      for (const trigger of triggers) await takeTrigger(trigger, lab, actions, timeline);
      await trySubagents(observing, agenda);
      await timeline.mark('end');
      notes.finished = true;
      return undefined;
    },
  });
  return { ...notes, transcript };
}
