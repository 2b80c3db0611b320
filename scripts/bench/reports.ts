// Whether the time to make every report grows faster than the run, and how fast a large page is in a browser.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import type { Report } from '../../src/contract/report.ts';
import { renderBadge } from '../../src/report/badge.ts';
import { renderCompatibility } from '../../src/report/compatibility.ts';
import { renderPage } from '../../src/report/html/page.ts';
import { renderJunit } from '../../src/report/junit.ts';
import { renderMarkdown } from '../../src/report/markdown.ts';
import { renderReport } from '../../src/report/terminal/final.ts';
import { inertJson } from '../../src/util/printable.ts';
import { AGENTS, cell, ladder, largeReport, reportOfCells } from '../../tests/report/samples.ts';
import { findChromium } from '../../tests/support/browser.ts';
import { medians, OwnTime, printRatio } from '../measure.ts';

const terminal = (report: Report) => renderReport(report, { width: 80, color: true, wrap: true });
const FORMATS = [renderPage, renderJunit, renderMarkdown, renderCompatibility, renderBadge, inertJson, terminal];

function job(subjects: number) {
  const names = Array.from({ length: subjects }, (_, index) => `subject-${index}`);
  const cells = names.flatMap((name) => AGENTS.map((id: string) => cell(name, id, ladder(name, id === AGENTS[1]))));
  const report = reportOfCells(cells);
  return async () => FORMATS.map((render) => render(report));
}

/** Resolves once the browser has drawn what it was given. */
const DRAWN = 'new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))';

async function timeLargePage(executablePath: string) {
  const dir = mkdtempSync(join(tmpdir(), 'crosslab-bench-'));
  writeFileSync(join(dir, 'index.html'), renderPage(largeReport()));
  const browser = await chromium.launch({ executablePath });
  try {
    const page = await browser.newPage();
    const open = async () => {
      await page.goto('about:blank');
      await page.goto(pathToFileURL(join(dir, 'index.html')).href);
      return new OwnTime(await page.evaluate<number>(`${DRAWN}.then(() => performance.now())`));
    };
    const choose = (id: string, value: string) => () =>
      page.evaluate(`document.getElementById('${id}').value = '${value}'; dispatchEvent(new Event('input')); ${DRAWN}`);
    const times = await medians({
      open,
      'filter by a word': choose('words', 'failed'),
      'show all again': choose('words', ''),
      'filter by agent': choose('agent', 'codex'),
    });
    for (const [name, ms] of Object.entries(times))
      console.log(`  the page of 13 agents and 40 subjects, ${name}: ${ms.toFixed(0)} ms (goal under 1,000)`);
  } finally {
    await browser.close();
    rmSync(dir, { recursive: true });
  }
}

export default async () => {
  const { small, large } = await medians({ small: job(30), large: job(300) }, 3);
  printRatio('all formats, 2,100 cells against 210', large, small, 'about 10x');
  const browser = findChromium();
  if (browser) await timeLargePage(browser);
  else console.log('  the page is not timed: Chromium is not on PATH');
};
