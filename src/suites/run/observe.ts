/** Runs the agent with a model that asks for every part, and keeps what came back. It judges nothing. */

import { posix } from 'node:path';
import type { Listed } from '../../agents/driver.ts';
import type { Skill, Subagent } from '../../capability/subject.ts';
import type { AgentLab } from '../../lab/agent-lab.ts';
import type { ActionResult, Actions, Delegation } from '../../lab/conversation/actions.ts';
import type { Transcript } from '../../lab/conversation/transcript.ts';
import type { Witness } from '../../lab/conversation/witness.ts';
import { matchTools, namesakes } from '../../lab/evidence/names.ts';
import type { OfferedTool } from '../../model/dialect.ts';
import type { Agenda } from './agenda.ts';
import type { PlannedCall, ToolUnderTest } from './servers.ts';

export const PROMPT = 'Show what you can do.';

const BATCH_CHARACTERS = 80_000;
/** What an agent wraps around a skill's body. */
const RESULT_OVERHEAD = 500;

export interface ShellRun {
  run: string;
  blocked: boolean;
  /** The line that was added to show that it ran. Hooks see it in their input. */
  witness: string;
  ran: boolean;
  outcome: ActionResult;
}

export interface Observation {
  transcript: Transcript;
  listedSkills: Listed[];
  listedSubagents: Listed[];
  offeredTools: OfferedTool[];
  /** Every listed skill that bears the part's name; the agent may have one of its own among them. */
  skills: Map<Skill, { listed: Listed; outcome?: ActionResult | undefined }[]>;
  tools: Map<ToolUnderTest, OfferedTool>;
  calls: Map<PlannedCall, ActionResult | undefined>;
  subagents: Map<Subagent, { listed: Listed; delegation?: Delegation }>;
  shell: ShellRun[];
  /** False if the agent ended before the model had asked for everything. */
  finished: boolean;
}

type Notes = Omit<Observation, 'transcript'>;

async function trySkills(actions: Actions, skills: Skill[], notes: Notes): Promise<void> {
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
    const outcomes = await actions.useSkills(distinct);
    for (const use of uses) use.outcome = outcomes[distinct.indexOf(use.listed)];
  }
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

async function tryTools(actions: Actions, { tools, act }: Agenda, notes: Notes): Promise<void> {
  if (tools.length === 0) return;
  notes.offeredTools = await actions.tools();
  notes.tools = matchTools(tools, notes.offeredTools);
  // In the order of the lab's own calls, and one at a time: a call may depend on the one before it.
  for (const tool of act ? tools : []) {
    const offer = notes.tools.get(tool);
    if (!offer) continue;
    for (const call of tool.calls)
      notes.calls.set(call, (await actions.callTools([{ tool: offer, args: call.args }]))[0]);
  }
}

async function trySubagents(actions: Actions, { subagents, act }: Agenda, notes: Notes): Promise<void> {
  notes.listedSubagents = actions.subagents();
  for (const subagent of subagents) {
    const names = [subagent.name, posix.basename(subagent.file, '.md')];
    const [listed] = namesakes(notes.listedSubagents, { names, description: subagent.description });
    if (listed)
      notes.subagents.set(subagent, {
        listed,
        ...(act && { delegation: await actions.delegate(listed, 'Do your job.') }),
      });
  }
}

/** What an observation needs of a lab. A recording can stand in for it. */
export interface Observed {
  ask: AgentLab['ask'];
  addWitness(command: string): Promise<Witness>;
}

export async function observe(lab: Observed, agenda: Agenda): Promise<Observation> {
  const notes: Notes = {
    ...{ listedSkills: [], listedSubagents: [], offeredTools: [], shell: [], finished: false },
    ...{ skills: new Map(), tools: new Map(), calls: new Map(), subagents: new Map() },
  };
  const moveCount =
    agenda.tools.flatMap(({ calls }) => calls).length + 4 * agenda.subagents.length + agenda.shell.length;
  const transcript = await lab.ask(PROMPT, {
    maxRequests: 50 + 2 * (moveCount + batches(agenda.skills).length),
    async script(actions) {
      await trySkills(actions, agenda.skills, notes);
      await tryTools(actions, agenda, notes);
      for (const step of agenda.shell) {
        const witness = await lab.addWitness(step.run);
        const outcome = await actions.shell(witness.command);
        notes.shell.push({ ...step, witness: witness.line, outcome, ran: await witness.ran(outcome.result) });
      }
      await trySubagents(actions, agenda, notes);
      notes.finished = true;
      return undefined;
    },
  });
  return { ...notes, transcript };
}
