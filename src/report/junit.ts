import { REPORT_SCHEMA } from '../contract/formats.ts';
import type { Cell, Check, Report } from '../contract/report.ts';
import { oneLine } from '../util/printable.ts';
import { cellsAsJudged } from './compare/as-judged.ts';
import { locationOf, notesOfCell } from './findings.ts';
import { type Markup, markup } from './markup.ts';
import { cellName, checksOf, outcomeOf } from './outcome.ts';

/** A test suite for each cell and a test case for each check. Faults of the run are a suite of their own. */
export function renderJunit(report: Report): string {
  const faults = report.problems.map(
    (message, index): Check => ({ id: `problem ${index + 1}`, part: 'run', status: 'error', message, evidence: [] }),
  );
  const [suiteName, className] = [numbering(), numbering()];
  const cells = cellsAsJudged(report);
  const suites = cells.map((cell) => testSuite(cell, suiteName(cellName(cell)), className(cell.id)));
  const run = markup`  <testsuite name="${suiteName('crosslab')}" ${counts(faults, 0)}>
${testCases(faults, className('crosslab'))}  </testsuite>\n`;
  return markup`<?xml version="1.0" encoding="UTF-8"?>
<!-- ${REPORT_SCHEMA} -->
<testsuites name="crosslab" ${counts([...checksOf(cells), ...faults], report.durationMs)}>
${suites}${faults.length > 0 && run}</testsuites>\n`.source;
}

/** Gives each name once, and `name (2)` after that: GitLab keeps only the first of two tests with one name. */
function numbering(): (name: string) => string {
  const uses = new Map<string, number>();
  const next = (name: string): string => {
    const count = (uses.get(name) ?? 0) + 1;
    uses.set(name, count);
    return count === 1 ? name : next(`${name} (${count})`);
  };
  return (name) => next(oneLine(name));
}

function counts(checks: Check[], ms: number): Markup {
  const of = (...outcomes: string[]) => checks.filter((check) => outcomes.includes(outcomeOf(check))).length;
  const failed = markup`failures="${of('fail')}" errors="${of('error')}"`;
  return markup`tests="${checks.length}" ${failed} skipped="${of('skip', 'expected')}" time="${(ms / 1000).toFixed(3)}"`;
}

function testSuite(cell: Cell, name: string, className: string): Markup {
  const { frameworkVersion, sandbox, promptChars } = cell;
  const facts = { frameworkVersion, sandbox: sandbox.kind, networkBlocked: sandbox.networkBlocked, promptChars };
  const properties = Object.entries(facts)
    .filter(([, value]) => value !== null && value !== undefined)
    .map(([name, value]) => markup`<property name="${name}" value="${oneLine(String(value))}"/>`);
  const output = [...notesOfCell(cell), ...cell.evidence.map(({ label, text }) => `${label}:\n${text}`)].join('\n\n');
  return markup`  <testsuite name="${name}" ${counts(cell.checks, cell.durationMs)}>
    <properties>${properties}</properties>
${testCases(cell.checks, className, cell.rerun)}    <system-out>${output}</system-out>
  </testsuite>\n`;
}

function testCases(checks: Check[], className: string, rerun?: string): Markup[] {
  const nameOf = numbering();
  return checks.map((check) => {
    const name = nameOf(`${check.part} ${check.id}`);
    const file = check.location && markup` file="${oneLine(check.location.file)}"`;
    return markup`    <testcase classname="${className}" name="${name}"${file}>${verdict(check, rerun)}</testcase>\n`;
  });
}

function verdict(check: Check, rerun: string | undefined): Markup | undefined {
  const outcome = outcomeOf(check);
  const message = oneLine(check.message);
  if (outcome === 'pass') return undefined;
  if (outcome === 'skip') return markup`<skipped message="${message}"/>`;
  if (outcome === 'expected')
    return markup`<skipped message="Expected (${oneLine(check.expected ?? '')}): ${message}"/>`;
  const paragraphs = [
    check.message,
    check.location && `At: ${locationOf(check)}`,
    ...check.evidence.map(({ label, text }) => `${label}:\n${text}`),
    check.hint && `Hint: ${check.hint}`,
    rerun && `Rerun: ${rerun}`,
  ];
  const story = paragraphs.filter(Boolean).join('\n\n');
  if (outcome === 'warn') return markup`<system-out>Warning: ${story}</system-out>`;
  const element = outcome === 'fail' ? 'failure' : 'error';
  return markup`<${element} type="${oneLine(check.cause ?? check.id)}" message="${message}">${story}</${element}>`;
}
