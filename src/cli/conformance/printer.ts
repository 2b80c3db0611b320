import { join } from 'node:path';
import type { Case, MachineTrouble } from '../../contract/case.ts';
import type { Check, Report } from '../../contract/report.ts';
import { notesOf } from '../../report/findings.ts';
import { PAGE_FILE } from '../../report/folder.ts';
import { checksOf } from '../../report/outcome.ts';
import { type Style, styleOf } from '../../report/terminal/style.ts';
import { inertJson, oneLine, printable, withoutLogCommands } from '../../util/printable.ts';
import { Redactor } from '../../util/redact.ts';
import { inVariables } from '../../util/secrets.ts';
import { screenOf } from '../display.ts';
import type { RunFlags } from '../options.ts';

const INDENT = '       ';
const EVIDENCE_LINES = 12;

/** The console of `conformance` and `bench`. Scripts look for its `[PASS]` and `OVERALL:` lines. */
export class Printer {
  readonly #flags: RunFlags;
  readonly redactor: Redactor;
  readonly #stream: NodeJS.WriteStream;
  readonly #style: Style;
  readonly #shown = new Set<string>();

  #trouble: MachineTrouble | undefined;

  constructor(flags: RunFlags & { env?: Record<string, string> }) {
    this.redactor = new Redactor(inVariables(flags.env));
    this.#flags = flags;
    this.#stream = flags.json ? process.stderr : process.stdout;
    this.#style = styleOf(screenOf(this.#stream));
  }

  say(text = ''): void {
    this.#write([oneLine(text)]);
  }

  /** The case, with the progress of its preparation shown here. */
  watching(testCase: Case): Case {
    return {
      ...testCase,
      prepare: async (_, signal) => testCase.prepare?.((text) => this.say(text), signal),
      run: (cell) => {
        this.#trouble = cell.trouble;
        return testCase.run(cell);
      },
    };
  }

  verdict(status: Check['status'], title: string, lines: string[]): void {
    const badge = this.#style.paint(status, `[${status.toUpperCase()}]`);
    this.#write([`${badge} ${oneLine(title)}`, ...lines.flatMap((line) => this.#style.block(INDENT, printable(line)))]);
  }

  /** A check, with its reason and notes. What several checks share, such as a plugin's stderr, is shown once. */
  check(check: Check, title: string): void {
    const { status, message, hint, evidence } = this.redactor.data(this.#trouble?.asReported(check) ?? check);
    const details = evidence
      .filter(({ kind, text }) => kind !== 'exchange' && !this.#shown.has(text) && this.#shown.add(text))
      .flatMap(({ kind, label, text }) => {
        if (kind !== 'stderr') return label === 'Notes' ? text.split('\n') : `${label}: ${oneLine(text).slice(0, 200)}`;
        return text
          .split('\n')
          .slice(-EVIDENCE_LINES)
          .map((line) => `stderr| ${line.slice(0, 200)}`);
      });
    const reason = status === 'pass' ? [] : [message, ...(hint ? [`Hint: ${hint}`] : [])];
    this.verdict(status, title, [...reason, ...details]);
  }

  /** What went wrong outside the scenarios, the notes, the counts and the verdict. */
  finish(report: Report): void {
    this.#trouble = undefined;
    const checks = checksOf(report.cells);
    for (const check of checks.filter(({ status, part }) => status === 'error' || part === 'cell'))
      this.check(check, check.id);
    this.say();
    for (const line of [...report.problems, ...notesOf(report.cells)]) this.say(line);
    const { pass, fail, skip, warn } = report.summary;
    this.say(`total ${pass + fail + skip + warn}, passed ${pass}, failed ${fail}, skipped ${skip}, warned ${warn}`);
    this.say(`Report: ${join(this.#flags.out, PAGE_FILE)}`);
    this.#write([report.exitCode === 0 ? this.#style.green('OVERALL: PASS') : this.#style.red('OVERALL: FAIL')]);
    if (this.#flags.json) process.stdout.write(inertJson(report));
  }

  #write(lines: string[]): void {
    this.#stream.write(withoutLogCommands(`${this.redactor.text(lines.join('\n'))}\n`));
  }
}
