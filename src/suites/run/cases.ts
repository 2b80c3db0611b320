import { driverIn, type RunMode } from '../../agents/modes.ts';
import type { Target } from '../../agents/target.ts';
import type { Overrides } from '../../capability/builds/index.ts';
import { type LintFinding, lintSubject } from '../../capability/lint/index.ts';
import { secretsIn } from '../../capability/secrets.ts';
import type { AgentFile, Subject } from '../../capability/subject.ts';
import { type Case, type CellContext, namesAny, type RequiredProof } from '../../contract/case.ts';
import type { Check } from '../../contract/report.ts';
import type { Scope } from '../../install/client-schema.ts';
import { labForCell } from '../../lab/cell.ts';
import { nativeManifest } from '../../lab/install/manifests.ts';
import { subjectFor } from '../../lab/install/own-build.ts';
import { type PreparedSubject, prepareSubject } from '../../lab/install/prepare.ts';
import { prepareTarget } from '../../lab/warm.ts';
import { PROBE_CHECKS } from '../../mcp/probe-checks.ts';
import type { Backend } from '../../sandbox/backend.ts';
import { digestEntries } from '../../sandbox/prepared.ts';
import { splitVersion } from '../../util/framework-spec.ts';
import { displayPath } from '../../util/paths.ts';
import { asOperand, digest, flagsOf } from '../../util/text.ts';
import { explained, findingsAbout, lintWarnings } from './checks/lint.ts';
import { ofTakenCopies } from './copies.ts';
import { digestOfSubject, digestOfTarget } from './inputs.ts';
import { climbIn } from './modes.ts';
import { attachRequests } from './requests.ts';
import { spaceChecks, spacesMayMatter } from './spaces.ts';
import { filesLeftOut, untestedFiles, untestedParts } from './untested.ts';

const BASE_TIMEOUT_MS = 180_000;
/** A command, a hook or a skill that only a user may invoke can cost a start of the agent, and a server one of its own. */
const PER_START_MS = 30_000;
const STARTS_AFTER_INSTALLER = 15;

export interface LadderOptions {
  backend: Backend;
  scope: Scope;
  require?: RequiredProof | undefined;
  mode?: RunMode | undefined;
  /** The subject as the user named it. */
  path: string;
  /** What the flags leave out, for the command that reruns a cell. */
  leftOut?: Overrides;
  attachRequests?: boolean | undefined;
}

/** One case for each framework. A subject with no parts has one case in all, which says what was not tested. */
export function ladderCases(subject: Subject, targets: Target[], options: LadderOptions): Case[] {
  const given = targets.map((target) => ({ target, own: subjectFor(subject, target) }));
  const otherFiles = filesLeftOut(
    subject,
    given.map(({ own }) => own),
  );
  const tested = given.filter(({ own }) => own.parts.length > 0 || own.installer);
  if (tested.length === 0) {
    const checks = [...untestedParts(subject), ...untestedFiles(otherFiles, subject)];
    return [
      { ...commonTo(subject, options), id: subject.name, framework: null, run: async (cell) => cell.check(...checks) },
    ];
  }
  const shared = new Map<Subject, Shared>();
  return tested.map(({ target, own }) => {
    shared.set(own, shared.get(own) ?? { content: digestEntries(own.files) });
    return caseOf(own, target, shared.get(own) as Shared, otherFiles, options);
  });
}

/** Worked out once, for all frameworks that get the same. */
interface Shared {
  content: string;
  whole?: string;
  prepared?: Promise<PreparedSubject>;
  findings?: LintFinding[];
}

function commonTo(subject: Subject, { require, mode, path, leftOut = {} }: LadderOptions) {
  const flags = {
    plugin: subject.plugin,
    require,
    mode: mode === 'interactive' && mode,
    exclude: leftOut.exclude ?? undefined,
    ignore: leftOut.ignore?.join(),
  };
  const rerun = ['run', asOperand(path), ...flagsOf(flags)];
  return { suite: 'lifecycle', subject: subject.name, require, secrets: secretsIn(subject), rerun };
}

