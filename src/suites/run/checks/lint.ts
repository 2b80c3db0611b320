/** What `run` does with lint findings. They explain what was observed, and never decide it. */
import type { LintFinding } from '../../../capability/lint/index.ts';
import type { Subject } from '../../../capability/subject.ts';
import type { Check } from '../../../contract/report.ts';
import { verdicts } from '../../../util/checks.ts';
import { locationIn } from './judge.ts';

export function explained(check: Check, findings: LintFinding[]): Check {
  if ((check.status !== 'fail' && check.status !== 'warn') || check.id === 'removed') return check;
  // Findings on these are about their frontmatter, which has been accepted by the time they are used.
  if (check.id === 'used' && /^(skill|subagent):/.test(check.part)) return check;
  const part = check.part.replace(/^tool:([^/]*)\/.*/s, 'server:$1');
  // A plugin that the agent refused as a whole is explained by what is wrong with its manifests.
  const refused = check.id === 'installed' && check.cause === 'agent';
  const causes = findings
    .filter((finding) => finding.explains && (finding.part === part || (refused && finding.part.startsWith('file:'))))
    // What a command says cannot be why it was never started.
    .filter(({ rule }) => check.cause !== 'not-fired' || !rule.includes('placeholder'));
  const [first] = causes;
  if (!first || check.cause === 'server' || check.cause === 'provider') return check;
  return {
    ...check,
    message: [check.message, ...causes.map(({ message }) => message)].join(' '),
    hint: causes.map(({ fix }) => fix).join(' '),
    ...(check.location?.file.endsWith(first.file) &&
      first.line && { location: { ...check.location, line: first.line } }),
  };
}

export function lintWarnings(findings: LintFinding[], subject: Subject): Check[] {
  return findings.map((finding) =>
    verdicts('lint', finding.part, locationIn(subject, finding)).warn(finding.message, {
      hint: finding.fix,
      cause: finding.rule,
    }),
  );
}
