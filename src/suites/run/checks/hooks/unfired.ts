/** Why a hook never ran. It fails only if the lab did what is known to set it off. */
import type { Hook } from '../../../../capability/subject.ts';
import type { Check } from '../../../../contract/report.ts';
import { normalize } from '../../../../lab/evidence/names.ts';
import { aimsAt, fits, isWildcard, kindOfTool, listedIn } from '../../../../lab/evidence/tool-names.ts';
import { unique } from '../../../../util/lists.ts';
import { didYouMean } from '../../../../util/spelling.ts';
import { listOf } from '../../../../util/text.ts';
import { eventOf, isOnTools, occasionsOf } from '../../hooks/plan.ts';
import { actionsIn, type TakenAction } from '../../hooks/timeline.ts';
import { stderrAbout } from '../judge.ts';
import { type HookEvidence, hookNameOf } from './scene.ts';

const BY_SCENARIO = 'Write a scenario for it: `crosslab test`.';
const SESSION_SOURCES = ['startup', 'resume', 'clear', 'compact', 'fork'];
/** Events that some agent has. Any other name is new, or misspelt. */
const KNOWN_EVENTS =
  /^(Setup|Notification|Permission(Request|Denied)|PostTool(UseFailure|Batch)|(Pre|Post)Compact|Subagent(Start|Stop)|UserPromptExpansion|MessageDisplay|Stop(Failure)?|Session(Start|End)|Task(Created|Completed)|TeammateIdle|InstructionsLoaded|ConfigChange|(Cwd|File)Changed|Worktree(Create|Remove)|Elicitation(Result)?|(Before|After)Model|BeforeToolSelection)$/;

export function unfiredChecks(hook: Hook, seen: HookEvidence): Check[] {
  const { behaviour, judge } = seen;
  const on = judge.on('used', hook);
  const event = eventOf(hook);
  const caused = Object.values(behaviour.fires).flatMap((entries) => entries.map((entry) => entry.split(':')[0] ?? ''));
  const events = unique([...caused, ...behaviour.otherEvents]);
  if (!events.includes(event)) {
    if (KNOWN_EVENTS.test(event))
      return [on.skip(`${judge.agent} has no ${hook.event} event.`, { cause: 'unsupported' })];
    const guess = didYouMean(event, events);
    return [
      guess
        ? neverRan(hook, seen, `It has no event named ${event}.`, guess.trim())
        : on.skip(`The lab does not know the event ${event}.`, { hint: BY_SCENARIO }),
    ];
  }
  if (!caused.includes(event))
    return [
      on.skip(`The lab cannot cause ${event}: it needs the terminal UI, an account or a real model.`, {
        hint: BY_SCENARIO,
      }),
    ];
  const ofSubagent = [...seen.main.subagents].find(([{ id }]) => id === hook.owner)?.[1].delegation?.child;
  if (hook.owner?.startsWith('subagent:') && !ofSubagent)
    return [on.skip(`It goes with ${hook.owner}, which did not run.`, { cause: 'not-reached' })];
  const isOffered = [...seen.main.skills].some(([{ id }, uses]) => id === hook.owner && uses.length > 0);
  if (hook.owner?.startsWith('skill:') && !isOffered)
    return [
      on.skip(`It starts with the use of ${hook.owner}, which the model was not offered.`, { hint: BY_SCENARIO }),
    ];
  const unset = seen.unsetSettings.find(({ written }) => JSON.stringify(hook.handler).includes(written));
  if (unset) {
    const hint = 'To test it as a user who has set that, give a value under `userConfig` in crosslab.yaml.';
    return [
      unset.fallback === undefined
        ? on.skip(`It takes ${unset.written}, which has no default.`, { hint })
        : neverRan(
            hook,
            seen,
            `It takes ${unset.written}, and until a user has set that, its default does not count here.`,
            hint,
          ),
    ];
  }
  if (isOnTools(hook)) return unfiredOnTools(hook, seen);
  if (event.startsWith('Subagent')) return [unfiredOnSubagents(hook, seen)];

  const held = seen.turns.some(({ occasion, finished }) => finished && occasionsOf(hook, behaviour).includes(occasion));
  // A skill's hooks start with its use, after the turn's prompt.
  const cameTooLate = hook.owner !== undefined && !['Stop', 'SessionStart'].includes(event);
  if (held && !cameTooLate) return [neverRan(hook, seen)];
  if (event === 'SessionStart' && !SESSION_SOURCES.some((source) => fits(hook.matcher, source)))
    return [neverRan(hook, seen, `Its matcher fits none of ${SESSION_SOURCES.join(', ')}.`)];
  const when = isWildcard(hook.matcher) ? event : `${event} for "${hook.matcher}"`;
  return [
    on.skip(`The lab cannot cause ${when} in ${judge.agent}${hook.owner ? ` while ${hook.owner} is in use` : ''}.`, {
      hint: BY_SCENARIO,
    }),
  ];
}

function neverRan(hook: Hook, { judge, main }: HookEvidence, why = '', hint?: string): Check {
  const usual = hook.owner?.startsWith('subagent:')
    ? "Agents may ignore the hooks of a subagent that comes in a plugin. Put them in the plugin's hooks file."
    : "Check the event's name, `async`, and the matcher: not every agent reads it as a regular expression.";
  return judge.on('used', hook).fail(`${judge.agent} never ran this hook. ${why}`.trim(), {
    cause: 'not-fired',
    hint: hint ?? usual,
    evidence: stderrAbout(main.transcript, 'hook', 'Hook', 'plugin'),
  });
}

