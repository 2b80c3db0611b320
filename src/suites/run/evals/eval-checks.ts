import type { Eval } from '../../../capability/evals.ts';
import type { Check } from '../../../contract/report.ts';
import { evidence, verdicts } from '../../../util/checks.ts';
import { plural } from '../../../util/text.ts';
import { describeRate, percent, rateOf } from './rate.ts';
import type { EvalTrial } from './trial.ts';

const expectsOutput = ({ text = [], files = {} }: Eval) => text.length + Object.keys(files).length > 0;

/** Undefined where the eval does not care. */
export function triggerOf(spec: Eval): boolean | undefined {
  return spec.trigger ?? (expectsOutput(spec) && !spec.part ? undefined : true);
}

/** The verdicts on one prompt's trials. Each carries its figures as `measured`. */
export function evalChecks(part: string, spec: Eval, trials: EvalTrial[]): Check[] {
  const finished = (withSubject: boolean) => trials.filter((it) => !it.error && it.withSubject === withSubject);
  const [treated, control] = [finished(true), finished(false)];
  const checks = [trialsCheck(part, trials, treated, control)];
  if (treated.length === 0) return checks;

  const rated = (id: string, good: (trial: EvalTrial) => boolean, did: string, compare: boolean): Check => {
    const rate = rateOf(treated.map(good));
    const without = compare && control.length > 0 ? rateOf(control.map(good)) : undefined;
    const message = `${did} in ${describeRate(rate)}${without ? `; without the subject, in ${describeRate(without)}` : ''}.`;
    const miss = treated.find((trial) => !good(trial));
    const details = {
      evidence: miss ? evidence('exchange', 'A trial that missed', [...miss.unmet, miss.log].join('\n')) : [],
    };
    const { pass, fail, error } = verdicts(id, part);
    const lost = trials.filter((it) => it.error && it.withSubject).length;
    // Lost trials could have gone either way, so a verdict stands only if they could not have changed it.
    const reaches = (hits: number) => hits / (rate.trials + lost) >= spec.minRate;
    const verdict = reaches(rate.hits)
      ? pass(message, details)
      : reaches(rate.hits + lost)
        ? error(message, { ...details, hint: 'Too few trials finished to tell.' })
        : fail(message, { ...details, hint: `The eval asks for at least ${percent(spec.minRate)}.` });
    return { ...verdict, measured: { with: rate, without } };
  };

  const trigger = triggerOf(spec);
  const uses = ({ used }: EvalTrial) => (spec.part ? used.includes(spec.part) : used.length > 0);
  const what = spec.part ?? 'the subject';
  if (trigger === true) checks.push(rated('triggered', uses, `The model used ${what}`, false));
  if (trigger === false) checks.push(rated('not-triggered', (it) => !uses(it), `The model left ${what} alone`, false));
  if (expectsOutput(spec))
    checks.push(rated('expected-output', ({ unmet }) => unmet.length === 0, 'The output was as expected', true));
  return checks;
}

function trialsCheck(part: string, trials: EvalTrial[], treated: EvalTrial[], control: EvalTrial[]): Check {
  const total = (list: EvalTrial[], side: 'input' | 'output') =>
    list.reduce((sum, { tokens }) => sum + tokens[side], 0);
  const mean = (list: EvalTrial[]) =>
    list.length === 0
      ? undefined
      : {
          input: Math.round(total(list, 'input') / list.length),
          output: Math.round(total(list, 'output') / list.length),
        };
  const measured = {
    with: mean(treated),
    without: mean(control),
    total: { input: total(trials, 'input'), output: total(trials, 'output') },
  };
  const { pass, error } = verdicts('trials', part);
  const lost = trials.flatMap((trial) => trial.error ?? []);
  const [first] = lost;
  if (first) {
    const message = `${lost.length} of ${plural(trials.length, 'trial')} did not finish. ${first.message}`;
    return { ...error(message, first.hint ? { hint: first.hint } : {}), measured };
  }
  const costs = (['with', 'without'] as const).flatMap((arm) => {
    const cost = measured[arm];
    return cost ? `${cost.input.toLocaleString('en')} in and ${cost.output.toLocaleString('en')} out ${arm}` : [];
  });
  return { ...pass(`${plural(trials.length, 'trial')}; tokens a trial: ${costs.join(', ')} the subject.`), measured };
}
