/** Compares what one firing of a hook asked for with what then happened. */
import type { Hook } from '../../../../capability/subject.ts';
import type { Evidence, Status } from '../../../../contract/report.ts';
import { arrival, lostText, SentText, sampleLines } from '../../../../lab/evidence/arrival.ts';
import { type Firing, type Intent, intentOf, toolOf } from '../../../../lab/evidence/hook-output.ts';
import { visibleText } from '../../../../lab/evidence/seen.ts';
import { evidence } from '../../../../util/checks.ts';
import { asRecord, parseJson, valuesIn } from '../../../../util/json.ts';
import { eventOf } from '../../hooks/plan.ts';
import { momentOf, type TakenAction } from '../../hooks/timeline.ts';
import { grantedInAdvance, type HookEvidence, type Sighting } from './scene.ts';

/** `skip`: it asked for something of which there is no telling whether it happened. */
export interface Effect {
  status: Status;
  message: string;
  hint?: string;
  evidence?: Evidence[];
}

/** An agent may quote to the model a hook's command, or the very output that it has rejected. Neither is a delivery. */
const QUOTED =
  /\/tap\.sh'?; \( [\s\S]{0,8000}?\n\)|validation failed[\s\S]{0,4000}?"additionalContext":\s*"(?!string)(?:[^"\\]|\\.)*"/g;
const BEFORE_ACTION = ['PreToolUse', 'PermissionRequest'];
const AFTER_ACTION = ['PostToolUse', 'PostToolUseFailure'];
/** The inputs of built-in tools whose change shows. */
const VISIBLE_INPUT = /^(command|content|file_text|new_?str(ing)?|file_?path|path|prompt|message)$/i;

/** Each with the kind of thing that was asked for. */
export function effectsOf(hook: Hook, sighting: Sighting, seen: HookEvidence): (Effect & { kind: string })[] {
  return Object.entries(effectsByKind(hook, sighting, seen)).flatMap(([kind, effect]) =>
    effect ? { ...effect, kind } : [],
  );
}

function effectsByKind(hook: Hook, sighting: Sighting, seen: HookEvidence): Record<string, Effect | false | undefined> {
  const intent = intentOf(sighting.firing, hook.event);
  const [event, agent] = [eventOf(hook), seen.judge.agent];
  if (intent.decision === 'ask' && seen.behaviour.grantsAsks && sighting.turn.occasion !== 'approval')
    return { ask: { status: 'skip', message: grantedInAdvance(agent) } };
  const decided = decisionEffect(event, intent, sighting, agent);
  const decision = { [intent.decision ?? '']: decided };
  // What a hook in the background prints is delivered whenever it is ready, which may be after the turn.
  if (hook.handler.async || hook.handler.asyncRewake) return BEFORE_ACTION.includes(event) ? decision : {};
  if (intent.stops) return { stop: stopEffect(sighting, agent) };
  if (intent.decision === 'block') return decision;
  return {
    // Some agents take a changed input only beside an approval, which is then not what the hook is after.
    ...(!(intent.decision === 'allow' && intent.input !== undefined && decided?.status === 'warn') && decision),
    input: intent.input !== undefined && BEFORE_ACTION.includes(event) && inputEffect(intent.input, sighting, agent),
    result: intent.result !== undefined && resultEffect(intent.result, sighting, agent),
    context:
      intent.context.trim() === ''
        ? intent.plain.trim() !== '' && plainTextEffect(event, intent.plain, sighting, agent)
        : contextEffect(event, intent.context, sighting, seen),
  };
}

const returned = ({ outcome }: TakenAction) =>
  outcome?.result === undefined ? undefined : `${outcome.result}\n${outcome.alongside}`.replace(QUOTED, '');
const cameBack = ({ outcome }: TakenAction) => evidence('request', 'What came back', outcome?.result ?? '', 600);

function delivery(what: string, text: string, sent: SentText, agent: string, hint: string): Effect {
  const { state, missing, evidence } = arrival(sampleLines(text), `Its ${what} in the request`, sent);
  if (state === 'absent')
    return { status: 'fail', message: `The hook fired, but ${agent} kept its ${what} from the model.`, hint };
  if (state === 'cut')
    return {
      status: 'warn',
      message: `${agent} passed on only part of its ${what}. ${lostText(missing)}`,
      hint: 'Shorten it.',
      evidence,
    };
  return { status: 'pass', message: `Its ${what} reached the model.`, evidence };
}