function unfiredOnSubagents(hook: Hook, seen: HookEvidence): Check {
  const ran = actionsIn(seen.main).filter(({ delegation }) => delegation?.child);
  const name = hook.owner?.startsWith('subagent:') ? hook.owner.slice('subagent:'.length) : undefined;
  const meant = ran.find(({ names = [] }) => names.some((it) => (name ? it === name : fits(hook.matcher, it))));
  if (!meant) return seen.judge.on('used', hook).skip('No subagent that it is about was run.', { hint: BY_SCENARIO });
  const [offered = ''] = meant.names ?? [];
  return neverRan(hook, seen, name || fits(hook.matcher, offered) ? '' : `Here that subagent is named ${offered}.`);
}

/** The actions that were taken in the way that this hook's event needs, or with `ignoringOutcome` only tried. */
export function actionsFor(hook: Hook, { turns, behaviour }: HookEvidence, ignoringOutcome = false): TakenAction[] {
  const event = eventOf(hook);
  const counts = (action: TakenAction) => {
    if (event === 'PostToolUseFailure')
      return action.fails && behaviour.fires.turn?.includes(`${event}:${action.kind}`);
    if (action.fails || action.outcome?.result === undefined) return false;
    if (event === 'PermissionRequest') return action.asked;
    // Some agents refuse an action by their own rules before they ask any hook.
    return event === 'PreToolUse' ? action.done !== false : action.done && !action.outcome.isError;
  };
  const all = turns.filter(({ finished }) => finished).flatMap(actionsIn);
  const own = hook.owner?.startsWith('subagent:')
    ? all.flatMap(({ names, errand }) =>
        errand && names?.includes(hook.owner?.slice('subagent:'.length) ?? '') ? errand : [],
      )
    : all.filter(({ kind }) => !hook.owner || kind !== 'skill');
  return own.filter((action) => {
    const name = hookNameOf(action, behaviour);
    if (!name || action.kind === 'other' || !(ignoringOutcome || counts(action))) return false;
    return action.kind === 'tool'
      ? action.names?.some((it) => fits(hook.matcher, it))
      : fits(hook.matcher, name) || aimsAt(hook.matcher, action.kind);
  });
}

function unfiredOnTools(hook: Hook, seen: HookEvidence): Check[] {
  const { behaviour, judge, main } = seen;
  const { matcher = '' } = hook;
  const { skip } = judge.on('used', hook);
  const [taken] = actionsFor(hook, seen);
  if (taken && hook.handler.if !== undefined)
    return [
      skip(`Its \`if\` condition did not let ${taken.label} through.`, {
        hint: 'Name an action that it is for under `shell`, `read`, `write` or `edit` in crosslab.yaml.',
      }),
    ];
  const has = unique([
    ...Object.values(behaviour.tools),
    ...main.builtIns.filter((name) => !((kindOfTool(name) ?? '') in behaviour.tools)),
    ...[...main.tools.values()].map(({ name }) => name),
  ]);
  const names = `Its hooks see these tools: ${listOf(has, 40)}.`;
  if (taken) {
    const name = hookNameOf(taken, behaviour) ?? '';
    return [
      fits(matcher, name)
        ? neverRan(hook, seen, `It should have for ${taken.label}.`)
        : neverRan(hook, seen, `Its matcher, "${matcher}", does not fit ${name}, as that tool is named here.`, names),
    ];
  }
  const [tried] = actionsFor(hook, seen, true);
  if (tried)
    return [
      skip(`Nothing set it off: ${tried.label} was tried, and did not get as far as ${eventOf(hook)}.`, {
        hint: BY_SCENARIO,
      }),
    ];

  const uncalled = [...main.tools].find(([, { name }]) => fits(matcher, name));
  if (uncalled)
    return [
      skip(`It is for the tool ${uncalled[0].name}, which was not called.`, {
        hint: 'Add that tool under `calls` in crosslab.yaml.',
      }),
    ];
  const builtIn = [...has, ...(behaviour.uiTools ?? [])].find((name) => fits(matcher, name));
  if (builtIn || isWildcard(matcher))
    return [
      skip(`The lab cannot cause ${eventOf(hook)}${builtIn ? ` for ${builtIn}` : ''} in ${judge.agent}.`, {
        hint: BY_SCENARIO,
      }),
    ];

  const nothing = `Its matcher, "${matcher}", fits no tool that ${judge.agent} has.`;
  if (/mcp_/.test(matcher)) {
    const isOwn = [...main.tools.keys()].some(({ server }) => normalize(matcher).includes(normalize(server)));
    return [
      isOwn
        ? neverRan(hook, seen, nothing, names)
        : skip('It is for the tools of an MCP server that did not run here.', { hint: BY_SCENARIO }),
    ];
  }
  const guess = listedIn(matcher)
    .flatMap((word) => (kindOfTool(word) || /^(Multi|Notebook)/.test(word) ? [] : didYouMean(word, has)))
    .find(Boolean);
  if (guess) return [neverRan(hook, seen, nothing, guess + names)];
  return [
    judge.on('matcher', hook).warn(nothing, { hint: names }),
    skip('No tool that it is for can be called.', { cause: 'unsupported' }),
  ];
}
