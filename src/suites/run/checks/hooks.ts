import { type Hook, partsOf, type Subject } from '../../../capability/subject.ts';
import type { Check } from '../../../contract/report.ts';
import { arrival, SentText, sampleLines } from '../../../lab/evidence/arrival.ts';
import { type Firing, intentOf, usualEvent } from '../../../lab/evidence/hook-output.ts';
import { visibleText } from '../../../lab/evidence/seen.ts';
import { HookTaps } from '../../../lab/install/hook-taps.ts';
import { evidence, type Verdicts, verdicts } from '../../../util/checks.ts';
import { isCaused } from '../agenda.ts';
import type { Observation, ShellRun } from '../observe.ts';
import { RUNTIME_HINT } from '../runtimes.ts';
import { type Judge, stderrAbout } from './judge.ts';

function output({ code, stdout, stderr }: Firing) {
  return evidence(
    'stderr',
    `The hook's output (exit ${code ?? 'unknown'})`,
    `${stdout}\n${stderr}`.trim() || '(none)',
    1200,
  );
}

/** `elsewhere` is the text that the first request has from other sources than hooks. */
export function hookCheck(hook: Hook, firings: Firing[], main: Observation, judge: Judge, elsewhere = ''): Check {
  const { agent } = judge;
  const on = judge.on('used', hook);
  if (!HookTaps.canWatch(hook)) return on.skip('The lab can watch only hooks that are shell commands.');
  if (firings.length === 0) {
    if (!isCaused(hook))
      return on.skip('Nothing in the ladder sets off this event and matcher.', {
        hint: 'Write a scenario for it: `crosslab test`.',
      });
    if (usualEvent(hook.event) === 'PostToolUse' && !main.shell.some(({ ran }) => ran)) {
      return on.skip('Every command was blocked before it ran, so nothing set off this hook.');
    }
    return on.fail(`${agent} never ran this hook.`, {
      cause: 'not-fired',
      hint: "Check the event's name, `async`, and the matcher: not every agent reads it as a regular expression.",
      evidence: stderrAbout(main.transcript, 'hook', 'Hook'),
    });
  }
  const broken = firings.find((firing) => isBroken(firing, hook));
  if (broken) return brokenHook(on, broken, agent);

  const done = ['It fired.'];
  const shown = [];
  for (const firing of firings) {
    const { blocks, context } = intentOf(firing, hook.event);
    const step = main.shell.find(({ witness }) => firing.input.includes(witness));
    if (blocks && step && usualEvent(hook.event) === 'PreToolUse') {
      const hint = 'Exit with code 2 to block: agents differ in the JSON that they heed.';
      if (step.ran)
        return on.fail(`The hook refused \`${step.run}\`, and ${agent} ran it anyway.`, {
          cause: 'agent',
          hint,
          evidence: output(firing),
        });
      done.push(`It blocked \`${step.run}\`.`);
      shown.push(...evidence('request', 'What came back', step.outcome.result ?? '', 600));
    } else if (context.trim()) {
      const sent = sentAfter(hook, step, main, elsewhere);
      if (!sent) continue;
      const { state, evidence } = arrival(sampleLines(context), 'Its context in the request', sent);
      const hint =
        'Agents differ: most read plain text or hookSpecificOutput.additionalContext, some only a top-level additionalContext.';
      if (state === 'absent')
        return on.fail(`The hook fired, but ${agent} kept its context from the model.`, {
          cause: 'agent',
          hint,
          evidence: output(firing),
        });
      if (state === 'cut')
        return on.warn(`${agent} passed on only part of its context.`, { hint: 'Shorten it.', evidence });
      done.push('Its context reached the model.');
      shown.push(...evidence);
    }
  }
  return on.pass([...new Set(done)].join(' '), { evidence: shown.slice(0, 3) });
}

