/** Brings about what one headless turn does not: a request for approval, a compaction, a resumed session and so on. */
import type { HookBehaviour, Occasion } from '../../../agents/hook-behaviour.ts';
import { type Hook, type Part, partsOf } from '../../../capability/subject.ts';
import type { AgentLab } from '../../../lab/agent-lab.ts';
import type { Actions } from '../../../lab/conversation/actions.ts';
import type { Conversation } from '../../../lab/conversation/conversation.ts';
import type { AskOptions, Transcript } from '../../../lab/conversation/transcript.ts';
import { intentOf } from '../../../lab/evidence/hook-output.ts';
import { matchTools } from '../../../lab/evidence/names.ts';
import { fits, isWildcard } from '../../../lab/evidence/tool-names.ts';
import { Installation } from '../../../lab/install/installation.ts';
import type { ModelRequest } from '../../../model/dialect.ts';
import { MAX_COMEBACKS } from '../observe.ts';
import { SOUND_ANSWER, SOUND_TOOL, soundSubject } from '../sound-subject.ts';
import { distinct, eventOf, isOnTools, occasionsOf, plannedTriggers, type Trigger, triggersOf } from './plan.ts';
import { type HookTurn, momentOf, Timeline } from './timeline.ts';
import { takeTrigger } from './triggers.ts';

const PROMPT = 'Go on.';
/** What is typed may be a command that waits for an answer which never comes. */
const TYPED_MS = 30_000;
/** Agents ask before these. */
const ASKED_FOR = ['shell', 'write', 'edit'];

/** The further turns that the hooks need, given what the first ones set off. */
export async function furtherTurns(
  lab: AgentLab,
  installation: Installation,
  parts: Part[],
  earlier: HookTurn[],
): Promise<HookTurn[]> {
  const behaviour = lab.driver.hookBehaviour;
  if (!behaviour) return [];
  const turns: HookTurn[] = [];
  const waiting = () =>
    partsOf(parts, 'hook').filter((hook) => ![...earlier, ...turns].some(({ firings }) => firings.get(hook)?.length));
  const wanting = (occasion: Occasion) =>
    waiting().filter(
      (hook) =>
        !hook.owner && occasionsOf(hook, behaviour)[0] !== 'turn' && occasionsOf(hook, behaviour).includes(occasion),
    );
  const watch = (occasion: Occasion, plan: Staging) => stage(occasion, plan, lab, installation);

  const allowed = allowedActions(earlier, behaviour);
  if ((wanting('approval').length > 0 || allowed.length > 0) && asksWithHooks(lab)) {
    const ofHooks = wanting('approval').flatMap((hook): Trigger[] =>
      isOnTools(hook) ? triggersOf(hook, behaviour) : [{ kind: 'shell', target: 'echo hello' }],
    );
    const stated =
      ofHooks.length > 0
        ? plannedTriggers(partsOf(parts, 'hook'), behaviour, installation.subject.config).filter(
            (it) => it.stated?.blocked,
          )
        : [];
    const triggers = [...distinct([...allowed, ...ofHooks]), ...stated].filter(({ kind }) => ASKED_FOR.includes(kind));
    turns.push(await watch('approval', { conversation: lab.converse({ approvals: true }), triggers }));
  }
  if (wanting('resume').length > 0)
    turns.push(await watch('resume', { conversation: lab.converse({ resumed: true }), warmUp: true }));
  for (const occasion of ['compact', 'clear'] as const) {
    const typed = behaviour.typed?.[occasion];
    if (typed && wanting(occasion).length > 0)
      turns.push(await watch(occasion, { conversation: lab.converse(), warmUp: true, typed }));
  }
  for (const occasion of ['init', 'maintenance'] as const) {
    const flags = behaviour.flags?.[occasion];
    if (flags && wanting(occasion).length > 0) turns.push(await watch(occasion, { flags }));
  }
  for (const hook of wanting('command')) {
    const prompt = waiting().includes(hook) && promptFitting(hook, parts, lab, installation);
    const inUi = lab.mode === 'interactive' && { conversation: lab.converse(), warmUp: true };
    if (prompt) turns.push(await watch('command', { prompt, ...inUi }));
  }
  if (waiting().some(wantsAnyServer)) turns.push(await withSoundServer(lab, () => watch('turn', { callsTool: true })));
  return turns;
}

export function asksWithHooks({ driver: { approvals } }: Pick<AgentLab, 'driver'>): boolean {
  return !('lacks' in approvals) && !('omits' in approvals && approvals.omits?.kinds.includes('hook'));
}

