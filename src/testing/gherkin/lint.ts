import { LabError } from '../../contract/errors.ts';
import type { Check } from '../../contract/report.ts';
import { verdicts } from '../../util/checks.ts';
import type { Feature, GherkinScenario, GherkinStep } from './parse.ts';
import type { Steps } from './steps.ts';

const PAGE_CALLS = [
  ...['querySelector', 'querySelectorAll', 'getElementById', 'evaluate', 'addInitScript', 'dispatchEvent'],
  ...['localStorage', 'sessionStorage', 'getContext', 'setContext', 'newContext', 'showModal'],
  ...['callJsonApi', 'chat_create', 'Alpine', 'x-(?:data|show|if|text|model|on)'],
];
const SELECTORS = [
  /(?<=^|[\s"'`(])#[a-z][\w-]*/i,
  /(?<=^|[\s"'`(])\.[a-z]\w*(?:-\w+)+(?![\w./-]*[/.]\w)/i,
  /\[(?:data-|aria-|class=|id=)/,
];
const MECHANICS = [new RegExp(`\\b(?:${PAGE_CALLS.join('|')})\\b`), ...SELECTORS];
const BEHAVIOUR = /\bBEH-\d+\b/g;

export interface LintOptions {
  /** A behaviour spec, each of whose `BEH-n` must be named by a scenario that runs. */
  spec?: { file: string; text: string } | undefined;
  /** Steps whose arguments are data, such as a shell command, and so cannot be mechanics. */
  isData?: ((step: GherkinStep) => boolean) | undefined;
}

/** The findings, as failed checks: `mechanics`, `skip-reason`, `has-assertion` and `traced`. */
export function lintFeatures(features: Feature[], { spec, isData }: LintOptions = {}): Check[] {
  const scenarios = features.flatMap((feature) => feature.scenarios);
  return distinct([
    ...features.flatMap(emptyFindings),
    ...scenarios.flatMap((scenario) => [...mechanicsFindings(scenario, isData), ...honestyFindings(scenario)]),
    ...(spec ? untraced(spec, scenarios) : []),
  ]);
}

/** Steps that match no definition, or several, as failed `step-defined` checks. */
export function undefinedSteps<World>(scenario: GherkinScenario, steps: Steps<World>): Check[] {
  return scenario.steps.flatMap((step) => {
    try {
      steps.bind(step);
      return [];
    } catch (error) {
      if (!(error instanceof LabError)) throw error;
      return [finding('step-defined', scenario.file, step.line, error.message, error.hint ?? '')];
    }
  });
}

/** A background's step, or an outline's, is reported once. */
export function distinct(findings: Check[]): Check[] {
  return [...new Map(findings.map((check) => [JSON.stringify([check.location, check.message]), check])).values()];
}

function finding(id: string, file: string, line: number, message: string, hint: string): Check {
  return verdicts(id, `feature:${file}`, { file, line }).fail(message, { hint });
}

function emptyFindings({ file, scenarios, emptyOutlines }: Feature): Check[] {
  const empty = scenarios.length + emptyOutlines.length === 0;
  return [
    ...(empty ? [finding('has-assertion', file, 1, 'The file has no scenario.', 'Add one after "Scenario:".')] : []),
    ...emptyOutlines.map((line) =>
      finding('has-assertion', file, line, 'The outline never runs.', 'Add an example row.'),
    ),
  ];
}

function mechanicsFindings({ file, steps }: GherkinScenario, isData: LintOptions['isData']): Check[] {
  return steps.flatMap((step) => {
    const [found] = isData?.(step) ? [] : MECHANICS.flatMap((pattern) => pattern.exec(step.text) ?? []);
    const hint = 'Say what the user does or sees, and move this into the step definition.';
    return found ? [finding('mechanics', file, step.line, `The step holds mechanics: ${found}`, hint)] : [];
  });
}

function honestyFindings({ file, line, name, skip, steps }: GherkinScenario): Check[] {
  if (skip) {
    const hint = 'Give the reason in a comment next to the tag.';
    return skip.reason ? [] : [finding('skip-reason', file, line, `"${name}" is skipped with no reason.`, hint)];
  }
  if (steps.some(({ asserts }) => asserts)) return [];
  return [finding('has-assertion', file, line, `"${name}" asserts nothing.`, 'Add a Then step.')];
}

function untraced({ file, text }: { file: string; text: string }, scenarios: GherkinScenario[]): Check[] {
  const real = scenarios.filter(({ skip, steps }) => !skip && steps.some(({ asserts }) => asserts));
  const named = new Set(real.flatMap(({ name, tags, notes }) => [name, ...tags, ...notes].join(' ').match(BEHAVIOUR)));
  const firstLines = new Map<string, number>();
  for (const [at, line] of text.split('\n').entries()) {
    for (const id of line.match(BEHAVIOUR) ?? []) if (!firstLines.has(id)) firstLines.set(id, at + 1);
  }
  if (firstLines.size === 0) {
    return [finding('traced', file, 1, 'The spec names no behaviour.', 'Number them BEH-1, BEH-2 and so on.')];
  }
  return [...firstLines]
    .filter(([id]) => !named.has(id))
    .map(([id, line]) =>
      finding('traced', file, line, `No scenario that runs covers ${id}.`, `Tag the scenario that does with @${id}.`),
    );
}
