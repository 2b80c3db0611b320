/** For each failure of a subject: its cause, found by experiment, and a patch where one can be proven. */
import { join, relative, sep } from 'node:path';
import type { Target } from '../../../agents/target.ts';
import type { BareSubject } from '../../../capability/read.ts';
import type { Part, Subject } from '../../../capability/subject.ts';
import { Tree } from '../../../capability/tree.ts';
import type { Progress } from '../../../contract/events.ts';
import type { ExplainedFailure, Explanation } from '../../../contract/explanation.ts';
import type { Check } from '../../../contract/report.ts';
import { subjectFor } from '../../../lab/install/own-build.ts';
import { groupBy, unique } from '../../../util/lists.ts';
import { displayPath } from '../../../util/paths.ts';
import { listOf, plural } from '../../../util/text.ts';
import { eventOf } from '../hooks/plan.ts';
import type { Bench } from './bench.ts';
import { type ChecksByAgent, type Inquiry, isOfPart, proveRepairs } from './repair.ts';
import { type Cure, Search } from './search.ts';
import type { Variation } from './variation.ts';
import { variationsOf } from './vary/index.ts';

export interface ExplainOptions {
  bench: Bench;
  whole: BareSubject;
  targets: Target[];
  /** For each failure. */
  mostRuns: number;
  progress: Progress;
}

export interface Explained extends Pick<Explanation, 'failures' | 'errors'> {
  repairs: Variation[];
}

interface Searched extends Inquiry {
  search: Search;
  first: Cure | undefined;
  /** The other agents that get the part from the same file. */
  sharers: string[];
}

/** `earlier` are the repairs for other subjects of the same checkout, which the patch will hold too. */
export async function explainSubject(
  subject: Subject,
  options: ExplainOptions,
  earlier: Variation[],
): Promise<Explained> {
  const { bench, whole, targets, mostRuns, progress } = options;
  const runAll = async (variations: Variation[]): Promise<ChecksByAgent> => {
    progress(
      `${subject.name}: ${variations.length > 0 ? 'proving a patch in' : 'running'} ${plural(targets.length, 'agent')}`,
    );
    const all = variations.length > 0 ? [...earlier, ...variations] : [];
    return new Map(
      await Promise.all(
        targets.map(async (target) => [target.label, await bench.run({ subject, target, variations: all })] as const),
      ),
    );
  };
  const baseline = await runAll([]);
  const tree = new Tree(whole.files);
  const sourceOf = (target: Target, id: string | undefined) => {
    const { root, parts } = subjectFor(subject, target);
    return join(root, parts.find((part) => part.id === id)?.file ?? '');
  };

  const cases = targets.flatMap((target) => {
    const own = subjectFor(subject, target);
    const pathOf = (file: string) => relative(whole.root, join(own.root, file)).replaceAll(sep, '/');
    return failuresIn(baseline.get(target.label) ?? [], own.parts).map(({ check, part }): Searched => {
      const suspect = { part: part as Part, subject: own, check, tree, pathOf };
      const variations = part ? variationsOf(suspect) : { own: [], others: [], around: [] };
      const runWith = (changes: Variation[], only?: (part: Part) => boolean) => {
        progress(
          `${check.part} in ${target.label}: ${changes.length === 1 && changes[0]?.cause ? `is it ${changes[0].cause}?` : 'trying again'}`,
        );
        return bench.run({ subject, target, variations: changes, only });
      };
      const search = new Search(suspect, variations, runWith, mostRuns);
      return {
        framework: target.label,
        part: part?.id ?? check.part,
        check,
        search,
        sharers: targets
          .filter((other) => other !== target && sourceOf(other, part?.id) === sourceOf(target, part?.id))
          .map(({ label }) => label),
        harms: [],
        cure: undefined,
        first: undefined,
      };
    });
  });
  await Promise.all(cases.map(async (it) => Object.assign(it, { first: await it.search.next() })));
  for (const it of cases) it.cure = it.first;
  const { repairs, patched } = await proveRepairs(untestedIn(baseline).length > 0 ? [] : cases, baseline, runAll);
  const uncovered = targets.flatMap((target) => {
    const told = cases.filter(({ framework, isMended }) => framework === target.label && !isMended);
    return failuresIn(patched.get(target.label) ?? [], subjectFor(subject, target).parts)
      .filter(({ check }) => !told.some((it) => it.check.part === check.part))
      .map(
        ({ check: { part, id, message } }): ExplainedFailure => ({
          ...{ subject: subject.name, framework: target.label, part, check: id, message, causes: [], mended: false },
          advice: 'It shows once the patch is in. Explain again then.',
        }),
      );
  });

  const errors = [...baseline].flatMap(([framework, checks]) =>
    checks.flatMap(({ status, expected, message }) =>
      status === 'error' && !expected ? { subject: subject.name, framework, message } : [],
    ),
  );
  return { repairs, errors, failures: [...cases.map((it) => toldOf(it, subject, whole, baseline)), ...uncovered] };
}

