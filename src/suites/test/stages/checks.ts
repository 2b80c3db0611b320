import type { Check } from '../../../contract/report.ts';
import { evidence, verdicts } from '../../../util/checks.ts';
import { plural } from '../../../util/text.ts';
import { diffTrees } from '../../../util/tree-diff.ts';
import type { EntryInfo } from '../../../worker/protocol.ts';
import { type ShellAnswer, transcript, type Verdict } from './shell.ts';

const STATUSES = ['pass', 'fail', 'skip'] as const;
const LINE_LIMIT = 2000;
const COUNTER_LIMIT = 10_000;
const PRINTED = /^( *)(PASS|FAIL|SKIP): (.*)$/gm;
/** What bash says when it drops a command and goes on. */
const COMPLAINT =
  /^[^/]*(\/[^:]*)(?:: eval|: command substitution)?: line (\d+): (.*(?:command not found|syntax error|unbound variable|bad substitution|division by 0|delimited by end-of-file).*)/;
/** Git rewrites these even when a command changes nothing. */
const GIT_BOOKKEEPING = /(^|\/)\.git\/(index|FETCH_HEAD|ORIG_HEAD|COMMIT_EDITMSG|logs\/.*)$/;

export interface StageScope {
  part: string;
  /** The stage's script, as the report names it. */
  file: string;
  /** The files that run in the shared shell: their paths in the sandbox, and as the report names them. */
  sourced: Map<string, string>;
}

/** One check for each assertion, and one for each way in which the stage could have hidden a failure. */
export function assertionChecks(answer: ShellAnswer, scope: StageScope): Check[] {
  const checks = [...countedChecks(answer, scope), ...complaintChecks(answer, scope)];
  const stage = verdicts('stage', scope.part, { file: scope.file });
  const output = { evidence: evidence('text', 'Output', transcript(answer)) };
  if (answer.end === 'cut') return [...checks, stage.error('The stage was still running.', output)];
  if (answer.end !== 'done') {
    const hint = 'Use `return` to leave a stage early. An unset variable also ends the shell.';
    return [...checks, stage.fail(`assertions.sh ended the shell, with status ${answer.status}.`, { hint, ...output })];
  }
  const hint = 'Call a helper such as assert, or skip with a reason.';
  return checks.length > 0 ? checks : [stage.fail('The stage asserted nothing.', { hint, ...output })];
}

/** Helpers' verdicts, and those that the stage counted by itself, named by the lines that it printed. */
function countedChecks(answer: ShellAnswer, scope: StageScope): Check[] {
  const own = verdicts('assertion', scope.part, { file: scope.file });
  const [pass = 0, fail = 0, skip = 0] = STATUSES.map((_, at) =>
    answer.end === 'done' ? Number(answer.counters[2 * at]) - Number(answer.counters[2 * at + 1]) : 0,
  );
  const unnamed = { pass, fail, skip };
  const faults = STATUSES.filter((status) => !(unnamed[status] >= 0 && unnamed[status] <= COUNTER_LIMIT));
  for (const status of faults) unnamed[status] = 0;
  const output = { evidence: evidence('text', 'Output', transcript(answer)) };

  const checks = answer.items.flatMap((item) => {
    if (typeof item !== 'string') return [helperCheck(item, scope)];
    return [...item.matchAll(PRINTED)].flatMap(([, indent, word = '', description = '']) => {
      const status = word.toLowerCase() as Verdict['status'];
      const counted = unnamed[status]-- > 0;
      // A failure that was counted in a subshell leaves only its line behind.
      if (status === 'fail') return counted || indent === '  ' ? [own.fail(description, output)] : [];
      return counted ? [own[status](description)] : [];
    });
  });
  for (const status of STATUSES) {
    const message = `Counted in ${status.toUpperCase()}, with no description.`;
    for (let left = unnamed[status]; left > 0; left--)
      checks.push(own[status](message, status === 'fail' ? output : {}));
  }
  const misused = faults.map((status) =>
    verdicts('stage', scope.part, { file: scope.file }).fail(`The stage overwrote ${status.toUpperCase()}.`, {
      hint: `A stage may only add to a counter, by at most ${COUNTER_LIMIT.toLocaleString('en')}.`,
    }),
  );
  return [...checks, ...misused];
}

function helperCheck({ status, description, detail, file, line }: Verdict, scope: StageScope): Check {
  const known = scope.sourced.get(file);
  const verdict = verdicts('assertion', scope.part, known ? { file: known, line } : { file: scope.file });
  if (status === 'skip') return verdict.skip(`${description} (${detail})`);
  return verdict[status](description, { evidence: evidence('text', 'Why', detail) });
}

/** Each distinct complaint of bash, as [the line, its file, its line number, its text]. */
export function complaintsIn({ items }: ShellAnswer): RegExpExecArray[] {
  const lines = items.flatMap((item) => (typeof item === 'string' ? item.split('\n') : []));
  const matches = [...new Set(lines)].map((line) => COMPLAINT.exec(line.slice(-LINE_LIMIT)));
  return matches.filter((match) => match !== null);
}

function complaintChecks(answer: ShellAnswer, scope: StageScope): Check[] {
  return complaintsIn(answer).flatMap(([, path = '', line, complaint = '']) => {
    const file = scope.sourced.get(path);
    if (!file) return [];
    const hint = complaint.includes('not found')
      ? "Check the spelling. A function of the project's own needs --source FILE."
      : 'Mend that line: bash dropped the command.';
    return [verdicts('stage', scope.part, { file, line: Number(line) }).fail(complaint, { hint })];
  });
}

/** Compares the files after one run of patch.sh with those after two. */
export function idempotentCheck(first: EntryInfo[], second: EntryInfo[], { part, file }: StageScope): Check {
  const changes = diffTrees(first, second)
    .filter(({ path }) => !GIT_BOOKKEEPING.test(path))
    .map(({ path, change }) => `${change} ${path}`);
  const verdict = verdicts('idempotent', part, { file });
  if (changes.length === 0) return verdict.pass('A second run of patch.sh changed no file.');
  return verdict.fail(`A second run of patch.sh changed ${plural(changes.length, 'file')}: ${changes[0]}`, {
    hint: 'Make patch.sh look before it appends, creates or commits.',
    evidence: evidence('diff', 'Changes', changes.join('\n')),
  });
}
