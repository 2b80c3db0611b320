import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Check } from '../../../contract/report.ts';
import { evidence, verdicts } from '../../../util/checks.ts';
import { displayPath } from '../../../util/paths.ts';
import { shellQuote } from '../../../util/text.ts';
import type { EntryInfo } from '../../../worker/protocol.ts';
import { assertionChecks, idempotentCheck, type StageScope } from './checks.ts';
import type { Stage } from './harness.ts';
import { type ShellAnswer, transcript } from './shell.ts';

export interface StageRun {
  send(command: string): Promise<ShellAnswer>;
  /** The harness folder in the sandbox. */
  here: string;
  sourced: StageScope['sourced'];
  /** Given when each patch is to run twice. */
  snapshot?: (() => Promise<EntryInfo[]>) | undefined;
}

export const partOf = ({ category, name }: Stage): string => `stage:${category}/${name}`;

export async function runStage(stage: Stage, run: StageRun): Promise<Check[]> {
  const scopeOf = (name: string): StageScope => ({
    part: partOf(stage),
    file: displayPath(join(stage.dir, name)),
    sourced: run.sourced,
  });
  const [patch, assertions] = [scopeOf('patch.sh'), scopeOf('assertions.sh')];
  const unreadable = [patch, assertions].flatMap(windowsTextCheck);
  if (unreadable.length > 0) return unreadable;

  const begin = `_crosslab_begin ${shellQuote([stage.category, stage.name])}`;
  const bash = (args: string) => run.send(`${begin}; "$BASH" ${args} 216<&- 217>&-; _crosslab_record done $?`);
  const checks: Check[] = [];
  if (existsSync(patch.file)) {
    const apply = () => bash('"$test_dir/patch.sh" "$SANDBOX"');
    const first = await apply();
    if (!succeeded(first)) return [scriptCheck('stage', 'patch.sh', first, patch)];
    if (run.snapshot) {
      const before = await run.snapshot();
      const second = await apply();
      if (!succeeded(second)) return [scriptCheck('idempotent', 'A second run of patch.sh', second, patch)];
      checks.push(idempotentCheck(before, await run.snapshot(), patch));
    }
  }

  if (!existsSync(assertions.file)) {
    const verdict = verdicts('stage', assertions.part, { file: displayPath(stage.dir) });
    return [...checks, verdict.fail('The stage has no assertions.sh.', { hint: 'Add one, or check its name.' })];
  }
  const syntax = await bash('-O extglob -n "$test_dir/assertions.sh"');
  if (syntax.end === 'cut') return [...checks, scriptCheck('stage', 'The syntax check', syntax, assertions)];
  if (!succeeded(syntax)) return [...checks, syntaxCheck(syntax, assertions)];
  run.sourced.set(`${run.here}/tests/${stage.category}/${stage.name}/assertions.sh`, assertions.file);
  // The loop takes a stray `break`, and the redirections undo a stage's own `exec >`.
  const source = 'for _ in 1; do source "$test_dir/assertions.sh" "$SANDBOX" >&217 2>&217; done';
  return [...checks, ...assertionChecks(await run.send(`${begin}; ${source}; _crosslab_end`), assertions)];
}

export function succeeded({ end, status }: ShellAnswer): boolean {
  return end === 'done' && status === 0;
}

function scriptCheck(id: string, what: string, answer: ShellAnswer, { part, file }: StageScope): Check {
  const verdict = verdicts(id, part, { file });
  const details = { evidence: evidence('text', 'Output', transcript(answer)) };
  if (answer.end === 'cut') return verdict.error(`${what} was still running.`, details);
  return verdict.fail(`${what} exited with ${answer.status}, so the assertions were not run.`, details);
}

function syntaxCheck(answer: ShellAnswer, { part, file }: StageScope): Check {
  const [, line = '1', complaint = transcript(answer)] = /: line (\d+): (.*)/.exec(transcript(answer)) ?? [];
  return verdicts('stage', part, { file, line: Number(line) }).fail(`Bash cannot parse assertions.sh: ${complaint}`);
}

/** Bash would misread such a file, with complaints that do not name the cause. */
function windowsTextCheck({ part, file }: StageScope): Check[] {
  const text = existsSync(file) ? readFileSync(file, 'utf8') : '';
  const fault = text.startsWith('\ufeff') ? 'a byte-order mark' : /^[^\n]*\r\n/.test(text) && 'CRLF line ends';
  if (!fault) return [];
  const hint = 'Save it as UTF-8 with LF line ends, and add `*.sh text eol=lf` to .gitattributes.';
  return [verdicts('stage', part, { file, line: 1 }).fail(`The script has ${fault}, which bash cannot run.`, { hint })];
}