/** The agents whose cell did not end. Nothing can be proven on those. */
function untestedIn(baseline: ChecksByAgent): string[] {
  return [...baseline].flatMap(([framework, checks]) =>
    checks.some(({ part, status }) => part === 'cell' && status === 'error') ? framework : [],
  );
}

/** The first failure of each part. A guard's stated action fails with its hook, and is then no failure of its own. */
function failuresIn(checks: Check[], parts: Part[]): { check: Check; part: Part | undefined }[] {
  const failed = groupBy(
    checks.filter(({ status, expected }) => status === 'fail' && !expected),
    ({ part }) => part,
  );
  const all = failed.map(([check]) => {
    const namesakes = parts.filter(({ id }) => isOfPart(check, id));
    return { check, part: namesakes.find(({ file }) => check.location?.file.endsWith(file)) ?? namesakes[0] };
  });
  const hasBrokenGuard = all.some(({ part }) => part?.kind === 'hook' && eventOf(part) === 'PreToolUse');
  return all.filter(({ check }) => !(hasBrokenGuard && /^(shell|read|write|edit):/.test(check.part)));
}

function toldOf(it: Searched, subject: Subject, whole: BareSubject, baseline: ChecksByAgent): ExplainedFailure {
  const { framework, check, first, isMended = false } = it;
  const verdict = ({ status, message }: Check) => ({ status, message });
  return {
    ...{ subject: subject.name, framework, part: check.part, check: check.id, message: check.message },
    causes: (first?.variations ?? []).map(({ cause, change, file, line }) => ({
      cause,
      change,
      line,
      file: displayPath(join(whole.root, file)),
    })),
    ...(first && { runs: { before: verdict(first.before), after: verdict(first.after) } }),
    mended: isMended,
    ...(!isMended && { advice: adviceOn(it, baseline) }),
  };
}

function adviceOn({ framework, check, first, harms, search, sharers }: Searched, baseline: ChecksByAgent): string {
  const toOthers = harms.filter((it) => it.framework !== framework);
  if (toOthers.length > 0) {
    const worse = unique(toOthers.map((it) => `${it.change} makes ${it.check.part} worse in ${it.framework}`));
    const [other, ...more] = unique(toOthers.map((it) => it.framework));
    const way =
      more.length > 0 ? `${framework} needs a separate build` : `${framework} and ${other} need separate builds`;
    return `No patch: ${worse.join('; ')}. ${way}.`;
  }
  const [harm] = harms;
  if (harm) return `No patch: with the rest of the subject, ${harm.change} does not leave ${harm.check.part} sound.`;
  if (search.isFlaky) return 'Runs of the same files did not agree, so it depends on timing or chance.';
  if (!first) {
    const tried = search.isCutShort
      ? `Stopped after ${search.runs} runs: raise --max-runs.`
      : `None of the changes tried made it go (${plural(search.runs, 'run')}), so it may have more than one fault.`;
    return `${tried} ${check.hint ?? ''}`.trim();
  }
  if (first.variations.every(({ keepsMeaning }) => keepsMeaning)) {
    const untested = untestedIn(baseline);
    return untested.length > 0
      ? `No patch, since none can be proven in ${listOf(untested)}.`
      : 'No patch was proven for it in the rounds allowed. Apply the rest, and explain again.';
  }
  const works = (checks: Check[]) =>
    checks.some(({ part, id, status }) => part === check.part && id === 'used' && status === 'pass');
  const working = sharers.filter((other) => works(baseline.get(other) ?? []));
  const yours = 'No patch: that change may alter what you meant, so it is yours to make.';
  return working.length > 0
    ? `${yours} As it is, it works in ${listOf(working)}. To keep that too, give ${framework} a separate build.`
    : yours;
}
