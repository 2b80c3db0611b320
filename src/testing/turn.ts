import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import type { Listed } from '../agents/driver.ts';
import { LabError } from '../contract/errors.ts';
import type { AgentLab, AskOptions } from '../lab/agent-lab.ts';
import type { Play } from '../lab/conversation/scripted-model.ts';
import {
  playSteps,
  type ScriptStep,
  type StepResult,
  stepSchema,
  toolNamed,
  withWitness,
} from '../lab/conversation/steps.ts';
import { matchTools, namesakes, type WantedTool } from '../lab/evidence/names.ts';
import type { ModelRequest, OfferedTool } from '../model/dialect.ts';
import { describeExit } from '../rpc/client.ts';
import { clip } from '../util/text.ts';

/** One thing that the scripted model does. */
export type ModelStep =
  | { skill: string }
  | { tool: string; args?: Record<string, unknown> | undefined }
  /** To see whether the command runs, a line is added to it. `verbatim` adds none, and leaves `blocked` undefined. */
  | { shell: string; verbatim?: boolean | undefined }
  | { subagent: string; task?: string | undefined }
  | { say: string };

const scriptSchema = z.array(
  z.union([z.strictObject({ shell: z.string(), verbatim: z.boolean().optional() }), stepSchema]),
);

export interface CallResult {
  step: ModelStep;
  /** False if the agent never offered the skill, tool or subagent. Nothing was called then. */
  offered: boolean;
  /** What came back to the model. */
  text: string;
  /** For a shell command: true if the agent did not run it. */
  blocked?: boolean | undefined;
}

/** One run of the agent. */
export interface Turn {
  /** One for each step of the script, but for `say`. */
  results: CallResult[];
  /** All that the agent supplied to the model. It holds neither the prompt nor the script's own words. */
  seen: string;
  /** Whether the agent named this skill, MCP tool (`tool` or `server/tool`) or subagent to the model. */
  offers(name: string, kind?: 'skill' | 'tool' | 'subagent'): boolean;
  /** The names on offer, as this agent spells them. */
  offered: { skills: string[]; tools: string[]; subagents: string[] };
  /** The JSON bodies that the agent sent, in its provider's format. */
  requests: Record<string, unknown>[];
  exitCode: number | null;
  stdout: string;
  stderr: string;
}

interface Planned {
  step: ModelStep;
  sent: ScriptStep;
  /** The program that a shell command was made to call, the line that calls it, and the file that it creates. */
  witness?: { name: string; line: string; file: string };
}

export async function takeTurn(
  lab: AgentLab,
  prompt: string,
  script: ModelStep[],
  command: AskOptions['command'],
): Promise<Turn> {
  if (typeof prompt !== 'string' || !scriptSchema.safeParse(script).success) {
    throw new LabError(
      'ask() takes a prompt and a list of steps.',
      'A step is one of { shell }, { skill }, { tool, args }, { subagent, task } and { say }.',
    );
  }
  if (script.slice(0, -1).some((step) => 'say' in step)) {
    throw new LabError('A step comes after "say", which ends the turn.', 'Make "say" the last step.');
  }
  const plan = await Promise.all(script.map((step) => planStep(lab, step)));
  const outcomes: StepResult[] = [];
  let listed: { skills: Listed[]; subagents: Listed[]; tools: OfferedTool[] } | undefined;
  const play: Play = async (moves) => {
    listed = { skills: moves.skills(), subagents: moves.subagents(), tools: await moves.tools() };
    return playSteps(
      plan.map(({ sent }) => sent),
      outcomes,
    )(moves);
  };
  const transcript = await lab.ask(prompt, { script: play, command });
  const calls = plan.filter(({ step }) => !('say' in step));
  if (!listed || outcomes.length < calls.length) {
    const when = transcript.request ? `at step ${outcomes.length + 1} of the script` : 'before it asked the model';
    const output = clip(`${transcript.stderr}\n${transcript.stdout}`.trim(), 2000);
    throw new LabError(`${lab.target.framework.name} ${describeExit(transcript)} ${when}.`, output || undefined);
  }

  const { skills, subagents, tools } = listed;
  const resultOf = async (planned: Planned, at: number): Promise<CallResult> => {
    const { offered, result, alongside, child } = outcomes[at] as StepResult;
    const pieces = [result, alongside, ...(child?.supplied.map(({ text }) => text) ?? [])];
    const { witness } = planned;
    // A command that changes PATH loses the witness, but the shell's complaint shows as well that it ran.
    const blocked =
      witness && !(await lab.sandbox.read(witness.file)) && !result?.includes(`${witness.name}: command not found`);
    return { step: planned.step, offered, text: withoutEchoes(pieces.filter(Boolean).join('\n'), [planned]), blocked };
  };
  const names = (list: { name: string }[]) => list.map(({ name }) => name);
  return {
    results: await Promise.all(calls.map(resultOf)),
    seen: withoutEchoes(suppliedText(transcript.requests, prompt), plan),
    offers(name, kind) {
      const among = (list: Listed[]) => namesakes(list, { names: [name] }).length > 0;
      const is = {
        skill: among(skills),
        subagent: among(subagents),
        tool: matchTools(readingsOf(name, lab, kind === 'tool'), tools).size > 0,
      };
      return kind ? is[kind] : Object.values(is).includes(true);
    },
    offered: { skills: names(skills), tools: names(tools), subagents: names(subagents) },
    requests: transcript.requests.map(({ body }) => body),
    exitCode: transcript.code,
    stdout: transcript.stdout,
    stderr: transcript.stderr,
  };
}

