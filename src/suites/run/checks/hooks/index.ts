/** The checks of one hook: that it fired, that what it asked for happened, and that it got the input which it reads. */

import { isBuiltin } from 'node:module';
import { missingScriptOf } from '../../../../capability/hook-source.ts';
import { type Hook, isFunction } from '../../../../capability/subject.ts';
import type { Check, Evidence } from '../../../../contract/report.ts';
import { modeOf } from '../../../../lab/conversation/transcript.ts';
import { type Firing, intentOf } from '../../../../lab/evidence/hook-output.ts';
import { EXTRA_KINDS, fits, kindOfTool, listedIn } from '../../../../lab/evidence/tool-names.ts';
import { HookTaps } from '../../../../lab/install/hook-taps.ts';
import { evidence, worstOf } from '../../../../util/checks.ts';
import { asRecord, parseJson } from '../../../../util/json.ts';
import { unique } from '../../../../util/lists.ts';
import { clip, listOf, plural } from '../../../../util/text.ts';
import { isGuard } from '../../hooks/guesses.ts';
import { eventOf, isOnTools } from '../../hooks/plan.ts';
import type { HookTurn, TakenAction } from '../../hooks/timeline.ts';
import { crashCheck, hasCrashed, isOwnFault } from './crashes.ts';
import { effectsOf } from './effects.ts';
import { isAsked, missedInputs, socketUse } from './input.ts';
import { type HookEvidence, hookNameOf, outputEvidence, type Sighting, sightingsOf } from './scene.ts';
import { actionsFor, unfiredChecks } from './unfired.ts';

