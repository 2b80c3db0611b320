/** What `run` does with lint findings. They explain what was observed, and never decide it. */
import { posix } from 'node:path';
import type { LintFinding } from '../../../capability/lint/index.ts';
import type { Quirk } from '../../../capability/lint/rules.ts';
import type { PluginFormat, Subject } from '../../../capability/subject.ts';
import type { Check } from '../../../contract/report.ts';
import { verdicts } from '../../../util/checks.ts';
import { unique } from '../../../util/lists.ts';
import { locationIn } from './judge.ts';

const EXPLAINED = ['installed', 'advertised', 'described', 'accepted', 'used'];
/** Causes that no finding adds to. */
const KNOWN_CAUSES = ['server', 'provider', 'encoding', 'endless', 'missing-file'];

/** The findings that can be why something went wrong in this agent. `format` is that of the plugin which it was given. */
export function findingsAbout(
  all: LintFinding[],
  { manifests }: Subject,
  quirks: Quirk[],
  format: PluginFormat | undefined,
): LintFinding[] {
  const unread = manifests.filter((manifest) => manifest.format !== format).map(({ file }) => file);
  return all.filter(
    ({ explains, quirk, formats, file, part }) =>
      explains &&
      (!quirk || quirks.includes(quirk)) &&
      (!formats || (format && formats.includes(format))) &&
      !(part.startsWith('file:') && unread.includes(file)),
  );
}

export function explained(check: Check, findings: LintFinding[]): Check {
  if ((check.status !== 'fail' && check.status !== 'warn') || !EXPLAINED.includes(check.id)) return check;
  const causes = findings.filter((finding) => bearsOn(finding, check));
  const [first] = causes;
  if (!first || KNOWN_CAUSES.includes(check.cause ?? '')) return check;
  return {
    ...check,
    message: unique([check.message, ...causes.map(({ message }) => message)]).join(' '),
    hint: unique(causes.map(({ fix }) => fix)).join(' '),
    ...(check.location?.file.endsWith(first.file) &&
      first.line && { location: { ...check.location, line: first.line } }),
  };
}

function bearsOn({ part, rule, file }: LintFinding, check: Check): boolean {
  // A plugin that the agent refused as a whole is explained by what is wrong with its JSON files.
  if (check.id === 'installed' && check.cause === 'agent')
    return file.endsWith('.json') && /^(syntax|byte-order|manifest)|shape$/.test(rule);
  // Findings on these are about their frontmatter, which has been accepted by the time they are used.
  if (check.id === 'used' && /^(skill|subagent):/.test(check.part) && rule !== 'encoding') return false;
  // What a hook's command says can only be why it crashed.
  if (check.part.startsWith('hook:') && ['root-placeholder', 'hook-script'].includes(rule) && check.cause !== 'crashed')
    return false;
  // And what it would print is never why.
  if (rule === 'hook-output' && check.cause === 'crashed') return false;
  // Two manifests may each declare a part by one name, and the agent got only one of them.
  const isInItsFile = check.location?.file.endsWith(posix.basename(file)) ?? true;
  return isInItsFile && !isOtherCopy(file, check) && part === check.part.replace(/^tool:([^/]*)\/.*/s, 'server:$1');
}

export function lintWarnings(findings: LintFinding[], subject: Subject): Check[] {
  return findings.map((finding) =>
    verdicts('lint', finding.part, locationIn(subject, finding)).warn(finding.message, {
      hint: finding.fix,
      cause: finding.rule,
    }),
  );
}

/** Each build's copy of a skill has the same id, and the same file name. */
function isOtherCopy(file: string, { part, location }: Check): boolean {
  return part.startsWith('skill:') && /^\.[^.]/.test(file) && location?.file.endsWith(file) === false;
}
