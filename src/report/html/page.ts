import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { REPORT_SCHEMA } from '../../contract/formats.ts';
import type { Report } from '../../contract/report.ts';
import { unique } from '../../util/lists.ts';
import { packageRoot } from '../../util/package.ts';
import { duration, grouped, listOf, plural } from '../../util/text.ts';
import { findingsOf, hasManySubjects, notesOf } from '../findings.ts';
import { gridsOf } from '../grid.ts';
import { Markup, markup } from '../markup.ts';
import { type CheckOutcome, checksOf, rank, tally, WORDS, worst } from '../outcome.ts';
import { proofText } from '../proof.ts';
import { verdictOf } from '../verdict.ts';
import { cellCard } from './cell.ts';
import { findingCards } from './findings.ts';
import { gridTable } from './grid.ts';
import { Anchors, encodeName, prose, sign } from './pieces.ts';

const STYLESHEETS = ['base.css', 'cards.css', 'grid.css', 'cell.css', 'media.css'];

/** A browser reads CRLF as LF before it takes the hash, and a checkout on Windows may have either. */
const asset = (name: string) => readFileSync(join(packageRoot, 'assets/report', name), 'utf8').replaceAll('\r\n', '\n');
const hashOf = (text: string) => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

/** One file that loads nothing. Everything can be read without its script, which adds the filters. */
export function renderPage(report: Report): string {
  const { cells } = report;
  const style = STYLESHEETS.map(asset).join('');
  const script = asset('page.js');
  const policy = `default-src 'none'; style-src ${hashOf(style)}; script-src ${hashOf(script)}; base-uri 'none'`;
  const anchors = new Anchors(cells);
  const findings = findingsOf(cells);
  const cards = (...outcomes: CheckOutcome[]) => {
    const chosen = findings.filter(({ outcome }) => outcomes.includes(outcome));
    return findingCards(chosen, hasManySubjects(cells), anchors);
  };
  const grids = gridsOf(cells).map((grid) => gridTable(grid, anchors));
  const details = cells
    .toSorted((a, b) => rank(worst(a.checks)) - rank(worst(b.checks)))
    .map((cell) => cellCard(cell, anchors));
  const subjects = listOf(unique(cells.map(({ subject }) => subject)), 2);
  return markup`<!doctype html>
<!-- ${REPORT_SCHEMA} -->
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${verdictOf(report).word}: ${subjects} · crosslab</title>
<style>${new Markup(style)}</style></head>
<body>${header(report, subjects)}${filters(report)}<main>
${section('failures', 'What went wrong', cards('error', 'fail'))}
${section('grid', 'Parts by frameworks', grids)}
${section('warnings', 'Warnings and expected failures', cards('warn', 'expected'))}
${section('skips', 'Skipped', cards('skip'))}
${section('cells', 'Cells', details)}
<p id="nothing" role="status"></p></main>
<footer>A pass shows that the check held in this run. It does not show that a real model would choose the capability,
and it is no security audit.</footer>
<script type="module">${new Markup(script)}</script></body></html>\n`.source;
}

function section(id: string, title: string, items: Markup[]): Markup | false {
  return items.length > 0 && markup`<section id="${id}"><h2>${title}</h2>\n${items}</section>`;
}

function header(report: Report, subjects: string): Markup {
  const { outcome, word } = verdictOf(report);
  const counts = tally(checksOf(report.cells)).map(
    ([outcome, count]) => markup`<li>${sign(outcome)}<b>${grouped(count)}</b> ${WORDS[outcome]}</li>`,
  );
  const proofs = proofText(report.cells);
  const started = report.startedAt.replace(/T(\d\d:\d\d).*Z$/, ' $1 UTC');
  const notes = notesOf(report.cells).map((note) => markup`<p class="note">${prose(note)}</p>`);
  const folded = markup`<details class="proof"><summary>${plural(notes.length - 3, 'more note')}</summary>${notes.slice(3)}</details>`;
  return markup`<header>
<p class="masthead"><b>crosslab</b> <span>${report.version} · ${started} · ${plural(report.cells.length, 'cell')} in
${duration(report.durationMs)}</span><button type="button" id="theme" class="scripted">Dark</button></p>
<h1 class="${outcome}"><em>${word}</em> ${subjects}</h1>
${proofs && markup`<p class="proofs">${proofs}</p>`}
<ul class="counts" aria-label="Checks">${counts}</ul>
${report.problems.map((problem) => markup`<p class="note problem error">${problem}</p>`)}
${notes.length > 4 ? [notes.slice(0, 3), folded] : notes}</header>`;
}

function filters({ cells }: Report): Markup {
  const frameworks = unique(cells.flatMap(({ framework }) => framework ?? []));
  const options = frameworks.map((framework) => markup`<option value="${encodeName(framework)}">${framework}</option>`);
  return markup`<search class="scripted">
<input type="search" id="words" aria-label="Filter by part, check or message" placeholder="Filter by part, check or message  ( / )">
<select id="framework" aria-label="Framework"${frameworks.length < 2 && ' hidden'}><option value="">All frameworks</option>${options}</select>
<label><input type="checkbox" id="problems"> Only problems</label></search>`;
}