/** What the agent added for the model right after a firing. The same text from a later skill or result proves nothing. */
function sentAfter(event: string, { at, action, turn }: Sighting, elsewhere: string): SentText | undefined {
  const { transcript, lead } = turn;
  if (at === 'opening')
    return (
      transcript.request &&
      new SentText([...lead, transcript.request].map(visibleText).join('\n').replace(QUOTED, ''), elsewhere)
    );
  if (at === 'end')
    return new SentText(
      transcript.afterwards
        .flat()
        .map(({ text }) => text)
        .join('\n'),
    );
  if (event === 'SubagentStart') return at.delegation?.child && new SentText(visibleText(at.delegation.child));
  if (event === 'SubagentStop')
    return new SentText([returned(at), ...(at.delegation?.requests.slice(1) ?? []).map(visibleText)].join('\n'));
  // Some agents run the hooks of other events again with each result. Another hook may have blocked the action.
  const isOfAction = [...BEFORE_ACTION, ...AFTER_ACTION, 'PostToolBatch'].includes(event) && action?.done !== false;
  const text = isOfAction && action ? returned(action) : undefined;
  return text === undefined ? undefined : new SentText(text);
}

function contextEffect(
  event: string,
  context: string,
  sighting: Sighting,
  { elsewhere, judge }: HookEvidence,
): Effect | undefined {
  const sent = sentAfter(event, sighting, elsewhere);
  const hint =
    'Agents differ in the events that take context, and in its form: plain text, hookSpecificOutput.additionalContext beside hookEventName, or a top-level additionalContext.';
  return sent && delivery('context', context, sent, judge.agent, hint);
}

/** It may be a tool's log, so its loss is no failure. */
function plainTextEffect(event: string, text: string, sighting: Sighting, agent: string): Effect | undefined {
  const isSentence = /\p{L}{2}\s+\p{L}+\s+\p{L}{2}|\p{Lo}{4}/u.test(text);
  const sent = isSentence && /ToolUse|^SubagentStart$/.test(event) && sentAfter(event, sighting, '');
  const hint =
    'Print it as hookSpecificOutput.additionalContext, beside hookEventName. If it is only a log, use stderr.';
  const effect = sent ? delivery('plain text', text, sent, agent, hint) : undefined;
  return effect?.status === 'fail' ? { ...effect, status: 'warn' } : effect;
}

function decisionEffect(
  event: string,
  { decision, reason }: Intent,
  sighting: Sighting,
  agent: string,
): Effect | undefined {
  const { action, at, turn } = sighting;
  if (BEFORE_ACTION.includes(event) && action && decision) {
    return decision === 'allow'
      ? allowEffect(action, sighting, agent)
      : holdEffect(decision, reason, action, sighting, agent);
  }
  if (decision !== 'block') return undefined;
  const hint = 'Exit with code 2 and give the reason on stderr, not stdout: agents differ in the JSON that they heed.';
  if (AFTER_ACTION.includes(event)) {
    const text = action && returned(action);
    return text !== undefined && reason.trim()
      ? delivery('objection', reason, new SentText(text), agent, hint)
      : undefined;
  }
  if (['UserPromptSubmit', 'UserPromptExpansion'].includes(event) && at === 'opening') {
    return turn.transcript.request
      ? { status: 'fail', message: `The hook refused the prompt, and ${agent} sent it anyway.`, hint }
      : { status: 'pass', message: "It blocked the lab's prompt." };
  }
  const later =
    event === 'Stop' && at === 'end'
      ? turn.transcript.afterwards.map((pieces) => pieces.map(({ text }) => text).join('\n'))
      : event === 'SubagentStop' && action?.delegation?.requests.slice(1).map(visibleText);
  if (!later) return undefined;
  if (later.length === 0)
    return { status: 'fail', message: `The hook told ${agent} to go on, and it stopped anyway.`, hint };
  const told = reason.trim()
    ? delivery('reason', reason, new SentText(later.join('\n').replace(QUOTED, '')), agent, hint)
    : undefined;
  return told && told.status !== 'pass'
    ? told
    : { ...told, status: 'pass', message: 'It sent the agent back to work.' };
}

function unheededHint({ code, stderr }: Firing, agent: string): string {
  if (code !== 2)
    return 'Exit with code 2 to block: agents differ in the JSON that they heed, and hookSpecificOutput needs hookEventName. An async hook cannot block.';
  return stderr.trim() === ''
    ? 'It exited with code 2 and nothing on stderr, which some agents take for no refusal. Print the reason there, as with `>&2`.'
    : `${agent} does not take exit code 2 for a refusal here. Answer in its own JSON too. An async hook cannot block.`;
}

