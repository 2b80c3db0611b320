/** Chooses, from each hook's event and matcher, what will set it off. */

import type { HookBehaviour, Occasion, ToolKind } from '../../../agents/hook-behaviour.ts';
import type { Config } from '../../../capability/config.ts';
import { asText } from '../../../capability/document.ts';
import type { Hook } from '../../../capability/subject.ts';
import { TOOL_EVENTS, usualEvent } from '../../../lab/evidence/hook-output.ts';
import { ACTION_KINDS, aimsAt, EXTRA_KINDS, fits, isWildcard, kindOfTool } from '../../../lab/evidence/tool-names.ts';
import type { TakenAction } from './timeline.ts';

const HARMLESS_COMMAND = 'echo hello';
const SAMPLE_FILE = 'crosslab-sample.txt';
/** A hook on every tool gets these. */
const EVERYDAY: ToolKind[] = ['shell', 'read', 'write', 'edit'];

/** An action whose only purpose is to set hooks off. `target` is its command or its file. */
export interface Trigger extends Pick<TakenAction, 'fails' | 'stated' | 'guessed'> {
  kind: ToolKind;
  target: string;
  content?: string | undefined;
}

/** One agent's own format writes events in camel case. A subagent's `Stop` hook is run when the subagent stops. */
export function eventOf({ event, owner, handler, place }: Hook): string {
  if ((place || 'bash' in handler) && /^[a-z]+([A-Z]\w*)?$/.test(event) && handler.type !== 'function')
    return usualEvent(event.replace(/^./, (first) => first.toUpperCase()));
  return owner?.startsWith('subagent:') && event === 'Stop' ? 'SubagentStop' : usualEvent(event);
}

export function isOnTools(hook: Hook): boolean {
  return TOOL_EVENTS.includes(eventOf(hook));
}

/** The occasions that are known to cause a hook's event with a value that its matcher fits. */
export function occasionsOf(hook: Hook, { fires }: HookBehaviour): Occasion[] {
  const causes = (entry: string) => {
    const [event, value] = entry.split(':');
    return event === eventOf(hook) && (value === undefined || isOnTools(hook) || fits(hook.matcher, value));
  };
  return Object.entries(fires).flatMap(([occasion, entries]) => (entries.some(causes) ? (occasion as Occasion) : []));
}

/** The actions that should set off a hook on tools. */
export function triggersOf(hook: Hook, { tools }: HookBehaviour): Trigger[] {
  const { matcher, handler } = hook;
  const [, tool = '', pattern] = /^(\w+)(?:\((.*)\))?$/s.exec(asText(handler.if) ?? '') ?? [];
  const isNamed = (kind: ToolKind) => aimsAt(matcher, kind) || fits(matcher, tools[kind] ?? '\0');
  const named = isWildcard(matcher) ? EVERYDAY : [...ACTION_KINDS, ...EXTRA_KINDS].filter(isNamed);
  const ofCondition = kindOfTool(tool);
  const kinds = ofCondition && (isWildcard(matcher) || named.includes(ofCondition)) ? [ofCondition] : named;
  const fails = eventOf(hook) === 'PostToolUseFailure' || undefined;
  return kinds.flatMap((kind) =>
    fails && kind !== 'shell' && kind !== 'read' ? [] : { kind, target: targetOf(kind, pattern, fails), fails },
  );
}

/** `pattern` is that of an `if` condition, such as `git push *` or `src/*.ts`. */
function targetOf(kind: ToolKind, pattern: string | undefined, fails: boolean | undefined): string {
  if (kind !== 'shell') {
    const path = pattern
      ?.replace(/^\.?\/+/, '')
      .replace(/\*\*\//g, '')
      .replace(/\{([^,}]*)[^}]*\}/g, '$1')
      .replace(/\*+|\?/g, 'sample');
    return fails ? `missing/${path ?? SAMPLE_FILE}` : (path ?? SAMPLE_FILE);
  }
  const first = fails ? 'false' : pattern ? 'true' : HARMLESS_COMMAND;
  const words = pattern
    ?.replace(/:\*$/, '')
    .replace(/\*/g, 'hello')
    .replace(/[^\w\s./=:@-]/g, '');
  // The condition is tried on each command of a line, so the author's one need not run.
  return words ? `${first} ${fails ? '&&' : '||'} ${words}` : first;
}

/** What the first turn does for the hooks' sake, and then for what crosslab.yaml states. */
export function plannedTriggers(hooks: Hook[], behaviour: HookBehaviour | undefined, config: Config): Trigger[] {
  if (hooks.length === 0 || !behaviour) return [];
  const inTurn = hooks.filter(
    (hook) => isOnTools(hook) && !hook.owner?.startsWith('subagent:') && occasionsOf(hook, behaviour).includes('turn'),
  );
  const stated = [
    ...config.shell.map(({ run, blocked }) => ({ kind: 'shell' as const, target: run, blocked })),
    ...(['read', 'write', 'edit'] as const).flatMap((kind) =>
      config[kind].map(({ path, ...rest }) => ({ kind, target: path, ...rest })),
    ),
  ];
  return [
    ...distinct([
      { kind: 'shell', target: HARMLESS_COMMAND },
      ...inTurn.flatMap((hook) => triggersOf(hook, behaviour)),
    ]),
    ...stated.map(({ blocked, ...trigger }, place) => ({
      ...trigger,
      stated: { id: `${trigger.kind}:${trigger.target}`, blocked, place },
    })),
  ];
}

export function distinct(triggers: Trigger[]): Trigger[] {
  return [...new Map(triggers.map((it) => [[it.kind, it.target, it.fails].join(), it])).values()];
}
