import type { Target } from '../../agents/target.ts';
import { type LintFinding, lintSubject } from '../../capability/lint/index.ts';
import { secretsIn } from '../../capability/secrets.ts';
import type { Subject } from '../../capability/subject.ts';
import type { Case, CellContext, RequiredProof } from '../../contract/case.ts';
import type { Check } from '../../contract/report.ts';
import type { Scope } from '../../install/client-schema.ts';
import { labForCell } from '../../lab/cell.ts';
import { nativeManifest } from '../../lab/install/manifests.ts';
import { type PreparedSubject, prepareSubject } from '../../lab/install/prepare.ts';
import { prepareTarget } from '../../lab/warm.ts';
import { PROBE_CHECKS } from '../../mcp/probe-checks.ts';
import type { Backend } from '../../sandbox/backend.ts';
import { digestEntries } from '../../sandbox/prepared.ts';
import { verdicts } from '../../util/checks.ts';
import { digest, flagsOf } from '../../util/text.ts';
import { explained, findingsAbout, lintWarnings } from './checks/lint.ts';
import { climb } from './ladder.ts';
import { spaceChecks, spacesMayMatter } from './spaces.ts';

const BASE_TIMEOUT_MS = 180_000;
/** A command, a hook or a skill that only a user may invoke can cost a start of the agent, and a server one of its own. */
const PER_START_MS = 30_000;

export interface LadderOptions {
  backend: Backend;
  scope: Scope;
  require?: RequiredProof | undefined;
  /** The subject as the user named it. */
  path: string;
}

/** One case for each framework. A subject with no parts has one case in all, which says what was not tested. */
export function ladderCases(subject: Subject, targets: Target[], options: LadderOptions): Case[] {
  const { backend, scope, require, path } = options;
  const common = { suite: 'lifecycle', subject: subject.name, require, secrets: secretsIn(subject) };
  const selection = ['run', path, ...flagsOf({ plugin: subject.plugin, require })];
  const untested = subject.untested.map(({ id, reason }) => verdicts('installed', id).skip(reason));
  if (subject.parts.length === 0) {
    return [
      { ...common, id: subject.name, framework: null, rerun: selection, run: async (cell) => cell.check(...untested) },
    ];
  }

  const content = digestEntries(subject.files);
  const starts = subject.parts.filter(
    (part) => ['command', 'server', 'hook'].includes(part.kind) || (part.kind === 'skill' && part.hidden),
  ).length;
  let prepared: Promise<PreparedSubject> | undefined;
  let findings: LintFinding[] | undefined;
  return targets.map((target) => ({
    ...common,
    id: `${subject.name} ${target.label}`,
    framework: target.label,
    rerun: [
      ...selection,
      '--framework',
      target.label,
      '--sandbox',
      backend.kind,
      ...(scope === 'user' ? [] : ['--scope', scope]),
    ],
    timeoutMs: BASE_TIMEOUT_MS + starts * PER_START_MS,
    fingerprint: digest(content, JSON.stringify(subject.config), scope, target.agent?.pin.version ?? '', require ?? ''),
    expectedFailures: subject.config.expectedFailures.filter(
      ({ framework, plugin, check }) =>
        !isProbes(check) && isFor(framework, target) && (plugin ?? subject.plugin) === subject.plugin,
    ),

    async prepare(progress, signal) {
      await prepareTarget(backend, target, progress, signal);
      prepared ??= prepareSubject(subject, backend, progress, signal);
      await prepared;
    },

    async run(cell: CellContext) {
      const ready = await (prepared as Promise<PreparedSubject>);
      cell.facts.notes.push(...subject.notes);
      cell.check(...untested);
      findings ??= lintSubject(subject);
      const relevant = findingsAbout(
        findings,
        subject,
        target.agent?.driver.quirks ?? [],
        nativeManifest(subject, target, scope)?.format,
      );
      const explaining = (check: Check) => explained(ready.review?.(check) ?? check, relevant);
      const attempt = async (spaces: boolean, checks: Check[]) => {
        cell.facts.evidence.length = 0;
        const lab = await labForCell(cell, { backend, target, scope, spaces });
        await climb(lab, ready, { ...cell, check: (...more) => void checks.push(...more) });
      };
      const [spaced, plain]: [Check[], Check[]] = [[], []];
      try {
        await attempt(target.agent !== undefined, spaced);
        if (target.agent && spacesMayMatter(spaced, subject)) await attempt(false, plain);
      } finally {
        for (const check of plain.length > 0 ? plain : spaced) cell.check(explaining(check));
      }
      if (plain.length > 0) cell.check(...spaceChecks(spaced, plain, target.framework.name));
      cell.check(...lintWarnings(findings, subject));
    },
  }));
}

/** crosslab.yaml also lists what `probe` is expected to find. */
function isProbes(check: string | undefined): boolean {
  return PROBE_CHECKS.some((id) => id === check);
}

/** Whether an expectation's `framework`, an id or alias with or without a version, means this target. */
function isFor(spec: string | undefined, { framework, agent, label }: Target): boolean {
  if (spec === undefined || spec === label) return true;
  const [name = '', version] = spec.toLowerCase().split('@');
  return [framework.id, ...framework.aliases].includes(name) && (version ?? agent?.pin.version) === agent?.pin.version;
}