const SHOWN_FIRINGS = 6;
/** A hook that has sent the agent back this often, and does so again, is not waiting for anything that a turn can do. */
const ENDLESS = 6;
const PACKAGE_IMPORT = /^\s*import\s+(?!type\b)[^;]*?from\s+["'](?!bun\b|\.)([^"']+)/gm;

export function hookChecks(hook: Hook, seen: HookEvidence): Check[] {
  const on = seen.judge.on('used', hook);
  if (!HookTaps.canWatch(hook))
    return [on.skip(`The lab can watch only a hook with a \`command\` for a POSIX shell. ${whatItIs(hook)}`)];
  const sightings = sightingsOf(hook, seen).filter(
    ({ at, firing }) =>
      typeof at === 'string' ||
      !at.guessed ||
      !hasCrashed(firing, hook) ||
      (isGuard(hook, seen.tree) && isOwnFault(firing)),
  );
  if (sightings.length === 0) {
    const imports = isFunction(hook) ? [...seen.tree.text(hook.file).matchAll(PACKAGE_IMPORT)] : [];
    const needed = imports.map(([, name = '']) => name).find((name) => !isBuiltin(name));
    const hint = 'List `[npm, install]` under `prepare` in crosslab.yaml.';
    return needed
      ? [on.skip(`It did not run, perhaps since its plugin imports ${needed}, which a cell cannot fetch.`, { hint })]
      : unfiredChecks(hook, seen);
  }

  const firings = firingsEvidence(sightings);
  const told = (check: Check, { turn }: Sighting): Check => ({
    ...check,
    evidence: [...check.evidence, ...firings],
    ...modeOf(turn.transcript),
  });
  const crash = sightings.find(({ firing }) => hasCrashed(firing, hook));
  if (crash) {
    const stopped = crash.action?.done === false && eventOf(hook) === 'PreToolUse' ? crash.action.label : undefined;
    return [told(crashCheck(on, crash.firing, stopped, hook, seen), crash)];
  }
  const endless = sightings.findLast(({ turn }) => neverLetsGo(hook, turn));
  if (endless) {
    const { transcript, firings: all } = endless.turn;
    const end = transcript.cutOff ? 'the lab ended the agent' : `${seen.judge.agent} gave up`;
    const hint = 'Exit with 0 when `stop_hook_active` is true in its input.';
    return [
      told(
        on.fail(
          `It never lets the agent stop: it refused ${plural(all.get(hook)?.length ?? 0, 'time')} in one turn, until ${end}.`,
          { hint, cause: 'endless' },
        ),
        endless,
      ),
    ];
  }

  const effects = sightings.flatMap((sighting) =>
    effectsOf(hook, sighting, seen).map((effect) => ({ ...effect, sighting })),
  );
  const passed = effects.filter(({ status }) => status === 'pass');
  const judged = (check: Check, sighting: Sighting): Check => ({
    ...told(check, sighting),
    effects: unique(passed.map(({ kind }) => kind)),
  });
  const misses = missedInputs(hook, sightings, seen);
  const input = [...socketUse(hook, sightings, seen), ...misses].slice(0, 1);
  const others = [...input, ...partlyFired(hook, sightings, seen)];
  const worst = worstOf(effects);
  const [first] = sightings as [Sighting];
  if (worst && worst.status !== 'pass') {
    const { status, message, hint, sighting, evidence: shown = [] } = worst;
    const details = {
      ...(hint && { hint }),
      ...(status === 'fail' && { cause: 'agent' }),
      evidence: [...outputEvidence(sighting.firing), ...shown],
    };
    return [...others, judged(on[status](message, details), sighting)];
  }
  const asked = sightings.filter((it) => isAsked(hook, it));
  if (!worst && misses.length > 0 && misses.length === asked.length)
    return [...others, judged(on.skip('It fired, but without the input that it reads, and did nothing.'), first)];
  const occasions = listOf(
    unique(sightings.flatMap(({ action }) => (isOnTools(hook) && action ? action.label : []))),
    3,
  );
  const message = unique([
    occasions ? `It fired for ${occasions}.` : 'It fired.',
    ...passed.map((it) => it.message),
    ...sightings.flatMap(({ firing }) => toldToUser(firing)),
  ]).slice(0, 5);
  if (passed.length === 0 && sightings.every(({ firing }) => firing.code === undefined || firing.code === 143)) {
    const cut = `It fired, and ${seen.judge.agent} ended before it did.`;
    return [
      ...others,
      judged(on.pass(cut, { cause: 'unproven', hint: 'An agent that is ending waits a moment at most.' }), first),
    ];
  }
  // A command may test for its script, and exit with 0 if that is missing.
  const isIdle = passed.length === 0 && sightings.every(({ firing }) => firing.stdout === '');
  const absent = isIdle && !seen.isPrepared && missingScriptOf(seen.tree, hook);
  if (absent) {
    const idle = `${message[0]} It did nothing, and the subject does not have ${absent}, which it names.`;
    return [
      ...others,
      judged(on.warn(idle, { cause: 'unproven', hint: 'Correct the path, or ship that file.' }), first),
    ];
  }
  if (passed.length === 0 && isGuard(hook, seen.tree)) {
    const hint =
      'Name an action that it must block under `shell`, `read`, `write`, `edit` or `calls` in crosslab.yaml.';
    const quiet = on.pass(`${message[0]} It refused nothing, so its refusal is unproven.`, { cause: 'unproven', hint });
    return [...others, judged(quiet, first)];
  }
  return [
    ...others,
    judged(on.pass(message.join(' '), { evidence: passed.flatMap((it) => it.evidence ?? []).slice(0, 3) }), first),
  ];
}

/** No request holds this, and it may be all that says why a hook did nothing. */
function toldToUser({ stdout }: Firing): string[] {
  const { systemMessage } = asRecord(parseJson(stdout));
  return typeof systemMessage === 'string' && systemMessage ? [`It told the user: "${clip(systemMessage, 200)}"`] : [];
}

function whatItIs({ handler: { type } }: Hook): string {
  return type === 'command' ? 'This one has none.' : `This one is of the type "${type}".`;
}

export function neverLetsGo(hook: Hook, { firings }: HookTurn): boolean {
  const newest = (firings.get(hook) ?? []).slice(-ENDLESS);
  const holdsOn = newest.every((firing) => {
    const { decision, context } = intentOf(firing, hook.event);
    return (
      (decision === 'block' || context !== '') &&
      (eventOf(hook) === 'Stop' || /"stop_hook_active": ?true/.test(firing.input))
    );
  });
  return /^(Subagent)?Stop$/.test(eventOf(hook)) && newest.length === ENDLESS && holdsOn;
}

/** A matcher may list several tools, and fit only some of them in this agent. */
function partlyFired(hook: Hook, sightings: Sighting[], seen: HookEvidence): Check[] {
  if (!isOnTools(hook) || hook.handler.if !== undefined || hook.handler.once) return [];
  const listed = listedIn(hook.matcher).map(kindOfTool);
  const names = new Set(sightings.flatMap(({ action }) => (action ? hookNameOf(action, seen.behaviour) : [])));
  // An agent may refuse the made-up arguments of a search or a fetch before it asks any hook.
  const mayBeRefused = (action: TakenAction) =>
    EXTRA_KINDS.some((kind) => kind === action.kind) && fits(hook.matcher, hookNameOf(action, seen.behaviour) ?? '');
  const missed = actionsFor(hook, seen)
    .filter((action) => !mayBeRefused(action))
    .find((action) => listed.some((kind) => kind === action.kind) && !names.has(hookNameOf(action, seen.behaviour)));
  if (!missed) return [];
  const name = hookNameOf(missed, seen.behaviour);
  return [
    seen.judge
      .on('matcher', hook)
      .warn(`It did not fire for ${missed.label}, which ${seen.judge.agent} calls ${name}.`, {
        hint: `Add ${name} to its matcher.`,
      }),
  ];
}

/** Each firing's input and output, and the variables once. Those that printed something or did not exit with 0 come first. */
function firingsEvidence(sightings: Sighting[]): Evidence[] {
  const isTelling = ({ firing }: Sighting) => Number(firing.code !== 0 || firing.stdout !== '');
  const chosen = sightings.toSorted((a, b) => isTelling(b) - isTelling(a)).slice(0, SHOWN_FIRINGS);
  const shown = chosen.flatMap((sighting) => {
    const { input, stdout, stderr, code } = sighting.firing;
    const pieces = { Input: input, Output: stdout || '(none)', Stderr: stderr, Exit: `${code ?? 'unknown'}` };
    const text = Object.entries(pieces).flatMap(([name, piece]) =>
      piece ? `${name}: ${clip(piece.trim(), 1000)}` : [],
    );
    return evidence('text', `Firing ${sightings.indexOf(sighting) + 1} of ${sightings.length}`, text.join('\n'));
  });
  return [...shown, ...evidence('text', 'The variables that the agent gave it', sightings[0]?.firing.env ?? '', 2000)];
}
