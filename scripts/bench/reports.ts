// Whether the time to make every report grows faster than the run.
import type { Report } from '../../src/contract/report.ts';
import { renderPage } from '../../src/report/html/page.ts';
import { renderJunit } from '../../src/report/junit.ts';
import { renderMarkdown } from '../../src/report/markdown.ts';
import { renderReport } from '../../src/report/terminal/final.ts';
import { inertJson } from '../../src/util/printable.ts';
import { AGENTS, cell, ladder, reportOfCells } from '../../tests/report/samples.ts';
import { medians, printRatio } from '../measure.ts';

const terminal = (report: Report) => renderReport(report, { width: 80, color: true, wrap: true });

function job(subjects: number) {
  const names = Array.from({ length: subjects }, (_, index) => `subject-${index}`);
  const cells = names.flatMap((name) => AGENTS.map((id: string) => cell(name, id, ladder(name, id === AGENTS[1]))));
  const report = reportOfCells(cells);
  return async () => [renderPage, renderJunit, renderMarkdown, inertJson, terminal].map((render) => render(report));
}

export default async () => {
  const { small, large } = await medians({ small: job(30), large: job(300) }, 3);
  printRatio('all five formats, 2,100 cells against 210', large, small, 'about 10x');
};