/** Whether an approval is spared shows only where the agent would ask for one. */
function allowedActions(turns: HookTurn[], behaviour: HookBehaviour): Trigger[] {
  return turns.flatMap((turn) =>
    [...turn.firings].flatMap(([hook, firings]) =>
      firings.flatMap((firing): Trigger[] => {
        const action = momentOf(firing, turn);
        const allows =
          eventOf(hook) === 'PreToolUse' && !hook.owner && intentOf(firing, hook.event).decision === 'allow';
        if (!allows || typeof action === 'string') return [];
        return triggersOf(hook, behaviour)
          .filter(({ kind }) => kind === action.kind)
          .slice(0, 1);
      }),
    ),
  );
}

/** What a user types for the first of the subject's commands and skills that the matcher fits. */
function promptFitting(
  { matcher }: Hook,
  parts: Part[],
  { driver }: AgentLab,
  installation: Installation,
): string | undefined {
  const prompts = parts.flatMap((part) => {
    const plugin = installation.pluginOf(part);
    if (part.kind === 'skill') return driver.skills.typed?.({ ...part, name: part.name ?? part.folder, plugin }) ?? [];
    return part.kind === 'command' && 'prompt' in driver.commands
      ? driver.commands.prompt({ name: part.name, args: '', plugin }).trim()
      : [];
  });
  return prompts.find((prompt) => fits(matcher, prompt.slice(1)));
}

/** A hook on MCP tools at large, in a subject that has none to call. */
function wantsAnyServer(hook: Hook): boolean {
  return (
    ['PreToolUse', 'PostToolUse'].includes(eventOf(hook)) &&
    !hook.owner &&
    !isWildcard(hook.matcher) &&
    fits(hook.matcher, SOUND_TOOL)
  );
}

async function withSoundServer(lab: AgentLab, work: () => Promise<HookTurn>): Promise<HookTurn> {
  const installation = await Installation.stage(lab, soundSubject(new Set(['server'])));
  await installation.install();
  return work().finally(() => installation.remove());
}

interface Staging {
  /** Default: one headless turn. */
  conversation?: Conversation;
  /** Takes a turn first, so that there is a history. */
  warmUp?: boolean;
  /** Is typed before the prompt. */
  typed?: string;
  prompt?: string;
  flags?: string[];
  triggers?: Trigger[];
  callsTool?: boolean;
}

async function stage(occasion: Occasion, staging: Staging, lab: AgentLab, { taps }: Installation): Promise<HookTurn> {
  const { conversation, warmUp, typed, prompt = PROMPT, flags = [], triggers = [], callsTool } = staging;
  // Such flags are for scripts, and a UI passes over them.
  const mode = flags.length > 0 ? 'headless' : lab.mode;
  const ask = (text: string, options: AskOptions = {}): Promise<Transcript> => {
    const bounded = { ...options, maxComebacks: MAX_COMEBACKS };
    return conversation ? conversation.ask(text, bounded) : lab.ask(text, { ...bounded, flags, mode });
  };
  const timeline = new Timeline(() => taps.count());
  let lead: ModelRequest[] = [];
  let finished = false;
  try {
    if (warmUp) await ask('Hello.');
    await timeline.mark('opening');
    if (typed)
      lead = (await ask(typed, lab.mode === 'interactive' ? {} : { signal: AbortSignal.timeout(TYPED_MS) })).requests;
    const transcript = await ask(prompt, {
      async script(actions) {
        for (const trigger of triggers) await takeTrigger(trigger, lab, actions, timeline);
        if (callsTool) await callSoundTool(actions, timeline);
        await timeline.mark('end');
        finished = true;
        return undefined;
      },
    });
    await conversation?.close();
    const firings = await taps.firingsSince(timeline.moments[0]?.from ?? 0, { ...lab.sandbox.env, ...lab.env });
    return { occasion, transcript, lead, moments: timeline.moments, firings, finished: finished && !transcript.cutOff };
  } finally {
    await conversation?.close();
  }
}

async function callSoundTool(actions: Actions, timeline: Timeline): Promise<void> {
  await timeline.mark({ kind: 'other', label: 'looking for tools' });
  const [, server, name = ''] = SOUND_TOOL.split('__');
  const [tool] = matchTools([{ server, name }], await actions.tools()).values();
  if (!tool) return;
  await timeline.take(
    { kind: 'tool', label: "a call of an MCP tool of the lab's", names: [tool.name, SOUND_TOOL] },
    async () => {
      const [outcome] = await actions.callTools([{ tool, args: {} }]);
      return { outcome, done: outcome?.result?.includes(SOUND_ANSWER) };
    },
  );
}