/** What the agent added for the model right after a firing. The same text from a later skill or result proves nothing. */
function sentAfter(
  { event }: Hook,
  step: ShellRun | undefined,
  main: Observation,
  elsewhere: string,
): SentText | undefined {
  if (['SessionStart', 'UserPromptSubmit'].includes(usualEvent(event)))
    return new SentText(visibleText(main.transcript.request), elsewhere);
  return step && new SentText(`${step.outcome.result}\n${step.outcome.alongside}`);
}

/** Exit code 2 is a refusal, but it is also how Python reports a missing script, and shells a syntax error. */
function isBroken({ code, stderr }: Firing, { event, handler }: Hook): boolean {
  if (code === undefined) return !handler.async;
  if (code !== 2) return code !== 0;
  return event === 'SessionStart' || /can't open file|cannot open|syntax error|unexpected EOF/i.test(stderr);
}

function brokenHook(on: Verdicts, firing: Firing, agent: string): Check {
  const evidence = output(firing);
  if (firing.code === undefined || firing.code === 143) {
    return on.fail(`${agent} stopped the hook before it ended.`, {
      hint: 'Check its `timeout`: some agents read seconds, others milliseconds.',
      evidence,
    });
  }
  const program =
    firing.code === 127
      ? /: '?([\w.-]+)'?: (command not found|not found|No such file)/.exec(firing.stderr)?.[1]
      : undefined;
  if (program) {
    return on.error(`Runtime missing: the sandbox has no \`${program}\`.`, {
      cause: 'runtime-missing',
      hint: RUNTIME_HINT,
      evidence,
    });
  }
  return on.fail(`The hook fired and exited with code ${firing.code}.`, {
    cause: 'crashed',
    hint: "Its output says why. A path that starts at / often means that this agent does not set the plugin's root variable.",
    evidence,
  });
}

/** A command that must be blocked, in a subject that has no hook to block it. */
export function strayBlocks({ config, parts, plugin }: Subject): Check[] {
  if (plugin || partsOf(parts, 'hook').length > 0) return [];
  const details = { hint: 'Check where the hooks file is, or take the command out of `shell`.' };
  return config.shell
    .filter(({ blocked }) => blocked)
    .map(({ run }) =>
      verdicts('used', `shell:${run}`).fail('crosslab.yaml wants it blocked, but no hook was found.', details),
    );
}

/** The author's own word on which commands are blocked. */
export function shellCheck({ run, blocked, ran, outcome, witness }: ShellRun, firings: Map<Hook, Firing[]>): Check {
  const on = verdicts('used', `shell:${run}`);
  const seen = { evidence: evidence('request', 'What came back', outcome.result ?? '', 1200) };
  const details = { ...seen, hint: "Check the hook's matcher, and `shell` in crosslab.yaml." };
  if (ran)
    return blocked
      ? on.fail('It ran, but a hook should have blocked it.', details)
      : on.pass('It ran, as expected.', seen);

  const onIt = [...firings].flatMap(([hook, runs]) =>
    usualEvent(hook.event) === 'PreToolUse'
      ? runs.filter(({ input }) => input.includes(witness)).map((firing) => ({ hook, firing }))
      : [],
  );
  const refusals = onIt.filter(({ hook, firing }) => intentOf(firing, hook.event).holdsBack);
  const crashed = onIt.some(({ hook, firing }) => isBroken(firing, hook));
  if (!blocked && (refusals.length > 0 || crashed)) return on.fail('A hook kept it from running.', details);
  if (refusals.some(({ hook, firing }) => !isBroken(firing, hook)))
    return on.pass('It was blocked, as expected.', seen);
  if (blocked && onIt.length > 0 && [...firings.keys()].every(HookTaps.canWatch)) {
    const how = crashed
      ? 'a hook crashed on it'
      : 'the agent stopped it by its own rules, after the hooks had let it pass';
    return on.fail(`No hook refused it. It did not run only because ${how}.`, details);
  }
  return on.skip('It did not run, but no hook was seen to refuse it.', {
    ...seen,
    hint: 'Agents refuse some commands by their own rules. Name a milder one under `shell`.',
  });
}