function caseOf(
  subject: Subject,
  target: Target,
  shared: Shared,
  otherFiles: AgentFile[],
  options: LadderOptions,
): Case {
  const { backend, scope, require, mode = 'headless' } = options;
  const agent = target.agent && { ...target.agent, driver: driverIn(mode, target.agent.driver) };
  const common = commonTo(subject, options);
  const costly = subject.parts.filter(
    (part) => ['command', 'server', 'hook'].includes(part.kind) || (part.kind === 'skill' && part.hidden),
  );
  const starts = subject.installer ? STARTS_AFTER_INSTALLER : costly.length;
  return {
    ...common,
    id: `${subject.name} ${target.label}`,
    framework: target.label,
    rerun: [
      ...common.rerun,
      '--framework',
      target.label,
      '--sandbox',
      backend.kind,
      ...(scope === 'user' ? [] : ['--scope', scope]),
    ],
    timeoutMs: (BASE_TIMEOUT_MS + starts * PER_START_MS) * (mode === 'interactive' ? 3 : 1),
    fingerprint: digest(
      shared.content,
      JSON.stringify(subject.config),
      scope,
      (target.agent?.pin.disk ? target.agent.pin.content : target.agent?.pin.version) ?? '',
      require ?? '',
      ...(mode === 'interactive' ? [mode] : []),
    ),
    expectedFailures: subject.config.expectedFailures.filter(
      ({ framework, plugin, check }) =>
        !isProbes(check) && isFor(framework, target) && (plugin ?? subject.plugin) === subject.plugin,
    ),

    async prepare(progress, signal) {
      await prepareTarget(backend, target, progress, signal);
      shared.prepared ??= prepareSubject(subject, backend, progress, signal);
      await shared.prepared;
    },

    async inputs() {
      const ready = await shared.prepared;
      // What lies outside the subject, such as a virtual environment, is too large to follow.
      if (ready?.digest === undefined || subject.hostPaths?.length) return undefined;
      shared.whole ??= digestOfSubject(subject, otherFiles);
      const system = await backend.systemOf(target.agent?.pin);
      return digest(shared.whole, ready.digest, digestOfTarget(target), system, scope, mode, require ?? '');
    },

    async run(cell: CellContext) {
      const ready = await (shared.prepared as Promise<PreparedSubject>);
      cell.facts.notes.push(...subject.notes);
      // After an installer, this is what it put in.
      let installed = subject;
      const attempt = async (spaces: boolean, checks: Check[]) => {
        cell.facts.evidence.length = 0;
        const lab = await labForCell(cell, { backend, target: { ...target, agent }, scope, spaces, mode });
        const recorder = { ...cell, check: (...more: Check[]) => void checks.push(...more) };
        const seen = await climbIn(lab, ready, recorder, (found) => {
          installed = found;
        });
        if (seen && options.attachRequests) await attachRequests(cell, lab, seen);
        await lab.dispose();
      };
      const [spaced, plain]: [Check[], Check[]] = [[], []];
      const taken = (checks: Check[]) => ofTakenCopies(checks, installed);
      try {
        await attempt(target.agent !== undefined, spaced);
        if (target.agent && spacesMayMatter(spaced, installed)) await attempt(false, plain);
      } finally {
        shared.findings ??= lintSubject(installed);
        const format = nativeManifest(installed, target, scope)?.format;
        const relevant = findingsAbout(shared.findings, installed, target.agent?.driver.quirks ?? [], format);
        cell.check(...untestedParts(installed));
        for (const check of taken(plain.length > 0 ? plain : spaced))
          cell.check(explained(ready.review?.(check) ?? check, relevant));
      }
      if (plain.length > 0) cell.check(...spaceChecks(taken(spaced), taken(plain), target.framework.name));
      const told = shared.findings.filter(({ rule }) => !subject.config.ignore?.includes(rule));
      const copied = new Set(Object.values(installed.origins ?? {}));
      const untouched = otherFiles.filter(({ path }) => !copied.has(displayPath(path)));
      cell.check(...lintWarnings(told, installed), ...untestedFiles(untouched, subject));
    },
  };
}

/** crosslab.yaml also lists what `probe` is expected to find. */
function isProbes(check: string | undefined): boolean {
  return namesAny(check, PROBE_CHECKS);
}

/** Whether an expectation's `framework`, an id or alias with or without a version, means this target. */
function isFor(spec: string | undefined, { framework, agent, label }: Target): boolean {
  if (spec === undefined || spec === label) return true;
  const { name, version } = splitVersion(spec);
  const isNamed =
    framework.spec === framework.id
      ? [framework.id, ...framework.aliases].includes(name.toLowerCase())
      : name === framework.spec;
  return isNamed && (version ?? agent?.pin.version) === agent?.pin.version;
}
