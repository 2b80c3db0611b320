/** What needs a user: skills that only a user may invoke, and parts that may need an approval. It judges nothing. */

import { driverIn } from '../../agents/modes.ts';
import type { Part, Skill, SlashCommand } from '../../capability/subject.ts';
import type { AgentLab } from '../../lab/agent-lab.ts';
import type { ActionResult } from '../../lab/conversation/actions.ts';
import type { Approval } from '../../lab/conversation/approvals.ts';
import type { Transcript } from '../../lab/conversation/transcript.ts';
import { type Arrival, arrival, markerLines, SentText } from '../../lab/evidence/arrival.ts';
import { namesakes } from '../../lab/evidence/names.ts';
import { visibleText } from '../../lab/evidence/seen.ts';
import { ARGUMENT } from './commands.ts';
import type { Observation } from './observation.ts';
import { MAX_COMEBACKS, USERS_SKILL } from './observe.ts';
import { type TypedTurn, typeAsUser } from './typing.ts';

/** Frontmatter that only describes a skill. Any other key may grant it something, for which an agent may ask. */
const DESCRIBING = [
  ...['name', 'description', 'license', 'compatibility', 'metadata', 'version', 'author', 'tags'],
  ...['argument-hint', 'user-invocable', 'disable-model-invocation', 'when_to_use'],
];
/** A command that the agent runs while it expands the text. */
const RUNS_COMMAND = /(^|\s)!`[^`]+`|^\s*```!|!\{/m;
const TYPED_MS = 30_000;

type PluginOf = (part: Part) => string | undefined;

/** Types each skill that the agent keeps from the model, each in a start of its own. */
export function typeHiddenSkills(lab: AgentLab, main: Observation, pluginOf: PluginOf): Promise<Map<Skill, TypedTurn>> {
  const typed = lab.driver.skills.typed ?? driverIn('interactive', lab.driver).skills.typed;
  const hidden = [...main.skills].flatMap(([skill, listed]) =>
    typed && skill.hidden && listed.length === 0 ? skill : [],
  );
  return typeAsUser(lab, hidden, {
    needsUi: !lab.driver.skills.typed,
    hasWorked: (skill, turn) => typedSkillArrival(skill, turn, main).state !== 'absent',
    async type(skills, mode) {
      const turns = new Map<Skill, TypedTurn>();
      for (const skill of skills) {
        const prompt = typed?.({ ...skill, name: skill.name ?? skill.folder, plugin: pluginOf(skill) });
        turns.set(skill, await lab.ask(`${prompt} ${ARGUMENT}`, { maxComebacks: MAX_COMEBACKS, mode }));
      }
      return turns;
    },
  });
}

export function typedSkillArrival({ body }: Skill, { requests }: Transcript, main: Observation): Arrival {
  const opening = new SentText(visibleText(main.transcript.request));
  return arrival(markerLines(body, opening), 'The expanded prompt', new SentText(requests.map(visibleText).join('\n')));
}

export interface AskedUse {
  /** What the agent asked its user, beyond what it asks for any part of this kind. */
  approvals: Approval[];
  /** For a skill: what came back. */
  outcome?: ActionResult | undefined;
  /** For a command: its turn. */
  run?: Transcript;
}

/** Uses once more, with nothing approved in advance, the parts that could need an approval. */
export async function useWithApprovals(
  lab: AgentLab,
  main: Observation,
  commands: SlashCommand[],
  pluginOf: PluginOf,
): Promise<Map<Part, AskedUse>> {
  const uses = new Map<Part, AskedUse>();
  const plan = lab.driver.approvals;
  if ('lacks' in plan) return uses;
  const skills = [...main.skills].flatMap(([skill, [first]]) =>
    first && (RUNS_COMMAND.test(skill.body) || skill.keys.some((key) => !DESCRIBING.includes(key)))
      ? { skill, name: first.listed.name }
      : [],
  );
  const canType = !('onlyInUi' in lab.driver.commands) && !('omits' in plan && plan.omits?.kinds.includes('command'));
  const typed = canType ? commands.filter(({ body }) => RUNS_COMMAND.test(body)) : [];
  // What a skill or a command is granted lasts for its turn, so each gets one of its own.
  const conversation = lab.converse({ approvals: true });
  const useSkill = async (name: string): Promise<AskedUse> => {
    let outcome: ActionResult | undefined;
    const { approvals } = await conversation.ask('Go on.', {
      maxComebacks: MAX_COMEBACKS,
      async script(actions) {
        [outcome] = await actions.useSkills(namesakes(actions.skills(), { names: [name] }).slice(0, 1));
        return undefined;
      },
    });
    return { approvals, outcome };
  };
  try {
    const usual = skills.length > 0 ? (await useSkill(USERS_SKILL)).approvals.length : 0;
    for (const { skill, name } of skills) {
      const { approvals, outcome } = await useSkill(name);
      uses.set(skill, { approvals: approvals.slice(usual), outcome });
    }
    for (const command of typed) {
      const options = { command: { name: command.name, plugin: pluginOf(command) }, maxComebacks: MAX_COMEBACKS };
      const signal = lab.mode === 'interactive' ? undefined : AbortSignal.timeout(TYPED_MS);
      const run = await conversation.ask(ARGUMENT, { ...options, signal });
      if (!run.exit) uses.set(command, { approvals: run.approvals, run });
    }
  } finally {
    await conversation.close();
  }
  return uses;
}
