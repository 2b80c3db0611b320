import { LabError } from '../../contract/errors.ts';
import { didYouMean } from '../../util/spelling.ts';

/**
 * `explains`: this fault can make any agent drop, cut or misread a part. `quirk`: it trips only the agents whose drivers
 * list the rule under `quirks`.
 */
type LintRule = [severity: 'fail' | 'warn', effect: 'explains' | 'quirk' | 'advises'];

export const RULES = {
  'skill-file-name': ['fail', 'explains'],
  'skill-file-link': ['fail', 'quirk'],
  'skill-unlisted': ['warn', 'explains'],
  'skill-budget': ['warn', 'explains'],
  'skill-length': ['warn', 'advises'],
  'byte-order-mark': ['fail', 'quirk'],
  encoding: ['fail', 'explains'],
  frontmatter: ['fail', 'explains'],
  'frontmatter-yaml': ['fail', 'explains'],
  'name-missing': ['fail', 'quirk'],
  'name-format': ['fail', 'quirk'],
  'name-folder': ['warn', 'advises'],
  'name-duplicate': ['fail', 'explains'],
  'description-missing': ['fail', 'explains'],
  'description-length': ['fail', 'quirk'],
  'description-comment': ['warn', 'explains'],
  'argument-hint': ['fail', 'quirk'],
  'field-type': ['warn', 'advises'],
  'field-misspelt': ['warn', 'advises'],
  'body-empty': ['warn', 'advises'],
  'reference-missing': ['fail', 'advises'],
  'reference-doubtful': ['warn', 'advises'],
  'command-prompt': ['fail', 'explains'],
  'command-arguments': ['warn', 'explains'],
  'dollar-amount': ['warn', 'advises'],
  'subagent-color': ['warn', 'quirk'],
  'subagent-tools': ['warn', 'quirk'],
  'subagent-fields': ['warn', 'quirk'],
  'hook-shape': ['fail', 'explains'],
  'hook-event': ['warn', 'explains'],
  'hook-matcher': ['fail', 'explains'],
  'hook-timeout': ['warn', 'quirk'],
  'hook-async': ['warn', 'quirk'],
  'hook-output': ['warn', 'explains'],
  'hook-loop': ['warn', 'advises'],
  'hook-script': ['fail', 'explains'],
  'server-shape': ['fail', 'explains'],
  'server-file': ['warn', 'explains'],
  'server-misplaced': ['warn', 'advises'],
  'root-placeholder': ['warn', 'explains'],
  syntax: ['fail', 'explains'],
  'manifest-name': ['fail', 'explains'],
  'manifest-field': ['fail', 'explains'],
  'manifest-path': ['fail', 'explains'],
  'manifest-unknown': ['warn', 'advises'],
  'manifest-versions': ['warn', 'advises'],
  'marketplace-entry': ['fail', 'advises'],
  'runtime-range': ['warn', 'advises'],
  secret: ['fail', 'advises'],
} satisfies Record<string, LintRule>;

export type RuleId = keyof typeof RULES;

/** Beside the rules: the findings of a wider rule that only some agents mind. */
export type Quirk = RuleId | 'unquoted-colon' | 'own-hook-events' | 'untyped-url';

export function checkRuleNames(names: string[]): void {
  const unknown = names.find((name) => !Object.hasOwn(RULES, name));
  if (unknown === undefined) return;
  throw new LabError(`No rule is named "${unknown}".`, `${didYouMean(unknown, Object.keys(RULES))}See docs/lint.md.`);
}
