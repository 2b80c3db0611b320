import * as z from 'zod';
import { matchTools, namesakes } from '../evidence/names.ts';
import type { Actions, Delegation } from './actions.ts';
import type { Play } from './scripted-model.ts';

/** One thing that the scripted model does, written once for every agent. */
export const stepSchema = z.union([
  z.strictObject({ skill: z.string().describe('Use this skill.') }),
  z.strictObject({
    tool: z.string().describe('Call this MCP tool: "name" or "server/name".'),
    args: z.record(z.string(), z.unknown()).optional(),
  }),
  z.strictObject({ shell: z.string().describe('Run this shell command.') }),
  z.strictObject({ subagent: z.string().describe('Hand a task to this subagent.'), task: z.string().optional() }),
  z.strictObject({ say: z.string().describe('End the turn with this text.') }),
]);
export type ScriptStep = z.infer<typeof stepSchema>;

export interface StepResult extends Partial<Delegation> {
  step: ScriptStep;
  /** False if the agent never offered what the step names. Nothing is called then. */
  offered: boolean;
}

/** Splits `server/name`. */
export function toolNamed(text: string): { server: string | undefined; name: string } {
  const at = text.indexOf('/');
  return at < 0 ? { server: undefined, name: text } : { server: text.slice(0, at), name: text.slice(at + 1) };
}

async function perform(
  step: Exclude<ScriptStep, { say: string }>,
  moves: Actions,
): Promise<Partial<Delegation> | undefined> {
  if ('shell' in step) return moves.shell(step.shell);
  if ('skill' in step)
    return (await moves.useSkills(namesakes(moves.skills(), { names: [step.skill] }).slice(0, 1)))[0];
  if ('subagent' in step) {
    const [subagent] = namesakes(moves.subagents(), { names: [step.subagent] });
    return subagent && moves.delegate(subagent, step.task ?? 'Do your job.');
  }
  const [tool] = matchTools([toolNamed(step.tool)], await moves.tools()).values();
  return tool && (await moves.callTools([{ tool, args: step.args ?? {} }]))[0];
}

/** Plays steps in order, and adds each one's result to `results` as it comes. */
export function playSteps(steps: ScriptStep[], results: StepResult[]): Play {
  return async (moves) => {
    for (const step of steps) {
      if ('say' in step) return step.say;
      const outcome = await perform(step, moves);
      results.push({ step, offered: outcome !== undefined, ...outcome });
    }
    return undefined;
  };
}

/** A command with one of these may end its shell, and so never reach a line that comes after it. */
const MAY_END_SHELL = /\b(exit|exec|kill|set\s+-\w*[euo])\b|\\$/;

/** Adds a line that shows that the command ran. It goes last where it can: hooks often look at how a command begins. */
export function withWitness(command: string, line: string): string {
  return MAY_END_SHELL.test(command) ? `${line}\n${command}` : `${command.trimEnd()}\n${line}`;
}
