import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { REPORT_SCHEMA } from '../../contract/formats.ts';
import type { Report } from '../../contract/report.ts';
import { packageRoot } from '../../util/package.ts';
import { agentsOf, standingOfCell } from '../agents.ts';
import { canExplain, findingsOf, hasManySubjects, notesOf, TO_EXPLAIN } from '../findings.ts';
import { gridsOf, plannedIn, standingsIn } from '../grid.ts';
import { Markup, markup } from '../markup.ts';
import { showsProof } from '../proof.ts';
import { verdictOf } from '../verdict.ts';
import { Anchors } from './anchors.ts';
import { cellDialog, cellLink } from './cell.ts';
import { comparisonSection } from './changes.ts';
import { findingSections } from './findings.ts';
import { gridTable, legend } from './grid.ts';
import { filters, header, subjectsOf } from './header.ts';
import { prose } from './pieces.ts';

const STYLESHEETS = [
  'base.css',
  'header.css',
  'cards.css',
  'evidence.css',
  'grid.css',
  'cell.css',
  'changes.css',
  'media.css',
];
/** Each is a module of its own. They meet only in the events `filtered` and `unfilter`. */
const SCRIPTS = ['buttons.js', 'grid.js', 'filter.js', 'address.js'];

/** A browser reads CRLF as LF before it takes the hash, and a checkout on Windows may have either. */
const asset = (name: string) => readFileSync(join(packageRoot, 'assets/report', name), 'utf8').replaceAll('\r\n', '\n');
const hashOf = (text: string) => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

/**
 * One file that loads nothing, in the order of an author's questions: where it works, what broke, why, and what to do.
 * Everything can be read without its scripts, which add the filters and the buttons.
 */
export function renderPage(report: Report): Buffer {
  const { cells } = report;
  const style = STYLESHEETS.map(asset).join('');
  const scripts = SCRIPTS.map(asset);
  const policy = `default-src 'none'; style-src ${hashOf(style)}; script-src ${scripts.map(hashOf).join(' ')}; base-uri 'none'`;
  const anchors = new Anchors();
  // First, so that ids which clash are settled in the order of the plan, whatever failed.
  // They are most of the page, and take far less memory as bytes.
  const dialogs = cells.map((cell) => Buffer.from(cellDialog(cell, anchors).source));
  const agents = agentsOf(report);
  const findings = findingsOf(cells);
  const grids = gridsOf(cells, plannedIn(report));
  const standings = [...standingsIn(grids), ...cells.map(standingOfCell), ...agents.map(({ standing }) => standing)];
  const notes = notesOf(cells).map((note) => markup`<p class="note">${prose(note)}</p>`);
  const results = markup`<section id="grid"><h2>${grids.some(showsProof) ? 'Where each part works' : 'Results'} <small>Choose a result to see why.</small></h2>
${grids.map((grid) => gridTable(grid, agents, anchors))}${legend(standings)}</section>
${canExplain(findings) && markup`<p class="note">${prose(TO_EXPLAIN)}</p>`}
${findingSections(findings, hasManySubjects(cells), anchors)}
${notes.length > 0 && markup`<section id="notes"><h2>How it was tested</h2>${notes}</section>`}
<details id="cells" class="more"><summary>Every test, with its logs and timings</summary>
<ul>${cells.map((cell) => cellLink(cell, anchors))}</ul></details>`;
  const above = markup`<!doctype html>
<!-- ${REPORT_SCHEMA} -->
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${verdictOf(report).word}: ${subjectsOf(report)} · crosslab</title>
<style>${new Markup(style)}</style></head>
<body>${header(report, agents, findings)}<main>${comparisonSection(report, anchors)}${filters(agents)}${cells.length > 0 && results}
`;
  const below = markup`</main>
<footer>A pass shows what held in this run. With a scripted model it does not show that a real one would choose the part,
and it is never a security audit.</footer>
${scripts.map((script) => markup`<script type="module">${new Markup(script)}</script>`)}</body></html>\n`;
  return Buffer.concat([Buffer.from(above.source), ...dialogs, Buffer.from(below.source)]);
}
