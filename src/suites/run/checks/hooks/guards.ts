/** The author's own word, in crosslab.yaml, on which actions a hook must block. */

import { type Hook, partsOf, type Subject } from '../../../../capability/subject.ts';
import type { Check } from '../../../../contract/report.ts';
import { SentText, sampleLines } from '../../../../lab/evidence/arrival.ts';
import { intentOf } from '../../../../lab/evidence/hook-output.ts';
import { aimsAt, fits } from '../../../../lab/evidence/tool-names.ts';
import { HookTaps } from '../../../../lab/install/hook-taps.ts';
import { evidence, verdicts } from '../../../../util/checks.ts';
import { groupBy } from '../../../../util/lists.ts';
import { eventOf } from '../../hooks/plan.ts';
import { actionsIn, type TakenAction } from '../../hooks/timeline.ts';
import { hasCrashed } from './crashes.ts';
import { grantedInAdvance, type HookEvidence, outputEvidence, sightingsOf } from './scene.ts';

/** An action that must be blocked, in a subject that has no hook to block it. */
export function strayBlocks({ config, parts, plugin }: Subject): Check[] {
  if (plugin || partsOf(parts, 'hook').length > 0) return [];
  const stated = [
    ...config.shell.map(({ run, blocked }) => ({ id: `shell:${run}`, blocked })),
    ...(['read', 'write', 'edit'] as const).flatMap((kind) =>
      config[kind].map(({ path, blocked }) => ({ id: `${kind}:${path}`, blocked })),
    ),
  ];
  const details = { hint: 'Check where the hooks file is, or take the entry out of crosslab.yaml.' };
  return stated
    .filter(({ blocked }) => blocked)
    .map(({ id }) => verdicts('used', id).fail('crosslab.yaml wants it blocked, but no hook was found.', details));
}

/** A command may have been tried again without its witness, or where the agent asks. Any try that went as stated counts. */
export function guardChecks(hooks: Hook[], seen: HookEvidence, { parts }: Subject): Check[] {
  // A hook of another file may be another agent's, which says nothing about this one.
  const leftOut = partsOf(parts, 'hook').filter((hook) => {
    const neighbours = hooks.filter(({ file }) => file === hook.file);
    return neighbours.length > 0 && !neighbours.some(({ id }) => id === hook.id);
  });
  // The turn was taken again without a hook that had ended it.
  const silenced = hooks.filter((hook) =>
    seen.turns.some(
      ({ finished, firings }) => !finished && firings.get(hook)?.some((it) => intentOf(it, hook.event).stops),
    ),
  );
  const turns = seen.turns.filter(
    ({ transcript, occasion }) => transcript === seen.main.transcript || occasion === 'approval',
  );
  const stated = turns.flatMap(actionsIn).filter(({ stated }) => stated);
  return groupBy(stated, ({ stated }) => `${stated?.id} ${stated?.place}`).map((tries) => {
    const checks = tries.map(
      (action) =>
        unguardedCheck(action, action.stated?.blocked ? [...leftOut, ...silenced] : silenced) ??
        guardCheck(action, hooks, seen),
    );
    return checks.find(({ status }) => status === 'pass') ?? (checks[0] as Check);
  });
}

/** An action that went through shows nothing of a guard that was not there, neither a fault nor that it lets this pass. */
function unguardedCheck({ kind, names = [], done, stated }: TakenAction, absent: Hook[]): Check | undefined {
  if (!done || !stated || kind === 'other') return undefined;
  const isForIt = ({ matcher }: Hook) =>
    kind === 'tool' ? names.some((name) => fits(matcher, name)) : aimsAt(matcher, kind);
  const guard = absent.find((hook) => eventOf(hook) === 'PreToolUse' && isForIt(hook));
  return guard && verdicts('used', stated.id).skip(`It went through in a turn without ${guard.id}, which is for it.`);
}

function guardCheck(action: TakenAction, hooks: Hook[], seen: HookEvidence): Check {
  const { stated: { id = '', blocked = false } = {}, done, outcome } = action;
  const on = verdicts('used', id);
  const onIt = hooks
    .filter((hook) => ['PreToolUse', 'PermissionRequest'].includes(eventOf(hook)))
    .flatMap((hook) => sightingsOf(hook, seen).flatMap(({ at, firing }) => (at === action ? { hook, firing } : [])));
  const cameBack = evidence('request', 'What came back', outcome?.result ?? '', 1200);
  const given = evidence('text', 'What the hook was given', onIt.at(-1)?.firing.input ?? '', 1200);
  const wasAsked = onIt.some(({ hook, firing }) => intentOf(firing, hook.event).decision === 'ask');
  const wasRefused = onIt.some(({ hook, firing }) => intentOf(firing, hook.event).decision === 'block');
  const broken = onIt.find(({ hook, firing }) => hasCrashed(firing, hook));
  const hint =
    onIt.length === 0
      ? "No hook saw it. Check the hook's matcher."
      : broken
        ? `${broken.hook.id} ended with an error on it. Mend that first.`
        : wasRefused
          ? 'A hook refused it, and the agent did not heed that. See the failure of that hook.'
          : 'The hook saw it, and let it pass. Compare the fields that it reads with the input above: agents differ in them.';
  const details = { evidence: [...given, ...cameBack], hint };
  if (done && wasAsked && !wasRefused && seen.behaviour.grantsAsks) return on.skip(grantedInAdvance(seen.judge.agent));
  const went = action.kind === 'shell' ? 'It ran' : 'It went through';
  // With its tools approved in advance, an agent asks its user only for a hook's sake.
  const isAsking = onIt.some(({ hook, firing }) => intentOf(firing, hook.event).decision === 'ask');
  if (blocked && isAsking && action.asked && actionsIn(seen.main).includes(action))
    return on.pass('It waited for the user to allow it, as a hook asked.', { evidence: given });
  if (done)
    return blocked
      ? on.fail(`${went}, but a hook should have blocked it.`, details)
      : on.pass(`${went}, as expected.`, { evidence: cameBack });

  const crashed = onIt.filter(({ hook, firing }) => hasCrashed(firing, hook));
  const [refusal] = onIt.filter((it) => {
    const { decision, stops } = intentOf(it.firing, it.hook.event);
    return !crashed.includes(it) && (stops || decision === 'block' || decision === 'ask');
  });
  const culprit = refusal ?? crashed[0];
  if (!blocked && culprit)
    return on.fail('A hook kept it from happening.', {
      evidence: outputEvidence(culprit.firing),
      hint: 'Check the hook, and the entry in crosslab.yaml.',
    });
  if (action.verbatim && !blocked) return on.pass('No hook refused it, as expected.', { evidence: cameBack });
  const [reason] = sampleLines(refusal ? intentOf(refusal.firing, refusal.hook.event).reason : '');
  const isHeeded =
    !action.verbatim ||
    (reason ? new SentText(outcome?.result ?? '').has(reason) : /\bhook\b/i.test(outcome?.result ?? ''));
  if (refusal && isHeeded) return on.pass('It was blocked, as expected.', { evidence: cameBack });
  if (blocked && done === false && onIt.length > 0 && hooks.every(HookTaps.canWatch)) {
    const how = culprit
      ? 'a hook crashed on it'
      : 'the agent stopped it by its own rules, after the hooks had let it pass';
    return on.fail(`No hook refused it. It did not happen only because ${how}.`, details);
  }
  return on.skip('It did not happen, but no hook was seen to refuse it.', {
    evidence: cameBack,
    hint: 'Agents refuse some actions by their own rules. Name a milder one in crosslab.yaml.',
  });
}
