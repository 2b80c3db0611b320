/** Whether a hook got the input that its source reads. */
import type { ToolKind } from '../../../../agents/hook-behaviour.ts';
import { sourceOfHook } from '../../../../capability/hook-source.ts';
import { type Hook, isFunction } from '../../../../capability/subject.ts';
import type { Check } from '../../../../contract/report.ts';
import { missingInput } from '../../../../lab/evidence/hook-fields.ts';
import { type Firing, intentOf } from '../../../../lab/evidence/hook-output.ts';
import { evidence } from '../../../../util/checks.ts';
import { eventOf, isOnTools } from '../../hooks/plan.ts';
import { hasCrashed } from './crashes.ts';
import { type HookEvidence, hookNameOf, type Sighting } from './scene.ts';

/** Whether a firing was for the prompt or for an action of the lab's, whose input the lab therefore knows. */
export function isAsked(hook: Hook, { at, action }: Sighting): boolean {
  return isOnTools(hook) ? action !== undefined : at === 'opening';
}

/** A warning for each firing that lacked what the hook reads. It has found what it needs if it printed something, or refused the same tool. */
export function missedInputs(hook: Hook, sightings: Sighting[], { tree, judge, behaviour }: HookEvidence): Check[] {
  const isSilent = ({ code, stdout }: Firing) => code === 0 && /^\s*(\{\s*\})?\s*$/.test(stdout);
  const refused = sightings.filter(
    ({ firing }) => intentOf(firing, hook.event).decision === 'block' && !hasCrashed(firing, hook),
  );
  const isUnderstood = ({ action }: Sighting) =>
    action && refused.some((it) => it.action && hookNameOf(it.action, behaviour) === hookNameOf(action, behaviour));
  const silent = sightings.filter((it) => isAsked(hook, it) && isSilent(it.firing) && !isUnderstood(it));
  const source = silent.length > 0 && !isFunction(hook) ? sourceOfHook(tree, hook) : '';
  return silent.flatMap(({ firing, action }) => {
    const hasOwnTool = action && action.kind !== 'tool' && action.kind !== 'other' && hookNameOf(action, behaviour);
    const missing = missingInput(source, firing, eventOf(hook), hasOwnTool ? (action.kind as ToolKind) : undefined);
    if (!missing) return [];
    const what = `It reads ${missing.reads}, which ${judge.agent} does not send${action ? ` for ${action.label}` : ''}.`;
    return judge.on('input', hook).warn(`${what} It sends ${missing.sent}.`, {
      hint: 'Read what this agent sends, as well or instead.',
      evidence: evidence('text', 'What the hook was given', firing.input, 1200),
    });
  });
}

/** Linux cannot open a socket by its path. The tap hands a hook files, which would hide that. */
export function socketUse(hook: Hook, [first]: Sighting[], { tree, judge }: HookEvidence): Check[] {
  const { sockets = [] } = first?.firing ?? {};
  const source = sockets.length > 0 ? sourceOfHook(tree, hook).replace(/^\s*(#|\/\/|\*\s).*$/gm, '') : '';
  const stream = sockets.find((name) => new RegExp(`(?<!-[a-z] )/dev/${name}\\b`).test(source));
  if (!stream) return [];
  return [
    judge.on('input', hook).warn(`It opens /dev/${stream}, which fails on Linux: ${judge.agent} makes that a socket.`, {
      hint: 'Use the stream that is already open: `cat`, `>&2`, or file descriptor 0.',
    }),
  ];
}