/**
 * No agent says in one way that it refused a command, so the command leaves a trace when it runs.
 * The trace passes the command's exit status on.
 */
async function planStep(lab: AgentLab, step: ModelStep): Promise<Planned> {
  if (!('shell' in step)) return { step, sent: step };
  if (step.verbatim) return { step, sent: { shell: step.shell } };
  const { sandbox } = lab;
  const syntax = await sandbox.run({ argv: ['bash', '-O', 'extglob', '-n', '-c', step.shell] });
  if (syntax.code !== 0) throw new LabError(`Bash cannot parse the command: ${step.shell}`, syntax.stderr.trim());
  const name = `crosslab-${randomUUID().replace(/\D/g, '').slice(0, 8)}`;
  const path = `${sandbox.paths.lab}/bin/${name}`;
  await sandbox.write(path, '#!/bin/sh\n: >"$0.ran"\nexit "$1"\n', 0o755);
  // By name, not by path: an agent or a hook may refuse a command for naming a path outside the project.
  const line = `${name} $?`;
  return { step, sent: { shell: withWitness(step.shell, line) }, witness: { name, line, file: `${path}.ran` } };
}

/** A bare name is tried with each installed server's, or else the skill "plan" would match a built-in `update_plan`. */
function readingsOf(name: string, { servers }: AgentLab, isTool: boolean): WantedTool[] {
  const tool = toolNamed(name);
  if (tool.server || (isTool && servers.length === 0)) return [tool];
  return servers.map((server) => ({ server: server.name, name }));
}

/** An agent that repeats the command above its output would let `echo hi` "contain hi" without running. */
function withoutEchoes(text: string, plan: Planned[]): string {
  return plan.reduce((rest, { sent, witness }) => {
    const bare = 'shell' in sent ? rest.replaceAll(`Command: ${sent.shell}\n`, '') : rest;
    return witness ? bare.replaceAll(witness.line, '') : bare;
  }, text);
}

function suppliedText(requests: ModelRequest[], prompt: string): string {
  const pieces = requests
    .filter(({ tools }) => tools.length > 0)
    .flatMap(({ supplied, tools }) => {
      const ours = supplied.findLast(({ role, text }) => role === 'user' && text.includes(prompt));
      const cut = (text: string, at = text.lastIndexOf(prompt)) => text.slice(0, at) + text.slice(at + prompt.length);
      return [
        ...supplied.map((piece) => (piece === ours ? cut(piece.text) : piece.text)),
        ...tools.map(({ name, description = '' }) => `${name}: ${description}`),
      ];
    });
  return [...new Set(pieces)].join('\n');
}