function holdEffect(
  decision: 'block' | 'ask',
  reason: string,
  action: TakenAction,
  { turn, firing }: Sighting,
  agent: string,
): Effect | undefined {
  const { label, done, asked } = action;
  if (decision === 'ask' && (asked || turn.occasion === 'approval'))
    return asked ? { status: 'pass', message: `It had the user asked about ${label}.` } : undefined;
  if (done) {
    const [wish, hint] =
      decision === 'block'
        ? ['refused', unheededHint(firing, agent)]
        : [
            'wanted the user asked about',
            'Not every agent takes "ask", at least when its tools are approved in advance. Deny what must not happen.',
          ];
    return {
      status: 'fail',
      message: `The hook ${wish} ${label}, and ${agent} ${action.kind === 'shell' ? 'ran' : 'did'} it anyway.`,
      hint,
    };
  }
  const isTold =
    reason.trim() !== '' && arrival(sampleLines(reason), '', new SentText(returned(action) ?? '')).state !== 'absent';
  if (done === undefined && !isTold)
    return { status: 'skip', message: `It refused ${label}, and there is no telling whether that held.` };
  const isAnothers = (other: Firing) =>
    other !== firing && momentOf(other, turn) === momentOf(firing, turn) && intentOf(other, '').decision === 'block';
  if (!isTold && firing.code !== 2 && [...turn.firings.values()].flat().some(isAnothers))
    return {
      status: 'skip',
      message: `It refused ${label}, but so did another hook, and the model was not told this one's reason.`,
    };
  const untold = decision === 'block' && reason.trim() && !isTold ? ' The model was not told its reason.' : '';
  const message = decision === 'block' ? `It blocked ${label}.${untold}` : `It held ${label} back for an approval.`;
  return { status: 'pass', message, evidence: cameBack(action) };
}

function allowEffect({ label, asked, done }: TakenAction, { turn }: Sighting, agent: string): Effect | undefined {
  if (turn.occasion !== 'approval' || !done) return undefined;
  if (!asked) return { status: 'pass', message: `It approved ${label} in the user's place.` };
  const hint = 'Agents differ in the events and fields by which a hook can approve.';
  return { status: 'warn', message: `The hook approved ${label}, and ${agent} asked its user anyway.`, hint };
}

function stopEffect({ at, turn }: Sighting, agent: string): Effect {
  const { request, afterwards } = turn.transcript;
  const wentOn =
    at === 'opening' ? request !== undefined : at === 'end' ? afterwards.length > 0 : at.outcome?.result !== undefined;
  // Inside a subagent, it is the subagent that stops.
  if (typeof at !== 'string' && at.kind === 'subagent' && wentOn)
    return { status: 'skip', message: 'It asked for a stop while a subagent ran.' };
  const hint = 'Not every agent takes "continue": false, and none does on every event.';
  return wentOn
    ? { status: 'fail', message: `The hook told ${agent} to stop, and it went on.`, hint }
    : { status: 'pass', message: 'It stopped the agent.' };
}

function inputEffect(input: unknown, { action, firing }: Sighting, agent: string): Effect | undefined {
  const before = asRecord(toolOf(firing).args);
  const changed = Object.entries(asRecord(input)).filter(
    ([key, value]) =>
      (action?.kind === 'tool' || VISIBLE_INPUT.test(key)) && JSON.stringify(value) !== JSON.stringify(before[key]),
  );
  if (!action || changed.length === 0) return undefined;
  const { label, done, trace, witness } = action;
  const applied: Effect = { status: 'pass', message: `It changed the input of ${label}.`, evidence: cameBack(action) };
  const ignored: Effect = {
    status: 'fail',
    message: `The hook changed the input of ${label}, and ${agent} did not use the change.`,
    hint: 'Agents differ: hookSpecificOutput.updatedInput, with "permissionDecision": "allow" for some, or tool_input, or modifiedArgs. A function must change its arguments in place.',
    evidence: cameBack(action),
  };
  const texts = changed.flatMap(([, value]) => valuesIn(value));
  if (witness && !texts.some((text) => text.includes(witness))) return done ? ignored : applied;
  if (trace === undefined)
    return { status: 'skip', message: `It changed the input of ${label}, and there is no telling whether that held.` };
  return arrival(
    sampleLines(
      texts.flatMap((text) =>
        text.split('\n').filter((line) => !valuesIn(before).some((old) => old.split('\n').includes(line))),
      ),
    ),
    '',
    new SentText(trace),
  ).state === 'absent'
    ? ignored
    : applied;
}

function resultEffect(result: unknown, { action, firing }: Sighting, agent: string): Effect | undefined {
  const sent = action && returned(action);
  // A hook hands back the tool's own output, with one text in it changed.
  const given = new Set(valuesIn(parseJson(firing.input)));
  const [text] = valuesIn(result)
    .filter((value) => !given.has(value))
    .sort((a, b) => b.length - a.length);
  const hint = "Agents differ in the field, and Claude Code takes only a value of the shape of the tool's own output.";
  return sent !== undefined && text?.trim()
    ? delivery('changed result', text, new SentText(sent), agent, hint)
    : undefined;
}
