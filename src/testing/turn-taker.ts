import * as z from 'zod';
import type { Listed } from '../agents/driver.ts';
import { LabError } from '../contract/errors.ts';
import type { Play } from '../lab/conversation/scripted-model.ts';
import { playSteps, type StepResult, stepSchema } from '../lab/conversation/steps.ts';
import { type AskOptions, describeEnd, type Transcript } from '../lab/conversation/transcript.ts';
import { candidateTools, matchTools, namesakes } from '../lab/evidence/names.ts';
import { type SentCommand, suppliedText, withoutEchoes } from '../lab/evidence/seen.ts';
import type { SandboxedAgent } from '../lab/sandboxed-agent.ts';
import type { OfferedTool } from '../model/dialect.ts';
import { clip } from '../util/text.ts';
import type { CallResult, ModelStep, Turn } from './turn.ts';

type Ask = (prompt: string, options: AskOptions) => Promise<Transcript>;

interface OnOffer {
  skills: Listed[];
  subagents: Listed[];
  tools: OfferedTool[];
}

/** Takes the turns of one conversation, and turns what was seen into the library's `Turn`. */
export class TurnTaker {
  readonly #agent: SandboxedAgent;
  readonly #ask: Ask;
  readonly #withApprovals: boolean;
  /** Our own words so far, which the agent's history repeats. */
  readonly #prompts: string[] = [];
  readonly #tasks: string[] = [];
  readonly #commands: SentCommand[] = [];

  constructor(agent: SandboxedAgent, ask: Ask, withApprovals = false) {
    this.#agent = agent;
    this.#ask = ask;
    this.#withApprovals = withApprovals;
  }

  async take(prompt: string, script: ModelStep[], command: AskOptions['command']): Promise<Turn> {
    const agent = this.#agent;
    const steps: StepResult[] = [];
    let onOffer: OnOffer | undefined;
    const play: Play = async (actions) => {
      onOffer = { skills: actions.skills(), subagents: actions.subagents(), tools: await actions.tools() };
      return playSteps(agent, script, steps)(actions);
    };
    this.#prompts.push(prompt);
    const transcript = await this.#ask(prompt, { script: play, command });
    if (!onOffer || steps.length < script.filter((step) => !('say' in step)).length) {
      const refused = steps.at(-1)?.approvals.some(({ allowed }) => !allowed);
      if (refused) {
        const hint = 'Put the steps after the refused one under a prompt of their own.';
        throw new LabError(`${agent.target.framework.name} ends its turn when an approval is refused.`, hint);
      }
      const when = transcript.request ? `at step ${steps.length + 1} of the script` : 'before it asked the model';
      const output = clip(`${transcript.complaints}\n${transcript.stdout}`.trim(), 2000);
      throw new LabError(`${agent.target.framework.name} ${describeEnd(transcript)} ${when}.`, output || undefined);
    }

    this.#commands.push(...steps.flatMap(commandsOf));
    this.#tasks.push(...steps.flatMap(({ delegation }) => delegation?.task ?? []));
    const offered = onOffer;
    const names = (list: { name: string }[]) => list.map(({ name }) => name);
    const { mode, approvals, stdout, stderr } = transcript;
    return {
      results: steps.map((step) => this.#resultOf(step)),
      seen: this.#tasks.reduce(
        (rest, task) => rest.replaceAll(task, ''),
        withoutEchoes(suppliedText(transcript.requests, this.#prompts), this.#commands),
      ),
      offers: (name, kind) => offers(offered, name, kind, agent.servers),
      offered: { skills: names(offered.skills), tools: names(offered.tools), subagents: names(offered.subagents) },
      requests: transcript.requests.map(({ body }) => body),
      exitCode: transcript.exit?.code ?? null,
      ...{ mode, approvals, stdout, stderr },
    };
  }

  /** Throws for what a program without types could pass. */
  validate(prompt: string, script: ModelStep[]): void {
    if (typeof prompt !== 'string' || !z.array(stepSchema).safeParse(script).success) {
      throw new LabError(
        'ask() takes a prompt and a list of steps.',
        'A step is one of { shell }, { read }, { write, content }, { edit, old, new }, { skill }, { tool, args }, { subagent, task } and { say }.',
      );
    }
    if (script.slice(0, -1).some((step) => 'say' in step))
      throw new LabError('A step comes after "say", which ends the turn.', 'Make "say" the last step.');
    if (!this.#withApprovals && script.some((step) => 'approve' in step && step.approve !== undefined))
      throw new LabError('A step has "approve", but the agent will not ask.', 'Use converse({ approvals: true }).');
  }

  #resultOf(performed: StepResult): CallResult {
    const { step, offered, blocked, result, alongside, delegation, approvals, questions } = performed;
    const pieces = [
      result,
      alongside,
      ...(delegation?.child?.supplied.map(({ text }) => text.replaceAll(delegation.task, '')) ?? []),
    ];
    const text = withoutEchoes(pieces.filter(Boolean).join('\n'), commandsOf(performed));
    return {
      step,
      offered,
      text,
      blocked,
      ...(questions?.length && { questions }),
      ...(this.#withApprovals && { asked: approvals.length > 0 }),
    };
  }
}

function commandsOf({ step, witness }: StepResult): SentCommand[] {
  return 'shell' in step ? [witness ?? { command: step.shell }] : [];
}

function offers(onOffer: OnOffer, name: string, kind: Parameters<Turn['offers']>[1], servers: { name: string }[]) {
  const among = (list: Listed[]) => namesakes(list, { names: [name] }).length > 0;
  const is = {
    skill: among(onOffer.skills),
    subagent: among(onOffer.subagents),
    tool: matchTools(candidateTools(name, servers, kind === 'tool'), onOffer.tools).size > 0,
  };
  return kind ? is[kind] : Object.values(is).includes(true);
}
