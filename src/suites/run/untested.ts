/** Tells of all that was found and that a cell does not try. */
import { join } from 'node:path';
import { filesUsedBy } from '../../capability/builds/used-files.ts';
import type { AgentFile, Subject } from '../../capability/subject.ts';
import type { Check } from '../../contract/report.ts';
import { evidence, verdicts } from '../../util/checks.ts';
import { displayPath, pathWithin } from '../../util/paths.ts';
import { plural } from '../../util/text.ts';

const MOST_FILES = 300;

export function untestedParts({ untested }: Subject): Check[] {
  return untested.map(({ id, reason, unsupported }) =>
    verdicts('installed', id).skip(reason, unsupported && { cause: 'unsupported' }),
  );
}

/** The files for agents that none of `given`, which is what each framework of the run gets, has a part from. */
export function filesLeftOut(subject: Subject, given: Subject[]): AgentFile[] {
  const used = new Set(given.flatMap(filesUsedBy));
  const hint = 'To test it, add a framework that has no build to `frameworks` in crosslab.yaml.';
  const replaced = [...new Set(filesUsedBy(subject))].map((path) => ({
    file: pathWithin(subject.checkout ?? subject.root, path) ?? path,
    path,
    explain: () => ({ reason: 'A build or an installer took its place.', hint }),
  }));
  return [...replaced, ...(subject.otherFiles ?? [])].filter(({ path }) => !used.has(path));
}

/** A broken one in this framework's build is a gap in what is proven of it. Any other is only `set-aside`. */
export function untestedFiles(files: AgentFile[], { copies = [], root }: Subject): Check[] {
  const isInBuild = (path: string) =>
    copies.some(({ from, along }) => !along && pathWithin(join(root, from), path) !== undefined);
  const checks = files.slice(0, MOST_FILES).map(({ file, path, explain, fault }) => {
    const { reason, hint } = explain();
    const { skip } = verdicts('installed', `file:${file}`, { file: displayPath(path) });
    return fault && isInBuild(path)
      ? skip(`It is in this build, and cannot be parsed: ${fault.message}.`, { hint: `Mend line ${fault.line}.` })
      : skip(reason, { cause: 'set-aside', hint });
  });
  const rest = files.slice(MOST_FILES).map(({ file }) => file);
  if (rest.length === 0) return checks;
  const more = verdicts('installed', `file:${plural(rest.length, 'more file')}`).skip(
    'There are too many to give a reason for each.',
    {
      cause: 'set-aside',
      hint: 'Leave folders of examples and test data out with `exclude` in crosslab.yaml.',
      evidence: evidence('text', 'The files', rest.join('\n'), 100_000),
    },
  );
  return [...checks, more];
}
