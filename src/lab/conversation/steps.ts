import * as z from 'zod';
import type { OfferedTool } from '../../model/dialect.ts';
import { candidateTools, matchTools, namesakes } from '../evidence/names.ts';
import type { SandboxedAgent } from '../sandboxed-agent.ts';
import type { ActionResult, Actions, Delegation } from './actions.ts';
import type { Approval } from './approvals.ts';
import { FileSteps } from './file-steps.ts';
import type { Play } from './scripted-model.ts';
import type { Witness } from './witness.ts';

const approve = z.boolean().optional();
export const answer = z
  .union([z.record(z.string(), z.unknown()), z.literal(false)], 'give the fields to fill in, or false to decline')
  .optional();

/** One thing that the scripted model does, written once for every agent. */
export const stepSchema = z.union([
  z.strictObject({ skill: z.string(), approve }),
  z.strictObject({ tool: z.string(), args: z.record(z.string(), z.unknown()).optional(), answer, approve }),
  z.strictObject({ shell: z.string(), verbatim: z.boolean().optional(), approve }),
  z.strictObject({ read: z.string().min(1), approve }),
  z.strictObject({ write: z.string().min(1), content: z.string(), approve }),
  z.strictObject({ edit: z.string().min(1), old: z.string().min(1), new: z.string(), approve }),
  z.strictObject({ subagent: z.string(), task: z.string().optional(), approve }),
  z.strictObject({ say: z.string() }),
]);
export type ScriptStep = z.infer<typeof stepSchema>;
type ActionStep = Exclude<ScriptStep, { say: string }>;

interface Performed extends Partial<ActionResult> {
  /** Its child may ask after the step has ended. */
  delegation?: Delegation;
  /** Whether a command did not run, or a file was not read or changed. Undefined where that cannot be seen. */
  blocked?: boolean | undefined;
  witness?: Witness | undefined;
  /** What the tool's server asked the user. */
  questions?: string[];
}

export interface StepResult extends Performed {
  step: ActionStep;
  /** False if the agent never offered what the step names. Nothing is called then. */
  offered: boolean;
  approvals: Approval[];
}

async function perform(step: ActionStep, actions: Actions, agent: SandboxedAgent): Promise<Performed | undefined> {
  if ('shell' in step) {
    const witness = step.verbatim ? undefined : await agent.addWitness(step.shell);
    const outcome = await actions.shell(witness?.command ?? step.shell);
    return { ...outcome, witness, blocked: witness && !(await witness.ran(outcome.result)) };
  }
  if ('read' in step) return new FileSteps(agent, actions).read(step.read);
  if ('write' in step) return new FileSteps(agent, actions).write(step.write, step.content);
  if ('edit' in step) return new FileSteps(agent, actions).edit(step.edit, step.old, step.new);
  if ('skill' in step)
    return (await actions.useSkills(namesakes(actions.skills(), { names: [step.skill] }).slice(0, 1)))[0];
  if ('subagent' in step) {
    const [subagent] = namesakes(actions.subagents(), { names: [step.subagent] });
    const delegation = subagent && (await actions.delegate(subagent, step.task ?? 'Do your job.'));
    return delegation && { ...delegation, delegation };
  }
  const among = (offers: OfferedTool[]) =>
    [...matchTools(candidateTools(step.tool, agent.servers, true), offers).values()][0];
  // An earlier call may have made the server add it.
  const tool = among(await actions.tools()) ?? among(await actions.toolsNow());
  if (!tool) return undefined;
  const { approver } = actions;
  const from = approver.questions.length;
  approver.form = step.answer || undefined;
  const [outcome] = await actions.callTools([{ tool, args: step.args ?? {} }]);
  approver.form = undefined;
  return { ...outcome, questions: approver.questions.slice(from) };
}

/** Plays steps in order, and adds each one's result to `results` as it comes. */
export function playSteps(agent: SandboxedAgent, steps: ScriptStep[], results: StepResult[] = []): Play {
  return async (actions) => {
    for (const step of steps) {
      if ('say' in step) return step.say;
      const [outcome, approvals] = await actions.approver.during(step.approve ?? true, () =>
        perform(step, actions, agent),
      );
      results.push({ step, offered: outcome !== undefined, approvals, ...outcome });
    }
    return undefined;
  };
}
